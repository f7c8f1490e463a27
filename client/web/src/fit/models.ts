// The models that are fitted: the lab's own, and a second to compare it with.

import { computed, signal } from "@preact/signals";
import type { DescribeModelResponse } from "atwood/v1/simulation_pb";
import { spaced, symbol } from "../numbers";
import { withRetries } from "../server/calls";
import { simulation } from "../server/clients";
import type { Trouble } from "../server/trouble";
import { modelDrafts } from "../state/drafts";
import { type Start, startOf } from "../state/requests";
import { model, start, usualModel } from "../state/runs";
import { blankSetup, change, select, type Setting, setValues, withSettings } from "../state/setup";
import { uploadFor } from "../state/uploads";

export interface Rival {
  source: string; // "same", "catalog:NAME", or "draft:" and a draftKey.
  preset: string;
  settings: Setting[];
  free: string[];
  names: Record<string, string>; // What it calls the first model's columns, where that differs.
}

export const rival = computed(() => uploadFor<Rival>("second model")[0].value);

export function setRival(chosen: Rival | undefined): void {
  uploadFor<Rival>("second model")[1](chosen);
}

export function changeRival(changes: Partial<Rival>): void {
  const before = rival.peek();
  if (before) setRival({ ...before, ...changes });
}

export function draftKey({ model: name, branch }: { model: string; branch: string }): string {
  return `draft:${name} ${branch}`;
}

// The same model follows the first one's values, except where its own preset or settings differ.
function rivalStart(chosen: Rival, settings: Setting[]): Start {
  if (chosen.source === "same") {
    const preset = usualModel.value?.presets.find(({ name }) => name === chosen.preset)?.settings ?? [];
    return { ...start.value, settings: withSettings(withSettings(start.value.settings, preset), settings) };
  }
  const text = modelDrafts().find((draft) => draftKey(draft) === chosen.source)?.text ?? "";
  return startOf({ ...blankSetup, model: chosen.source.replace(/^\w+:/, "").trim(), text, preset: chosen.preset, settings });
}

// Without its own settings, and with them.
const rivalModel = signal<{ source: string; usual: DescribeModelResponse; current?: DescribeModelResponse } | undefined>(undefined);
export const rivalTrouble = signal<Trouble | undefined>(undefined);
const rivalStarts = select(() => (rival.value ? { source: rival.value.source, plain: rivalStart(rival.value, []), set: rivalStart(rival.value, rival.value.settings) } : null));

export function planRival(): (stop: AbortSignal) => Promise<void> {
  const starts = rivalStarts.value;
  return async (stop) => {
    const describe = (request: Start): Promise<DescribeModelResponse> =>
      withRetries(stop, (call) => simulation.describeModel({ ...request, skipDerivation: true }, call));
    if (starts) {
      const { source, plain, set } = starts;
      const usual = await describe(plain);
      // A value that is refused can then still be put right.
      if (rivalModel.peek()?.source !== source) rivalModel.value = { source, usual };
      rivalModel.value = { source, usual, current: await describe(set) };
    }
    rivalTrouble.value = undefined;
  };
}

// One of the models, with all that is needed to set it up and to fit it.
export interface Contender {
  letter: string;
  label: string;
  start: Start;
  usual: DescribeModelResponse; // Its texts fix the units in which values are shown.
  current: DescribeModelResponse;
  free: string[];
  nameOf: (column: string) => string; // Its name for a column of the first model.
  setFree: (names: string[]) => void;
  setValues: (settings: Setting[]) => void;
  unset: (name: string) => void;
}

const firstFree = select(({ free }) => free.split(",").filter(Boolean));

// In the model's order, and without names that it does not have.
function freeIn({ parameters, initialValues, sizes }: DescribeModelResponse, names: string[]): string[] {
  return [...parameters, ...initialValues].map(({ name }) => name).filter((name) => names.includes(name) && !sizes.includes(name));
}

function labelOf({ title }: DescribeModelResponse, preset: string, changes: Setting[] = []): string {
  const details = [spaced(preset), ...changes.map(({ name, value }) => `${symbol(name)} = ${value}`)].filter(Boolean).join(", ");
  return `${title || "Untitled model"}${details && ` (${details})`}`;
}

export const contenders = computed((): Contender[] => {
  const [usual, chosen, described] = [usualModel.value, rival.value, rivalModel.value];
  if (!usual) return [];
  const first: Contender = {
    letter: "A",
    label: labelOf(usual, start.value.preset),
    start: start.value,
    usual,
    current: model.value ?? usual,
    free: freeIn(usual, firstFree.value),
    nameOf: (column) => column,
    setFree: (names) => change({ free: names.join(",") }),
    setValues,
    unset: (name) => change({ settings: start.peek().settings.filter((each) => each.name !== name) }),
  };
  if (!chosen || described?.source !== chosen.source) return [first];
  const isSame = chosen.source === "same";
  const current = described.current ?? described.usual;
  const second: Contender = {
    letter: "B",
    label: labelOf(current, chosen.preset, isSame ? chosen.settings.filter(({ name }) => !chosen.free.includes(name)) : []),
    start: rivalStart(chosen, chosen.settings),
    usual: isSame ? usual : { ...current, parameters: described.usual.parameters },
    current,
    free: freeIn(current, chosen.free),
    nameOf: (column) => (Object.hasOwn(chosen.names, column) && chosen.names[column]) || column,
    setFree: (free) => changeRival({ free }),
    setValues: (later) => changeRival({ settings: withSettings(chosen.settings, later) }),
    unset: (name) => changeRival({ settings: chosen.settings.filter((each) => each.name !== name) }),
  };
  return [first, second];
});
