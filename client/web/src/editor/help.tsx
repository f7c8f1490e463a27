// Completion, and help on hover: keys and fixed words from the schemas, and names from the text itself.

import { acceptCompletion, autocompletion, type Completion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { render } from "preact";
import { withRetries } from "../server/calls";
import { simulation } from "../server/clients";
import { Prose } from "../views/notice";
import { builtIn, instantsIn, type Name, namesIn, placesIn } from "./names";
import { type Outline, outlineOf, type Spot, spotAt, spotOfCursor } from "./outline";
import { type FileKind, Place, type Word } from "./schema";

const usualUnits = "kg g m cm mm km s ms min deg rad rad/s m/s m/s^2 N N/m J Hz".split(" ").map((label) => ({ label, help: "" }));
const catalogueWait = 3000;

// What the server has said of its catalogue. The help goes without what cannot be fetched now.
const fetched = new Map<string, Promise<unknown>>();
function once<T>(key: string, call: Parameters<typeof withRetries<T>>[1]): Promise<T | undefined> {
  const forget = (): undefined => void fetched.delete(key);
  if (!fetched.has(key)) {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), catalogueWait);
    fetched.set(key, withRetries(stop.signal, call).catch(forget));
  }
  return fetched.get(key) as Promise<T | undefined>;
}

async function catalogue(): Promise<Word[]> {
  const listed = await once("", (call) => simulation.listModels({}, call));
  return listed?.models.map(({ name, title }) => ({ label: name, help: title })) ?? [];
}

// The model whose names hold at a spot: the file, or in a sheet that of the problem.
async function modelAt(file: FileKind, { path, maps }: Spot): Promise<Outline> {
  const owner = maps[file === "sheet" && path[0] === "problems" ? 2 : 0] ?? outlineOf("");
  const model = file === "sheet" ? owner.entries.get("model") : undefined;
  if (!model?.text) return model ?? owner;
  const source = { case: "catalogName" as const, value: model.text };
  return outlineOf((await once(model.text, (call) => simulation.describeModel({ model: { source }, skipDerivation: true }, call)))?.text ?? "");
}

function only(names: Name[], ...sorts: Name["sort"][]): Name[] {
  return names.filter(({ sort }) => sorts.includes(sort));
}

async function keysAt(file: FileKind, spot: Spot): Promise<Word[]> {
  const place = Place.at(file, spot.path);
  const { keyNames } = place;
  const ofModel = async (...sorts: Name["sort"][]): Promise<Word[]> => only(namesIn(await modelAt(file, spot)), ...sorts);
  if (keyNames.is("coordinate")) return ofModel("coordinate");
  if (keyNames.is("coordinate or rate")) return ofModel("coordinate", "rate");
  if (keyNames.is("parameter, coordinate or rate")) return ofModel("parameter", "coordinate", "rate");
  return place.keys(spot.maps.at(-1)?.entries.get("kind")?.text);
}

async function valuesAt(file: FileKind, spot: Spot): Promise<Word[]> {
  const place = Place.at(file, spot.path);
  if (place.is("catalogue model")) return catalogue();
  if (!["formula", "value", "name"].some((title) => place.is(title))) return place.words;
  const model = await modelAt(file, spot);
  if (place.is("formula")) return [...namesIn(model), ...builtIn];
  if (place.is("name")) return spot.path.includes("drawing") ? placesIn(model) : namesIn(model);
  return [...only(namesIn(model), "parameter"), ...builtIn, ...(spot.path.at(-1) === "at" ? instantsIn(model) : [])];
}

function helpBox(text: string): HTMLElement {
  const box = Object.assign(document.createElement("div"), { className: "help" });
  render(<Prose text={text} />, box);
  return box;
}

function followsNumber(before: string): boolean {
  return /(^|[^\p{L}\p{N}_])[\d.]+ *$/u.test(before);
}

async function complete(file: FileKind, context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const spot = spotOfCursor(state.doc.toString(), pos);
  if (!spot) return null;
  const place = Place.at(file, spot.path);
  const typed = context.matchBefore(place.is("catalogue model") ? /[a-z][\w-]*/ : /\p{L}[\p{L}\p{N}_]*'*/u);
  if (!typed && !explicit) return null;
  const from = typed?.from ?? pos;
  const line = state.doc.lineAt(pos);
  const keys = spot.isKey ? await keysAt(file, spot) : [];
  let words: Word[];
  if (keys.length > 0) {
    words = keys.filter(({ label }) => !spot.maps.at(-1)?.entries.has(label));
  } else if (spot.isKey && !place.is("formula")) {
    return null;
  } else if (followsNumber(state.sliceDoc(line.from, from))) {
    // The list is short, so it is shown only when asked for: Enter must not turn `3 mi` into `3 min`.
    words = explicit && place.is("value") ? usualUnits : [];
  } else {
    words = await valuesAt(file, spot);
    // After a whole word, Enter begins a line.
    if (!explicit && words.some(({ label }) => label === typed?.text)) return null;
  }
  const needsColon = keys.length > 0 && !/^[\p{L}\p{N}_']*:/u.test(state.sliceDoc(pos, line.to));
  const options = [...new Map(words.map((word) => [word.label, word])).values()].map((word): Completion => {
    const isFunction = (word as Partial<Name>).sort === "function";
    const apply = word.label + (needsColon ? ": " : isFunction ? "(" : "");
    return { label: word.label, apply, boost: isFunction ? -1 : 0, ...(word.help && { info: () => helpBox(word.help) }) };
  });
  return { from, options };
}

async function explain(file: FileKind, { state }: EditorView, position: number): Promise<Tooltip | null> {
  const line = state.doc.lineAt(position);
  const column = position - line.from;
  const word = [...line.text.matchAll(/\p{L}[\p{L}\p{N}_]*'*/gu)].find(({ index, 0: text }) => index <= column && column <= index + text.length);
  const spot = word && spotAt(state.doc.toString(), line.from + word.index + 1);
  if (!word || !spot || (!spot.isKey && followsNumber(line.text.slice(0, word.index)))) return null;
  const known = await (spot.isKey ? keysAt : valuesAt)(file, spot);
  const help = known.find(({ label }) => label === word[0])?.help ?? (spot.isKey ? Place.at(file, [...spot.path, word[0]]).help : "");
  const pos = line.from + word.index;
  return help ? { pos, end: pos + word[0].length, create: () => ({ dom: helpBox(help) }) } : null;
}

export function helpFor(file: FileKind): Extension {
  return [
    autocompletion({ override: [(context) => complete(file, context)], icons: false }),
    // With no list open, Tab leaves the editor.
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
    hoverTooltip((view, position) => explain(file, view, position), { hideOnChange: true }),
  ];
}
