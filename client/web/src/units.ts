// The unit in which the model writes a value, and a fair range for it.

import { scaleLinear } from "d3-scale";
import type { Quantity } from "atwood/v1/model_pb";
import type { Range } from "./numbers";

export const numberWithUnit = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:\s*(?!e[-+]?\d)([A-Za-zµ°].*))?$/i;

export interface Scale {
  unit: string;
  size: number; // Of the unit, in SI.
  range: Range;
}

// A parameter keeps its sign, and a coordinate or a rate need not.
export function scaleOf(usual: Quantity, isParameter: boolean): Scale {
  const [, number, written = ""] = numberWithUnit.exec(usual.text) ?? [];
  if (written === "deg" || written === "°") return { unit: "deg", size: Math.PI / 180, range: [isParameter && usual.value > 0 ? 0 : -180, 180] };
  const isWritten = written !== "" && Number(number) !== 0;
  const size = isWritten ? usual.value / Number(number) : 1;
  const value = usual.value / size;
  // An angle in radians can go all the way round.
  const isAngle = !isParameter && (written === "rad" || (usual.unit === "" && /^(theta|phi|psi)_?\d*$/.test(usual.name)));
  const reach = value === 0 ? (isParameter ? 1 : 5) : Math.max(3 * Math.abs(value), isAngle ? Math.PI : 0);
  const ends = isParameter && value !== 0 ? [Math.min(0, 3 * value), Math.max(0, 3 * value)] : [-reach, reach];
  return { unit: isWritten ? written : usual.unit, size, range: scaleLinear().domain(ends).nice().domain() as Range };
}

export function valueText(value: number, { unit }: Scale): string {
  const rounded = Number(value.toPrecision(5));
  return `${rounded !== 0 && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : rounded} ${unit}`.trim();
}
