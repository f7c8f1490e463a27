// What a link holds that the lab cannot use.

import { computed } from "@preact/signals";
import type { DescribeModelResponse } from "atwood/v1/simulation_pb";
import { plottables } from "./energies";
import { methods, secondsIn } from "./requests";
import { isDescribing, recordings, stale, usualModel } from "./runs";
import { blankSetup, type Field, type Fields, openedLink, setup } from "./setup";

// It gives what the value should be, unless it is that.
type Rule = (value: string, described: DescribeModelResponse | undefined) => string | false;

const anyOf = (known: string[], value: string): string | false =>
  !known.includes(value) && (known.length === 0 ? "this model has none" : `it may be ${known.slice(0, 12).map((each) => `\`${each}\``).join(", ")}${known.length > 12 ? ", …" : ""}`);
const oneOf = (...known: string[]): Rule => (value) => anyOf(known, value);
const number = (what: string, fits: (x: number) => boolean): Rule => (value) => !(Number.isFinite(Number(value)) && fits(Number(value))) && `it must be ${what}`;
const positive = number("a number above 0", (x) => x > 0);
const count = number("a whole number above 0", (x) => Number.isInteger(x) && x > 0);
const ofModel = (names: (described: DescribeModelResponse) => string[]): Rule => (value, described) => !!described && anyOf(names(described), value);

const column: Rule = (value, described) => {
  const [run] = recordings.value;
  return !!described && !!run && !stale.value && anyOf(plottables(run).map(({ name }) => name), value);
};
const modelColumn = ofModel(({ columns }) => columns.map(({ name }) => name));
const quantity = ofModel(({ parameters, initialValues }) => [...parameters, ...initialValues].map(({ name }) => name));
const preset = ofModel(({ presets }) => presets.map(({ name }) => name));
const method: Rule = (value) => anyOf([...methods.keys()], value);

// A rule for a value that is a word, or a word with a colon and a detail that has a rule of its own.
function tagged(words: string[], details: Record<string, Rule>): Rule {
  return (value, described) => {
    const [tag, rule] = Object.entries(details).find(([each]) => value.startsWith(`${each}:`)) ?? [];
    if (tag && rule) return rule(value.slice(tag.length + 1), described);
    return anyOf([...words, ...Object.keys(details).map((each) => `${each}:…`)], value);
  };
}

// The server judges the others, such as `model`, `preset` and `set`.
const rules: Partial<Record<Field, Rule>> = {
  view: oneOf("gallery", "run", "edit", "section", "sweep", "fit", "course"),
  tab: oneOf("scores", "write", "bank", "class", "copy"),
  method,
  step: (value) => positive(String(secondsIn(value)), undefined) && "it must be a time above 0, such as `0.01` or `2 ms`",
  trust: number("a number, or 0", (x) => x >= 0),
  versus: tagged(["nearby"], { preset, method, value: (value) => value !== "" && !/=\s*\S/.test(value) && "write `value:NAME=VALUE`" }),
  x: column,
  y: column,
  speed: positive,
  forces: oneOf("on", "off"),
  trail: oneOf("on", "off"),
  direction: oneOf("rising", "falling", "both", "period"),
  starts: count,
  crossings: count,
  section_x: modelColumn,
  section_y: modelColumn,
  across: quantity,
  up: (value, described) => value !== "-" && quantity(value, described),
  points: count,
  colour: tagged(["lyapunov", "end_time", "energy_drift"], { final: modelColumn }),
  free: (value, described) => value.split(",").filter(Boolean).map((name) => quantity(name, described)).find(Boolean) ?? false,
};

const quoted = (text: string): string => `\`${text.replaceAll("`", "'").slice(0, 80)}\``;

// A value is reported for as long as the set-up has it, with the link's own model.
export const linkFaults = computed((): string[] => {
  const link = openedLink.value;
  const chosen: Fields = setup.value;
  const isSameModel = chosen.model === (link.get("model") ?? blankSetup.model) && chosen.text === (link.get("text") ?? "");
  const described = isSameModel && !isDescribing.value ? usualModel.value : undefined;
  return [...link].slice(0, 200).flatMap(([key, value]) => {
    if (key === "set") return [];
    if (typeof blankSetup[key as Field] !== "string") return [`The link has ${quoted(key)}, which the lab does not know.`];
    const advice = value !== "" && chosen[key as Field] === value && rules[key as Field]?.(value, described);
    return advice ? [`The link's ${quoted(`${key}=${value}`)} cannot be used: ${advice}.`] : [];
  });
});
