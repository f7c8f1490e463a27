// The keys of the maths keyboard. Each writes LaTeX that the grader reads.

import type { VirtualKeyboardKeycap, VirtualKeyboardLayout } from "mathlive";
import { PartKind, type ProblemPart } from "atwood/v1/grading_pb";

type Keycap = Partial<VirtualKeyboardKeycap>;

// As many as fit across a phone.
const keysInRow = 9;
const rowsOfNames = 2;

const greek = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(" ");
const functions = "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan exp ln".split(" ");

// What typed letters turn into. MathLive's own list would make "th" and "lg" functions, and "in" a sign.
const shortcuts: Record<string, string> = {
  ...Object.fromEntries([...greek, ...functions].map((word) => [word, `\\${word}`])),
  sqrt: "\\sqrt{#?}",
  "''": "^{\\doubleprime}",
  "<=": "\\le",
  ">=": "\\ge",
  "*": "\\cdot",
};

export function shortcutsFor({ kind }: ProblemPart): Record<string, string> {
  return kind === PartKind.CONDITION ? { ...shortcuts, and: "\\land", or: "\\lor" } : shortcuts;
}

function wordLatex(word: string): string {
  if (greek.includes(word)) return `\\${word}`;
  return /^(.|\d+)$/u.test(word) ? word : `\\mathrm{${word.replaceAll("_", "\\_")}}`;
}

// "theta1'" gives "\theta_{1}^{\prime}".
function nameLatex(name: string): string {
  const [, stem = "", subscript = "", primes = ""] = /^(.[^\d_']*)_?([^']*)('*)$/u.exec(name) ?? [];
  const below = subscript && `_{${wordLatex(subscript)}}`;
  const above = primes && `^{${"\\prime".repeat(primes.length)}}`;
  return wordLatex(stem) + below + above;
}

function key(tooltip: string, latex: string, insert = latex): Keycap {
  return { tooltip, latex, insert, class: "small", variants: [] };
}

function plain(character: string): Keycap {
  return { tooltip: character, label: character.replace("-", "−"), key: character, variants: [] };
}

function inRows<T>(items: T[], length: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / length) }, (_, i) => items.slice(i * length, (i + 1) * length));
}

function keysOfKind(kind: PartKind): Keycap[] {
  if (kind === PartKind.CONDITION) return [key("less than", "<"), key("greater than", ">"), key("and", "\\text{and}", "\\land")];
  const newLine = { tooltip: "new line", label: "↵", class: "action", command: "addRowAfter" };
  return [key("prime", "#?^{\\prime}", "^{\\prime}"), plain(","), newLine];
}

// The first page has the part's names and what most answers need. Names that do not fit there get pages of their own.
export function layoutsFor({ kind, names }: ProblemPart): (VirtualKeyboardLayout | "alphabetic" | "greek")[] {
  const [first = [], ...later] = inRows(inRows(names.map((name) => key(name, nameLatex(name))), keysInRow), rowsOfNames);
  const named = (word: string): Keycap => key(word, `\\${word}`);
  const digits = (text: string): Keycap[] => [...text].map(plain);
  const editing: Keycap[] = [
    { tooltip: "left", label: "←", class: "action", command: "moveToPreviousChar" },
    { tooltip: "right", label: "→", class: "action", command: "moveToNextChar" },
    { tooltip: "delete", label: "⌫", class: "action", command: "deleteBackward" },
  ];
  const hide = { tooltip: "hide the keyboard", label: "▾", class: "action", command: "hideVirtualKeyboard" };
  const usual: Keycap[][] = [
    [...digits("789"), key("fraction", "\\frac{#?}{#?}", "\\frac{#@}{#?}"), key("square", "#?^2", "^2"), key("power", "#?^{#?}", "^{#?}"), key("root", "\\sqrt{#?}", "\\sqrt{#0}"), plain("("), plain(")")],
    [...digits("456"), key("times", "\\cdot"), named("sin"), named("cos"), ...keysOfKind(kind)],
    [...digits("123"), plain("-"), named("tan"), named("pi"), ...editing],
    [...digits("0.="), plain("+"), key("exponential", "e^{#?}", "\\exp\\left(#0\\right)"), named("ln"), key("subscript", "#?_{#?}", "_{#?}"), key("unit vector", "\\hat{#?}", "\\hat{#@}"), hide],
  ];
  const rarer: Keycap[][] = [
    ["cot", "sinh", "cosh", "tanh"].map((word) => ({ ...named(word), width: 2 })),
    ["arcsin", "arccos", "arctan"].map((word) => ({ ...named(word), width: 2 })),
    [key("absolute value", "|#?|", "\\left|#0\\right|"), key("dot", "\\dot{#?}", "\\dot{#@}"), key("two dots", "\\ddot{#?}", "\\ddot{#@}"), key("at most", "\\le"), key("at least", "\\ge"), key("or", "\\text{or}", "\\lor"), ...editing],
  ];
  return [
    { label: "123", tooltip: "Names and numbers", rows: [...first, ...usual] },
    ...later.map((rows, i) => ({ label: `names ${i + 2}`, tooltip: "More names", rows: [...rows, editing] })),
    { label: "f(x)", tooltip: "More functions", rows: rarer },
    "alphabetic",
    "greek",
  ];
}
