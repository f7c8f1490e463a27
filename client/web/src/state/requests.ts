// From the set-up to the requests that it stands for.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { ColumnKind, type ModelSourceSchema } from "atwood/v1/model_pb";
import { type IntegratorSchema, Method } from "atwood/v1/run_pb";
import type { DescribeModelResponse } from "atwood/v1/simulation_pb";
import { spaced } from "../numbers";
import { parseSetting, type Setting, type Setup, withSettings } from "./setup";

export const methods = new Map([
  ["auto", { method: Method.AUTO, label: "automatic" }],
  ["glrk4", { method: Method.GLRK4, label: "GLRK4" }],
  ["rk4", { method: Method.RK4, label: "RK4" }],
  ["verlet", { method: Method.VERLET, label: "Verlet" }],
  ["symplectic-euler", { method: Method.SYMPLECTIC_EULER, label: "Symplectic Euler" }],
  ["euler", { method: Method.EULER, label: "Euler" }],
]);

export const usualStep = "0.01";
// How far apart two nearby starts are, in SI units. It is within what a constraint forgives.
const nudge = 1e-4;

export interface Start {
  model: MessageInitShape<typeof ModelSourceSchema>;
  preset: string;
  settings: Setting[];
}

export interface RunPlan {
  label: string;
  changes?: Setting[]; // What its start has that the first run's has not.
  request: Start & { integrator: MessageInitShape<typeof IntegratorSchema> };
}

export function hasConstraints(model: DescribeModelResponse | undefined): boolean {
  return model?.columns.some(({ kind }) => kind === ColumnKind.CONSTRAINT_FORCE) ?? false;
}

export function startOf({ model, text, preset, settings }: Setup): Start {
  return {
    model: { source: text ? { case: "text", value: text } : { case: "catalogName", value: model } },
    preset,
    settings,
  };
}

const timeUnits = new Map([["", 1], ["s", 1], ["ms", 1e3], ["us", 1e6], ["µs", 1e6]]);

// NaN, which the server refuses, for what is not a number with one of those units.
export function secondsIn(text: string): number {
  const [, number, unit = ""] = /^(.*?)\s*([muµ]?s)?$/.exec(text) ?? [];
  return Number(number) / (timeUnits.get(unit) ?? NaN);
}

function planOf(start: Start, name: string, step: string, label: string): RunPlan {
  const method = methods.get(name)?.method ?? Method.AUTO;
  const integrator = method === Method.AUTO ? {} : { method, step: secondsIn(step || usualStep) };
  return { label, request: { ...start, integrator } };
}

// The run, and the one that is laid over it if there is one.
export function plansFor(
  start: Start,
  { method, step, versus }: Pick<Setup, "method" | "step" | "versus">,
  model: DescribeModelResponse,
): RunPlan[] {
  const kind = versus.split(":")[0] ?? "";
  const detail = versus.slice(kind.length + 1);
  const own = (label: string): RunPlan => planOf(start, method, step, label);
  const changed = (settings: Setting[], label: string): RunPlan =>
    ({ ...planOf({ ...start, settings: withSettings(start.settings, settings) }, method, step, label), changes: settings });
  const nameOf = (key: string): string => methods.get(key)?.label ?? key;
  const preset = model.presets.find(({ name }) => name === detail);
  const first = model.initialValues[0];

  if (kind === "method") return [own(nameOf(method)), planOf(start, detail, step, nameOf(detail))];
  if (kind === "preset" && preset) return [own("as set"), planOf({ ...start, preset: detail, settings: [] }, method, step, spaced(detail))];
  if (kind === "value" && parseSetting(detail).value) return [own("as set"), changed([parseSetting(detail)], detail)];
  if (kind === "nearby" && first) {
    const moved = { name: first.name, value: String(first.value + nudge) };
    return [own("as set"), changed([moved], `${first.name} + ${nudge}`)];
  }
  return [own("")];
}

// A round number that gives a smooth picture, and not more numbers than a phone should hold.
export function frameInterval(duration: number, width: number): number {
  const mostFrames = Math.min(100_000, 2e6 / width);
  const finest = 10 ** Math.floor(Math.log10(duration / 400));
  const least = Math.max(Math.min(0.01, finest), duration / mostFrames);
  const power = Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((each) => each >= 0.999 * least) ?? least;
}
