// Keeps the set-up in step with the draft of its model.

import { batch, effect, signal } from "@preact/signals";
import type { DescribeModelResponse } from "atwood/v1/simulation_pb";
import { withRetries } from "../server/calls";
import { nobody, simulation, user } from "../server/clients";
import { textOf, writeModel } from "./drafts";
import { startOf } from "./requests";
import { usualModel } from "./runs";
import { change, parseSetting, select, type Setup, setup } from "./setup";
import { follow } from "./task";

const typingPause = 250;

// A preset or a setting might name what another text does not have.
function withText(text: string): Partial<Setup> {
  return { text, preset: "", settings: [], versus: "" };
}

export function typeModel(typed: string): void {
  const { model, text, draft: current } = setup.peek();
  const draft = current ?? { owner: user.peek(), model, branch: text && String(Date.now()) };
  batch(() => {
    writeModel(draft, typed);
    if (!current) change({ draft });
  });
}

// A file becomes a draft of its own, beside any other.
export function openModel(text: string): void {
  const draft = { owner: user.peek(), model: setup.peek().model, branch: String(Date.now()) };
  batch(() => {
    writeModel(draft, text);
    change({ ...withText(text), draft });
  });
}

// Goes back to the catalogue's text. Returns a function that undoes this.
export function discardModel(): () => void {
  const before = setup.peek();
  const { draft } = before;
  const text = draft ? textOf(draft) : undefined;
  const restore = (typed: string | undefined, chosen: Partial<Setup>): void =>
    batch(() => {
      if (draft) writeModel(draft, typed);
      change(chosen);
    });
  restore(undefined, { ...withText(""), draft: null });
  return () => restore(text, before);
}

function writtenIn(described: DescribeModelResponse | undefined, name: string): string | number | undefined {
  if (!described || name === "duration") return described?.duration;
  return [...described.parameters, ...described.initialValues].find((each) => each.name === name)?.text;
}

// An edit keeps the preset, the settings and the comparison, unless it takes away what they name.
// A setting also gives way when its own value is edited.
function dropWhatIsGone(): void {
  const draftText = select(({ draft, text }) => draft && text);
  follow(signal(undefined), () => {
    if (!draftText.value) return undefined;
    const [chosen, before] = [setup.peek(), usualModel.peek()];
    if (!chosen.preset && !chosen.versus && chosen.settings.length === 0) return undefined;
    return async (stop) => {
      const describe = (preset: string): Promise<DescribeModelResponse> =>
        withRetries(stop, (call) => simulation.describeModel({ model: startOf(chosen).model, preset, skipDerivation: true }, call));
      const plain = await describe("");
      const has = (preset: string): boolean => plain.presets.some(({ name }) => name === preset);
      const after = has(chosen.preset) ? await describe(chosen.preset) : plain;
      const { text, preset, settings, versus } = setup.peek();
      if (text !== chosen.text) return;
      const [, kind, detail = ""] = /^(preset|value):(.+)/.exec(versus) ?? [];
      const isGone = (name: string): boolean => writtenIn(before, name) !== undefined && writtenIn(after, name) === undefined;
      change({
        preset: has(preset) ? preset : "",
        settings: settings.filter(({ name }) => !before || writtenIn(after, name) === writtenIn(before, name)),
        versus: (kind === "preset" ? !has(detail) : isGone(parseSetting(detail).name)) ? "" : versus,
      });
    };
  });
}

export function followDrafts(): void {
  dropWhatIsGone();
  effect(() => {
    const { view, model, text, draft } = setup.value;
    if (!draft) {
      // The editor opens on the user's draft of this model, if there is one.
      const own = { owner: user.value, model, branch: "" };
      const typed = view === "edit" && !text ? textOf(own) : undefined;
      return typed ? change({ text: typed, draft: own }) : undefined;
    }
    const kept = textOf(draft);
    // Another user's text is taken away. What was typed before anyone signed in stays, as the text of a link would.
    if (draft.owner !== user.value) return change({ ...withText(draft.owner === nobody ? (kept ?? text) : ""), draft: null });
    if (kept === undefined) return change({ draft: null });
    const typed = kept || "\n"; // An empty text would mean the catalogue's.
    if (typed === text) return undefined;
    if (view !== "edit") return change({ text: typed });
    const timer = setTimeout(() => change({ text: typed }), typingPause);
    return () => clearTimeout(timer);
  });
}
