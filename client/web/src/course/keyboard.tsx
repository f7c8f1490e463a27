// A field in which a formula is entered as it is printed, with MathLive's keyboard on the screen.

import { MathfieldElement } from "mathlive";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ProblemPart } from "atwood/v1/grading_pb";
import { layoutsFor, shortcutsFor } from "./keys";

// Its fonts are KaTeX's, which the page has already. So it fetches nothing.
MathfieldElement.fontsDirectory = null;
MathfieldElement.soundsDirectory = null;
MathfieldElement.computeEngine = null;
MathfieldElement.keypressVibration = false;

// The keys go only after a click has ended: as they go the page moves, and would take a button from under the pointer.
for (const type of ["click", "keyup"]) {
  document.addEventListener(type, () => document.activeElement instanceof MathfieldElement || window.mathVirtualKeyboard.hide());
}

// "^" selects the superscript that is there, so typing x'^2 would put the 2 in place of the prime.
function keepPrimes(field: MathfieldElement): void {
  const [range] = field.selection.ranges;
  if (range && /^(\\(double)?prime)+$/.test(field.getValue(range))) field.position = Math.max(...range);
}

// As the field grows, MathLive leaves it touching the keys or just under them, which hide its ring.
function keepClearOfKeys(field: MathfieldElement): void {
  const { visible, boundingRect } = window.mathVirtualKeyboard;
  const margin = 8;
  const overlap = field.getBoundingClientRect().bottom + margin - (innerHeight - boundingRect.height);
  if (visible && field.hasFocus() && overlap > 0) scrollBy(0, overlap);
}

interface Props {
  part: ProblemPart;
  latex: string;
  readOnly: boolean;
  takesFocus: boolean; // When it first appears.
  onType: (latex: string) => void; // It must make that the `latex`.
}

function newField(latest: { current: Props }): MathfieldElement {
  const field = new MathfieldElement();
  // Otherwise, in a platform's frame, MathLive would look to the platform's page for a keyboard.
  field.mathVirtualKeyboardPolicy = "sandboxed";
  field.setAttribute("aria-label", `Formula for ${latest.current.part.name}`);
  const keyboard = window.mathVirtualKeyboard;
  keyboard.originValidator = "same-origin";
  keyboard.editToolbar = "none";
  const showKeys = (): void => {
    keyboard.layouts = layoutsFor(latest.current.part);
    keyboard.show();
  };
  field.addEventListener("focusin", showKeys);
  field.addEventListener("click", () => keyboard.visible || showKeys());
  field.addEventListener("selection-change", () => keepPrimes(field));
  field.addEventListener("input", () => latest.current.onType(field.value));
  return field;
}

export function MathsField(props: Props): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  const field = useRef<MathfieldElement>();
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const made = (field.current = newField(latest));
    place.current?.append(made);
    Object.assign(made, { inlineShortcuts: shortcutsFor(props.part), menuItems: [], value: props.latex });
    if (props.takesFocus) made.focus();
    const growth = new ResizeObserver(() => keepClearOfKeys(made));
    growth.observe(made);
    return () => {
      growth.disconnect();
      window.mathVirtualKeyboard.hide();
      made.remove();
    };
  }, []);
  useLayoutEffect(() => {
    if (!field.current) return;
    if (field.current.value !== props.latex) field.current.setValue(props.latex, { silenceNotifications: true });
    field.current.readOnly = props.readOnly;
  }, [props.latex, props.readOnly]);
  return <div ref={place} />;
}
