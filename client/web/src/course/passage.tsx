// An author's text, from the HTML that the server makes of its Markdown. That HTML is never put in
// the page as it is: only its text, its maths and a few harmless elements are taken from it.

import { type ComponentChild, h, type JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { typeset } from "../views/equations";

const harmless = new Set("p br hr em strong code pre blockquote ul li h1 h2 h3 h4 h5 h6".split(" "));

function Formula({ latex, isDisplayed }: { latex: string; isDisplayed: boolean }): JSX.Element {
  const place = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => void (place.current && typeset(latex, place.current, isDisplayed)), [latex, isDisplayed]);
  return <span class={isDisplayed ? "display" : ""} ref={place} />;
}

function copyOf(node: Node): ComponentChild {
  if (!(node instanceof Element)) return node.textContent;
  if (node.matches("span.math")) return <Formula latex={node.textContent ?? ""} isDisplayed={node.matches(".display")} />;
  const children = [...node.childNodes].map(copyOf);
  if (node instanceof HTMLOListElement) return <ol start={node.start}>{children}</ol>;
  // A link must not lead away from answers that are being written.
  if (node instanceof HTMLAnchorElement && /^(https?|mailto):/.test(node.href)) return <a href={node.href} target="_blank" rel="noopener noreferrer">{children}</a>;
  return harmless.has(node.localName) ? h(node.localName, null, ...children) : children;
}

export function Passage({ html }: { html: string }): JSX.Element {
  // A document that is parsed in this way runs nothing and loads nothing.
  const contents = useMemo(() => copyOf(new DOMParser().parseFromString(html, "text/html").body), [html]);
  return <div class="passage">{contents}</div>;
}
