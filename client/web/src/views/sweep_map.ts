// What a sweep's points show, in the units of the sliders, and how they are painted.

import { computed } from "@preact/signals";
import { interpolateViridis } from "d3-scale-chromatic";
import { Outcome } from "atwood/v1/run_pb";
import type { SweepPoint } from "atwood/v1/sweep_pb";
import { axisTitle, extent, numberText, type Range, symbol, withUnit } from "../numbers";
import type { Axes, Axis } from "../paint/axes";
import { circle, colours, fill, polyline, runColour, type Sheet, stroke } from "../paint/canvas";
import { shownUnit } from "../state/shown_units";
import { colour, sweep } from "../state/sweep";
import type { Pick } from "./picker";

// It is far from every colour of the scale.
export const roundOffColour = "#cc79a7";

interface Reading {
  value: number; // NaN for a run that ended too early to have it.
  uncertainty?: number;
  isRoundOff?: boolean; // Whether round-off has decided it.
}

function exponentOf({ outcome, lyapunovExponent = NaN, lyapunovUncertainty = 0 }: SweepPoint): Reading {
  // A zero from a run that was cut short says little.
  const isKnown = outcome === Outcome.COMPLETED || (outcome === Outcome.STOPPED && lyapunovExponent !== 0);
  return { value: isKnown ? lyapunovExponent : NaN, uncertainty: lyapunovUncertainty };
}

export const measure = computed((): { title: string; of: (point: SweepPoint) => Reading } => {
  const columns = sweep.value?.header.columns ?? [];
  const index = columns.findIndex(({ name }) => `final:${name}` === colour.value);
  const column = columns[index];
  if (column) {
    const { unit, size } = shownUnit(column);
    return {
      title: `final ${axisTitle({ name: column.name, unit })}`,
      of: ({ finalValues, roundOffColumns }) => ({ value: (finalValues[index] ?? NaN) / size, isRoundOff: roundOffColumns.includes(index) }),
    };
  }
  if (colour.value === "lyapunov") return { title: "Lyapunov exponent (1/s)", of: exponentOf };
  if (colour.value === "energy_drift") {
    return { title: "log₁₀ of the energy drift", of: ({ drifts }) => ({ value: Math.max(-17, Math.log10(drifts[0] ?? NaN)) }) };
  }
  return {
    title: "end time (s)",
    of: ({ outcome, endTime, roundOffColumns }) => ({ value: outcome === Outcome.BAD_START ? NaN : endTime, isRoundOff: roundOffColumns.includes(0) }),
  };
});

const sides = computed(() =>
  (sweep.value?.header.axes ?? []).map((axis) => {
    const { unit, size } = shownUnit(axis);
    return { name: axis.name, unit, size, spacing: Math.abs((axis.values[1] ?? 1) - (axis.values[0] ?? 0)) / size, values: axis.values };
  }),
);

function readingText({ value, uncertainty, isRoundOff }: Reading): string {
  if (isRoundOff) return `${numberText(value, 2)}, but round-off has decided it`;
  if (uncertainty === undefined) return numberText(value);
  return `${numberText(value)} ± ${numberText(uncertainty, 2)}${value === 0 ? ", which cannot be told from zero" : ""}`;
}

export const picks = computed(() => {
  const { title, of } = measure.value;
  const axes = sides.value;
  return (sweep.value?.points ?? []).map((point): Pick & Reading => {
    const place = axes.map(({ size }, i) => (point.values[i] ?? NaN) / size);
    const reading = of(point);
    return {
      ...reading,
      x: place[0] ?? NaN,
      y: place[1] ?? reading.value,
      describe: () =>
        `${axes.map(({ name, unit }, i) => `${symbol(name)} = ${withUnit(place[i] ?? NaN, unit)}`).join(", ")}: ` +
        (Number.isNaN(reading.value) ? point.reason.replaceAll("`", "") : `${title} ${readingText(reading)}`),
      settings: () => axes.map(({ name }, i) => ({ name, value: String(point.values[i]) })),
    };
  });
});

// Of a map's colours, or of a curve's height. That of exponents holds zero.
export const range = computed((): Range => {
  const isMap = sides.value.length > 1;
  const values = picks.value.flatMap(({ value, uncertainty = 0, isRoundOff }) =>
    isMap ? (isRoundOff ? [] : [value]) : [value - uncertainty, value + uncertainty],
  );
  return extent([values, colour.value === "lyapunov" ? [0] : []]);
});

export function axisOf(index: number, otherwise: Axis): Axis {
  const side = sides.value[index];
  if (!side) return otherwise;
  const [low, high] = extent([side.values]);
  return { title: axisTitle(side), range: [low / side.size - side.spacing / 2, high / side.size + side.spacing / 2], exact: true };
}

function paintCurve({ pen, em }: Sheet, axes: Axes): void {
  for (const { x, y, uncertainty } of picks.value) {
    if (!uncertainty) continue;
    polyline(pen, [axes.at(x, y - uncertainty), axes.at(x, y + uncertainty)]);
    stroke(pen, colours.metal, 1);
  }
  for (const { x, y, isRoundOff } of picks.value) {
    circle(pen, axes.at(x, y), isRoundOff ? em / 5 : em / 7);
    if (isRoundOff) stroke(pen, roundOffColour, 2);
    else fill(pen, runColour(0));
  }
}

export function paintPoints(sheet: Sheet, axes: Axes): void {
  const [across, up] = sides.value;
  if (!across || !up) return paintCurve(sheet, axes);
  const { pen } = sheet;
  const [low, high] = range.value;
  for (const { x, y, value, isRoundOff } of picks.value) {
    const [from, to] = [-0.5, 0.5].map((half) => axes.at(x + half * across.spacing, y - half * up.spacing));
    if (!from || !to) continue;
    if (Number.isNaN(value)) pen.fillStyle = colours.metal;
    else pen.fillStyle = isRoundOff ? roundOffColour : interpolateViridis((value - low) / (high - low) || 0);
    pen.fillRect(Math.floor(from.x), Math.floor(from.y), Math.ceil(to.x - from.x + 1), Math.ceil(to.y - from.y + 1));
  }
}
