// A grid of runs, and what has come of it so far.

import { computed, signal } from "@preact/signals";
import { ColumnKind, type Quantity } from "atwood/v1/model_pb";
import type { SweepBatch, SweepHeader, SweepPoint } from "atwood/v1/sweep_pb";
import { resumable } from "../server/calls";
import { analysis } from "../server/clients";
import type { Trouble } from "../server/trouble";
import { scaleOf, valueText } from "../units";
import { hasConstraints } from "./requests";
import { durationOf, model, start, usualModel } from "./runs";
import { select, withSettings } from "./setup";
import { collect, type Progress } from "./task";

export interface Sweep {
  header: SweepHeader;
  points: SweepPoint[];
}

export interface GridSide {
  name: string;
  first: string;
  last: string;
}

export const sweep = signal<(Sweep & Progress) | undefined>(undefined);
export const trouble = signal<Trouble | undefined>(undefined);

// What `up` holds for a sweep along one axis.
export const noAxis = "-";

const asked = select(({ across, across_from, across_to, up, up_from, up_to }) => [
  { name: across, first: across_from, last: across_to },
  { name: up, first: up_from, last: up_to },
]);
const count = select(({ points }) => Math.min(256, Math.trunc(Number(points)) || 2));
const askedColour = select(({ colour }) => colour);

// Shares of the model's own value. A search for chaos must look far from it, and the usual grid then
// has a line at that very value, which may be a special one.
const nearShares = [0.5, 2] as const;
const farShares = [0.3, 5] as const;

function usualSide(quantity: Quantity, isParameter: boolean, [least, most]: readonly [number, number]): GridSide {
  const scale = scaleOf(quantity, isParameter);
  const value = quantity.value / scale.size;
  const [first, last] = scale.unit === "deg" ? [10, 170] : value === 0 ? [-1, 1] : [least * value, most * value];
  return { name: quantity.name, first: valueText(first, scale), last: valueText(last, scale) };
}

// The parameters that a sweep can vary: all but the sizes of families.
export const sweptParameters = computed(() => usualModel.value?.parameters.filter(({ name }) => !usualModel.value?.sizes.includes(name)) ?? []);

// By default, the first parameter against the start of an angle or of the first coordinate. A
// constraint ties the coordinates and the lengths, so then the default is gravity, or the last parameter.
export const sides = computed((): GridSide[] => {
  const { initialValues = [], columns = [] } = usualModel.value ?? {};
  const parameters = sweptParameters.value;
  const all = [...parameters, ...initialValues];
  const isConstrained = hasConstraints(usualModel.value);
  const mayBeChaotic = !isConstrained && columns.filter(({ kind }) => kind === ColumnKind.COORDINATE).length > 1;
  const usual = isConstrained
    ? [parameters.find(({ unit }) => unit === "m/s^2") ?? parameters.at(-1) ?? initialValues.at(-1)]
    : [parameters[0] ?? initialValues.at(-1), initialValues.find(({ unit }) => unit === "rad") ?? initialValues[0]];
  return asked.value.flatMap(({ name, first, last }, i) => {
    const quantity = all.find((each) => each.name === name) ?? usual[i];
    if (!quantity || (i > 0 && name === noAxis)) return [];
    const isParameter = parameters.includes(quantity);
    const side = usualSide(quantity, isParameter, isParameter && mayBeChaotic ? farShares : nearShares);
    return [{ name: side.name, first: first || side.first, last: last || side.last }];
  });
});

// "lyapunov", "end_time", "energy_drift" or "final:COLUMN".
export const colour = computed(() => {
  const coordinates = usualModel.value?.columns.filter(({ kind }) => kind === ColumnKind.COORDINATE) ?? [];
  const isFree = coordinates.length > 1 && sides.value.length > 1;
  const otherwise = usualModel.value?.stops.length ? "end_time" : `final:${coordinates.at(-1)?.name ?? ""}`;
  return askedColour.value || (isFree ? "lyapunov" : otherwise);
});
const lyapunov = computed(() => colour.value === "lyapunov");
const askedFollow = select(({ follow }) => follow);
const hasOwnDuration = select(({ settings }) => settings.some(({ name }) => name === "duration"));

// A model's duration suits watching it, and is too short to tell chaos from regular motion.
const durationsForExponent = 10;

// How long each run lasts, as a value.
export const runTime = computed(() => {
  if (!model.value) return undefined;
  if (lyapunov.value && askedFollow.value) return askedFollow.value;
  return String(durationOf(model.value) * (lyapunov.value && !hasOwnDuration.value ? durationsForExponent : 1));
});

export function planSweep(): ((stop: AbortSignal) => Promise<void>) | undefined {
  if (sides.value.length === 0 || runTime.value === undefined) return undefined;
  const points = BigInt(sides.value.length === 1 ? 8 * count.value : count.value);
  const request = {
    ...start.value,
    ...(Number.isNaN(Number(runTime.value))
      ? { settings: withSettings(start.value.settings, [{ name: "duration", value: runTime.value }]) }
      : { endTime: Number(runTime.value) }),
    lyapunov: lyapunov.value,
    axes: sides.value.map(({ name, first, last }) => ({ name, spacing: { case: "range" as const, value: { first, last, count: points } } })),
  };
  return async (stop) => {
    sweep.value = trouble.value = undefined;
    const parts = resumable(stop, (checkpoint, call) => analysis.sweep({ ...request, checkpoint }, call));
    await collect<SweepHeader, SweepBatch, Sweep>(parts, sweep, (header) => ({ header, points: [] }), (found, batch) => found.points.push(...batch.points));
  };
}
