// Keeps the model's description and its runs in step with the set-up.

import { batch, computed, signal } from "@preact/signals";
import type { DescribeModelResponse } from "atwood/v1/simulation_pb";
import { withRetries, resumable } from "../server/calls";
import { simulation } from "../server/clients";
import type { Trouble } from "../server/trouble";
import { Recording } from "./recording";
import { frameInterval, hasConstraints, plansFor, type RunPlan, type Start, startOf } from "./requests";
import { change, select, setup, withSettings } from "./setup";
import { follow } from "./task";

const usualDuration = 10;
// Most runs are whole by then, so the picture is framed once and does not jump.
const settlingTime = 200;

// The model with its preset alone.
const presetModel = signal<DescribeModelResponse | undefined>(undefined);
// That model at the sizes that have been set, if there are any.
const resizedModel = signal<{ from: DescribeModelResponse; described: DescribeModelResponse } | undefined>(undefined);
// It says which sliders there are, and fixes their units and ranges.
export const usualModel = computed(() => (resizedModel.value && resizedModel.value.from === presetModel.value ? resizedModel.value.described : presetModel.value));
// The same with the settings too.
export const model = signal<DescribeModelResponse | undefined>(undefined);
// The list is replaced whenever a recording in it has grown.
export const recordings = signal<Recording[]>([]);
// Counts the times that other runs have taken the place of these.
export const runCount = signal(0);
// Whether the recordings are of another set-up than the present one.
export const stale = signal(false);

const modelTrouble = signal<Trouble | undefined>(undefined);
const runTrouble = signal<Trouble | undefined>(undefined);
export const trouble = computed(() => modelTrouble.value ?? runTrouble.value);

export const showsMotion = select(({ view }) => view === "run" || view === "edit");
export const start = select(startOf);
const usualStart = select((setup) => startOf({ ...setup, settings: [] }));
const lastDescribed = signal<Start | undefined>(undefined);
// Whether `usualModel` is still that of an earlier model or preset, and the server is being asked for the new one.
export const isDescribing = computed(() => lastDescribed.value !== usualStart.value && !modelTrouble.value);
const sizeSettings = select(({ settings }) => settings.filter(({ name }) => presetModel.value?.sizes.includes(name)));
const choices = select(({ method, step, versus, trust }) => ({ method, step, versus, trust }));

export function durationOf(described: DescribeModelResponse): number {
  return described.duration ?? usualDuration;
}

function optionsFor(described: DescribeModelResponse, trust: number): { endTime: number; draw: boolean; frameInterval?: number; trustTolerance?: number } {
  const endTime = durationOf(described);
  return {
    endTime,
    draw: true,
    ...(endTime > 0 && { frameInterval: frameInterval(endTime, 2 * described.columns.length) }),
    ...(trust > 0 && { trustTolerance: trust }),
  };
}

// `described` is of the first plan. A second one may have a duration of its own.
async function record(plans: RunPlan[], described: DescribeModelResponse, trust: number, stop: AbortSignal): Promise<void> {
  const fresh: (Recording | undefined)[] = plans.map(() => undefined);
  const begun = performance.now();
  let shown = false;
  const show = (): void => {
    const ready = fresh.filter((each): each is Recording => each !== undefined && (each.times.length > 0 || !!each.summary));
    if (ready.length < plans.length) return;
    if (!ready.every((each) => each.isOver) && performance.now() < begun + settlingTime) return;
    batch(() => {
      recordings.value = ready;
      stale.value = false;
      runTrouble.value = undefined;
      if (!shown) runCount.value++;
    });
    shown = true;
  };
  await Promise.all(
    plans.map(async ({ request, label }, i) => {
      const { model, preset, settings } = request;
      const own = i === 0 ? described : await withRetries(stop, (call) => simulation.describeModel({ model, preset, settings, skipDerivation: true }, call));
      const options = optionsFor(own, trust);
      const parts = resumable(stop, (checkpoint, call) => simulation.simulate({ ...request, ...options, checkpoint }, call));
      for await (const part of parts) {
        const recording = fresh[i];
        if (part.case === "header") fresh[i] = new Recording(part.value, label);
        if (part.case === "batch") recording?.add(part.value);
        if (part.case === "summary" && recording) {
          recording.summary = part.value;
          recording.trust = part.value.trust;
        }
        // The failure that follows ends the other run too.
        if (part.case === "interrupted") fresh.forEach((each) => each && (each.interrupted = true));
        show();
      }
    }),
  );
}

// The rest of a compared run's start follows its changes. One that is refused is left for the run to report.
async function onConstraints(plan: RunPlan, from: Start, described: DescribeModelResponse, stop: AbortSignal): Promise<RunPlan> {
  const { changes, request } = plan;
  if (!changes || !hasConstraints(described)) return plan;
  const moved = await withRetries(stop, (call) => simulation.placeBody({ ...from, changes }, call)).then(({ settings }) => settings, () => []);
  return { ...plan, request: { ...request, settings: withSettings(request.settings, moved) } };
}

function namesIn(described: DescribeModelResponse | undefined): string[] {
  return [...(described?.parameters ?? []), ...(described?.initialValues ?? [])].map(({ name }) => name);
}

// The sizes keep their usual values, so that a slider's range stays as it is dragged. A setting of a
// member that is gone goes with it.
function resize(from: DescribeModelResponse, described: DescribeModelResponse): void {
  const parameters = described.parameters.map((each) => (from.sizes.includes(each.name) && from.parameters.find(({ name }) => name === each.name)) || each);
  const left = new Set(namesIn(described));
  const gone = new Set(namesIn(usualModel.peek()).filter((name) => !left.has(name)));
  const { settings } = setup.peek();
  batch(() => {
    resizedModel.value = { from, described: { ...described, parameters } };
    if (settings.some(({ name }) => gone.has(name))) change({ settings: settings.filter(({ name }) => !gone.has(name)) });
  });
}

export function keepRunsCurrent(): void {
  follow(modelTrouble, () => {
    const chosen = usualStart.value;
    const request = { ...chosen, skipDerivation: true };
    return async (stop) => {
      try {
        presetModel.value = await withRetries(stop, (call) => simulation.describeModel(request, call));
        lastDescribed.value = chosen;
        modelTrouble.value = undefined;
      } catch (failure) {
        // A text that is being edited keeps its last good sliders; another model's would mislead.
        if (!stop.aborted && request.model.source?.case !== "text") presetModel.value = undefined;
        throw failure;
      }
    };
  });
  // A size that is refused is reported by the run, which has it too.
  follow(signal(undefined), () => {
    const [from, settings] = [presetModel.value, sizeSettings.value];
    const request = { ...usualStart.peek(), settings, skipDerivation: true };
    return from && (async (stop) => resize(from, settings.length > 0 ? await withRetries(stop, (call) => simulation.describeModel(request, call)) : from));
  });
  follow(runTrouble, () => {
    const [chosen, how] = [start.value, showsMotion.value && choices.value];
    return async (stop) => {
      stale.value = true;
      const described = await withRetries(stop, (call) => simulation.describeModel({ ...chosen, skipDerivation: true }, call));
      model.value = described;
      const plans = how ? plansFor(chosen, how, described).map((plan) => onConstraints(plan, chosen, described, stop)) : [];
      if (how) await record(await Promise.all(plans), described, Number(how.trust), stop);
      else runTrouble.value = undefined;
    };
  });
}
