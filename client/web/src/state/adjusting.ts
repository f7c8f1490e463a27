// Sets one value from its slider or box. Where the model has constraints, the server first finds the
// other initial values that must follow, so that no run is asked for from a start that breaks them.

import { batch, computed, signal } from "@preact/signals";
import { symbol } from "../numbers";
import { withRetries } from "../server/calls";
import { simulation } from "../server/clients";
import { hasConstraints, type Start } from "./requests";
import { start, usualModel } from "./runs";
import { change, type Setting, setValues, withSettings } from "./setup";

// The values that the server has yet to answer for. Their sliders show them meanwhile.
export const pending = signal<Setting[]>([]);
// Which values followed the last one that was set, and whether the constraints refused that one.
const adjustment = signal<{ name: string; followers: string[]; gaveWay: boolean; start: Start } | undefined>(undefined);

export const adjustmentText = computed(() => {
  if (adjustment.value?.start !== start.value) return "";
  const { name, followers, gaveWay } = adjustment.value;
  if (gaveWay) return `The constraints let ${symbol(name)} go no further.`;
  const names = followers.length > 4 ? `${followers.length} other values` : followers.map(symbol).join(", ");
  return names && `${names} followed, to keep the constraints.`;
});

// With the runs that each answer starts, this stays within the default quota of calls.
const leastInterval = 220;
const mostKept = 4;

// While one slider is moved, each answer starts from the same set-up, so moving it back undoes all.
// `kept` has the values that were set before it, the latest first.
let gesture: { name: string; from: Start; kept: string[]; reached: Start } | undefined;
let isAsking = false;

const isConstrained = computed(() => hasConstraints(usualModel.value));
const isSize = (name: string): boolean => usualModel.peek()?.sizes.includes(name) ?? false;
const isInitial = ({ name }: Setting): boolean => usualModel.peek()?.initialValues.some((each) => each.name === name) ?? false;

async function ask(wanted: Setting): Promise<void> {
  const now = start.peek();
  const last = gesture?.reached === now ? gesture : undefined;
  const { name } = wanted;
  const { from, kept } = last?.name === name ? last : { from: now, kept: last ? [last.name, ...last.kept.filter((each) => each !== name)].slice(0, mostKept) : [] };
  const request = { ...from, changes: [wanted], kept };
  // A value that is refused is set all the same, and the run then says what is wrong with it.
  const moved = await withRetries(new AbortController().signal, (call) => simulation.placeBody(request, call)).then(({ settings }) => settings, () => []);
  batch(() => {
    pending.value = pending.peek().filter((each) => each !== wanted);
    if (start.peek() !== now) return;
    change({ settings: withSettings(withSettings(from.settings, [wanted]), moved) });
    const followers = moved.map((each) => each.name).filter((each) => each !== name);
    gesture = { name, from, kept, reached: start.peek() };
    adjustment.value = { name, followers, gaveWay: followers.length < moved.length, start: start.peek() };
  });
}

async function askInTurn(): Promise<void> {
  isAsking = true;
  for (let [next] = pending.peek(); next; [next] = pending.peek()) {
    await Promise.all([ask(next), new Promise((resolve) => setTimeout(resolve, leastInterval))]);
  }
  isAsking = false;
}

export function adjust(wanted: Setting): void {
  if (!isConstrained.peek()) return setValues([wanted]);
  // A start that was made for one size need not keep the constraints of another.
  if (isSize(wanted.name)) return change({ settings: withSettings(start.peek().settings.filter((each) => !isInitial(each)), [wanted]) });
  pending.value = withSettings(pending.peek(), [wanted]);
  if (!isAsking) void askInTurn();
}

// Gives a value back to the model, or to its preset.
export function restore(name: string, usualText: string): void {
  const others = start.peek().settings.filter((each) => each.name !== name);
  if (isConstrained.peek() && others.some(isInitial)) adjust({ name, value: usualText || "0" });
  else change({ settings: others });
}
