// All that the user has chosen, and the link that restores it. Links are kept and shared, so the
// names in them never change their meaning.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { signIn, user } from "../server/clients";
import type { ModelDraft } from "./drafts";

const defaults = {
  view: "run",
  model: "swinging-atwood",
  text: "", // A model's own text, in place of `model`.
  preset: "",
  method: "auto",
  step: "",
  trust: "1e-6",
  versus: "", // "preset:NAME", "method:NAME", "nearby" or "value:NAME=VALUE".
  x: "t",
  y: "",
  speed: "1",
  forces: "off",
  trail: "on",
  surface: "",
  direction: "", // "rising", "falling" or "both"; or "period" for a stroboscopic section.
  period: "",
  starts: "24",
  crossings: "400",
  section_x: "",
  section_y: "",
  across: "",
  across_from: "",
  across_to: "",
  up: "",
  up_from: "",
  up_to: "",
  points: "48",
  colour: "",
  follow: "", // How long each run of a sweep of Lyapunov exponents lasts.
  free: "", // The names that a fit looks for, with commas between them.
  assignment: "",
  tab: "", // Of an assignment: "scores" or "write"; or "bank", "class" or "copy".
  student: "", // Whose work the staff are looking at.
};

export type Field = keyof typeof defaults;
export type Fields = Record<Field, string>;
export interface Setting {
  name: string;
  value: string;
}
export interface Setup extends Fields {
  settings: Setting[];
  draft: ModelDraft | null; // Where `text` comes from. It is kept in the tab's history, and in no link.
}

const fields = Object.keys(defaults) as Field[];

export const blankSetup: Setup = { ...defaults, settings: [], draft: null };
export const setup = signal(blankSetup);
// What the last link held, but for its token.
export const openedLink = signal(new URLSearchParams());

// A part of the set-up, which changes only when its contents do.
export function select<T>(pick: (current: Setup) => T): ReadonlySignal<T> {
  const text = computed(() => JSON.stringify(pick(setup.value)));
  return computed(() => JSON.parse(text.value) as T);
}

export function change(changes: Partial<Setup>): void {
  setup.value = { ...setup.peek(), ...changes };
}

export function withSettings(settings: Setting[], later: Setting[]): Setting[] {
  const kept = settings.filter(({ name }) => !later.some((each) => each.name === name));
  return [...kept, ...later.map(({ name, value }) => ({ name, value }))];
}

export function setValues(later: Setting[]): void {
  change({ settings: withSettings(setup.peek().settings, later) });
}

export function parseSetting(text: string): Setting {
  const [name = "", ...value] = text.split("=");
  return { name: name.trim(), value: value.join("=").trim() };
}

export function fragmentOf(chosen: Partial<Setup>): string {
  const query = new URLSearchParams();
  for (const field of fields) {
    const value = chosen[field] ?? defaults[field];
    if ((field === "model" && chosen.view !== "course") || value !== defaults[field]) query.set(field, value);
  }
  for (const { name, value } of chosen.settings ?? []) query.append("set", `${name}=${value}`);
  return `#${query.toString()}`;
}

// `isOpen` says that the page was open already, and only the part after the # has changed.
function readAddressBar(isOpen: boolean): void {
  const query = new URLSearchParams(location.hash.slice(1));
  const chosen: Setup = { ...defaults, settings: query.getAll("set").map(parseSetting), draft: history.state as ModelDraft | null };
  for (const field of fields) chosen[field] = query.get(field) ?? defaults[field];
  const given = query.get("token");
  batch(() => {
    const before = user.peek();
    if (given !== null) signIn(given, query.get("picking") ?? "");
    // A fresh link for the same user that leads nowhere in particular leaves them at their work.
    const isRenewal = isOpen && user.peek() === before && /^#(view=course&)?token=[^&]*$/.test(location.hash);
    if (!isRenewal) setup.value = chosen;
    openedLink.value = new URLSearchParams([...query].filter(([key]) => key !== "token" && key !== "picking"));
    // This comes before any effect can add an entry, which would leave the token behind in the history.
    history.replaceState(setup.peek().draft, "", fragmentOf(setup.peek()));
  });
}

// Going to another view can be undone with the Back button, and moving a slider cannot.
export function followAddressBar(): void {
  readAddressBar(false);
  addEventListener("popstate", () => readAddressBar(true));
  const placeOf = ({ view, assignment, tab, student }: Setup): string => `${view} ${assignment} ${tab} ${student}`;
  let place = placeOf(setup.peek());
  effect(() => {
    const [fragment, { draft }] = [fragmentOf(setup.value), setup.value];
    if (placeOf(setup.value) !== place && fragment !== location.hash) history.pushState(draft, "", fragment);
    place = placeOf(setup.value);
    // Browsers limit how often the address may change, but a reload must find a new draft at once.
    const write = (): void => history.replaceState(draft, "", fragment);
    if (!draft !== !history.state) write();
    const timer = setTimeout(write, 300);
    return () => clearTimeout(timer);
  });
}
