// The structure of a YAML text that may be half typed.

import { yamlLanguage } from "@codemirror/lang-yaml";
import type { SyntaxNode } from "@lezer/common";
import type { Path } from "./schema";

// A scalar has its text, a list its items, and a map its entries.
export interface Outline {
  text: string;
  items: Outline[];
  entries: Map<string, Outline>;
}

// A place in the text: in a key of the map at `path`, or in the value at `path`.
export interface Spot {
  path: Path;
  isKey: boolean;
  maps: Outline[]; // Those that hold it, from the top of the file down.
}

// The server refuses a text that is nested more deeply.
const deepest = 16;
const valueNodes = /^(Literal|QuotedLiteral|BlockLiteral|(Block|Flow)(Mapping|Sequence)|Anchored|Tagged)$/;

function valueIn(parent: SyntaxNode | null): SyntaxNode | null {
  let node = parent?.firstChild ?? null;
  while (node && !valueNodes.test(node.name)) node = node.nextSibling;
  return node?.name === "Anchored" || node?.name === "Tagged" ? valueIn(node) : node;
}

function textOf(node: SyntaxNode | null, text: string): string {
  return node ? text.slice(node.from, node.to).replace(/^(["'])(.*)\1$/s, "$2") : "";
}

function outlineAt(node: SyntaxNode | null, text: string, depth = 0): Outline {
  const inner = (child: SyntaxNode): Outline => outlineAt(valueIn(child), text, depth + 1);
  const children = (name: string): SyntaxNode[] => (node && depth < deepest ? node.getChildren(name) : []);
  return {
    text: node?.name.endsWith("Literal") ? textOf(node, text) : "",
    items: children("Item").map(inner),
    entries: new Map(children("Pair").map((pair) => [textOf(pair.getChild("Key"), text), inner(pair)])),
  };
}

export function outlineOf(text: string): Outline {
  return outlineAt(valueIn(yamlLanguage.parser.parse(text).topNode.getChild("Document")), text);
}

// The spot of the character before `position`, unless that is in a comment or in no scalar.
export function spotAt(text: string, position: number): Spot | undefined {
  const leaf = yamlLanguage.parser.parse(text).resolveInner(position, -1);
  if (!leaf.name.includes("Literal")) return undefined;
  const spot: Spot = { path: [], isKey: false, maps: [] };
  for (let node = leaf; node.parent && spot.path.length <= deepest; node = node.parent) {
    const { parent } = node;
    if (parent.name === "Item") spot.path.unshift(null);
    if (parent.name !== "Pair") continue;
    // The last item of a list that is left open is parsed as a key.
    if (parent.parent?.name === "FlowMapping" && !parent.parent.getChild("{") && !parent.getChild(":")) continue;
    if (node.name === "Key") spot.isKey = true;
    else spot.path.unshift(textOf(parent.getChild("Key"), text));
    spot.maps.unshift(outlineAt(parent.parent, text));
  }
  return spot;
}

// The spot at which a word is being typed. A word alone on its line is a key, unless it goes on with a value.
export function spotOfCursor(text: string, position: number): Spot | undefined {
  const [before, after] = [text.slice(0, position), text.slice(position)];
  const typed = spotAt(`${before}_${after}`, position + 1);
  const isAlone = /^ *(- +)?[\p{L}\p{N}_']*$/u.test(before.slice(before.lastIndexOf("\n") + 1)) && /^ *(\n|$)/.test(after);
  if (!isAlone || typed?.isKey) return typed;
  const keyed = spotAt(`${before}_: ${after}`, position + 1);
  return keyed?.isKey ? keyed : typed;
}
