// From a state of a run to the settings that start another there.

import type { Setting } from "./setup";

// A free body's columns are its Euler parameters and their rates, but it is started by its z-x-z
// angles and its angular velocity.
function ofFreeBody(name: string, known: Map<string, number>): number {
  const [, body = "", quantity = ""] = /^(.*)_([^_]+)$/.exec(name) ?? [];
  const e = (k: number, prime = ""): number => known.get(`${body}_e${k}${prime}`) ?? NaN;
  const [halfSum, halfDifference] = [Math.atan2(e(3), e(0)), Math.atan2(e(2), e(1))];
  if (quantity === "phi") return halfSum + halfDifference;
  if (quantity === "psi") return halfSum - halfDifference;
  if (quantity === "theta") return 2 * Math.atan2(Math.hypot(e(1), e(2)), Math.hypot(e(0), e(3)));
  const i = Number(quantity.slice(1));
  const [j, k] = [(i % 3) + 1, ((i + 1) % 3) + 1];
  const product = e(0) * e(i, "'") - e(i) * e(0, "'") - e(j) * e(k, "'") + e(k) * e(j, "'");
  return (2 * product) / Math.hypot(e(0), e(1), e(2), e(3)) ** 2;
}

// A setting for each of the initial values `names`, unless the `known` columns leave one open.
export function startAt(names: string[], known: Map<string, number>): Setting[] | undefined {
  const values = names.map((name) => known.get(name) ?? ofFreeBody(name, known));
  return values.every(Number.isFinite) ? names.map((name, i) => ({ name, value: String(values[i]) })) : undefined;
}
