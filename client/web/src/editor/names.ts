// The names that a model's formulas may use, as far as its text tells.

import type { Outline } from "./outline";
import type { Word } from "./schema";

export interface Name extends Word {
  sort: "parameter" | "coordinate" | "rate" | "other" | "function";
}

const functionHelp: [names: string, help: string][] = [
  ["sin cos tan sec csc cot", "A trigonometric function of an angle in radians."],
  ["asin acos atan", "An inverse trigonometric function, in radians."],
  ["atan2", "`atan2(y, x)` is the angle of the point (x, y). Inside brackets or braces, quote a formula with a comma."],
  ["sinh cosh tanh", "A hyperbolic function."],
  ["asinh acosh atanh", "An inverse hyperbolic function."],
  ["exp", "The exponential function."],
  ["log", "The natural logarithm."],
  ["sqrt", "The square root."],
  ["abs", "The absolute value."],
  ["sign", "1 for a positive number, and -1 for a negative one."],
  ["min max", "The lesser or the greater of two formulas. Inside brackets or braces, quote a formula with a comma."],
  ["sum", "`sum(j = 0..N, ...)` is a sum over a range, and `sum_i(...)` one over a declared index."],
];

export const builtIn: Name[] = [
  { label: "pi", help: "The number π.", sort: "parameter" },
  ...functionHelp.flatMap(([names, help]) => names.split(" ").map((label): Name => ({ label, help, sort: "function" }))),
];

const sections: [key: string, what: string][] = [
  ["indices", "An index"],
  ["define", "An abbreviation"],
  ["constraints", "The force of a constraint"],
  ["friction", "The force of a friction"],
  ["outputs", "An output"],
  ["invariants", "An invariant"],
];

function entriesOf(map: Outline, key: string): [string, Outline][] {
  return [...(map.entries.get(key)?.entries ?? [])];
}

function named(label: string, help: string, sort: Name["sort"] = "other"): Name {
  return { label, help, sort };
}

function described(what: string, { text }: Outline): string {
  return text ? `${what}: \`${text.slice(0, 200)}\`` : `${what}.`;
}

function namesOfBody(name: string, body: Outline): Name[] {
  const place = (owner: string, what: string): Name[] => [..."xyz"].map((axis) => named(`${owner}_${axis}`, `The ${axis} of ${what}.`));
  const isFree = body.entries.has("orientation");
  const spins = [..."123xyz"].map((axis) => named(`${name}_w${axis}`, `A component of the angular velocity of \`${name}\`.`, isFree && axis <= "3" ? "rate" : "other"));
  return [
    ...place(name, `the centre of mass of \`${name}\``),
    ...entriesOf(body, "points").flatMap(([point]) => place(point, `the point \`${point}\``)),
    ...(isFree || body.entries.has("turns") ? spins : []),
    ...(isFree ? ["phi", "theta", "psi"].map((angle) => named(`${name}_${angle}`, `One of Euler's angles of \`${name}\`.`, "rate")) : []),
  ];
}

export function namesIn(model: Outline): Name[] {
  const coordinates = (model.entries.get("coordinates")?.items ?? []).map(({ text }) => text).filter(Boolean);
  return [
    ...entriesOf(model, "parameters").map(([name, value]) => named(name, described("A parameter", value), "parameter")),
    ...coordinates.flatMap((name) => [
      named(name, "A coordinate.", "coordinate"),
      named(`${name}'`, `The rate of \`${name}\`.`, "rate"),
      named(`${name}''`, `The acceleration of \`${name}\`.`),
      ...(model.entries.has("hamiltonian") ? [named(`p_${name}`, `The momentum of \`${name}\`.`, "rate")] : []),
    ]),
    ...sections.flatMap(([key, what]) => entriesOf(model, key).map(([name, value]) => named(name, described(what, value)))),
    ...entriesOf(model, "bodies").flatMap(([name, body]) => namesOfBody(name, body)),
    named("t", "The time."),
    named("energy", "The energy function, q'·∂L/∂q' - L."),
  ];
}

// What a shape may be placed at.
export function placesIn(model: Outline): Name[] {
  const bodies = entriesOf(model, "bodies");
  return [
    ...entriesOf(model, "particles").map(([name]) => named(name, "A particle.")),
    ...bodies.map(([name]) => named(name, "A rigid body.")),
    ...bodies.flatMap(([, body]) => entriesOf(body, "points")).map(([name]) => named(name, "A point of a body.")),
    ...entriesOf(model, "drawing").filter(([, shape]) => shape.entries.has("at")).map(([name]) => named(name, "A shape.")),
  ];
}

export function instantsIn(model: Outline): Name[] {
  return [...entriesOf(model, "events").map(([name]) => named(name, "An event.")), ...entriesOf(model, "stop").map(([name]) => named(name, "A stop."))];
}
