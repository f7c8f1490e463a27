// What the editors of models and of assignments have in common.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Mark, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension, type Text, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic } from "atwood/v1/model_pb";
import { colours, runColour } from "../paint/canvas";
import { helpFor } from "./help";
import type { FileKind } from "./schema";

export function marksFor(place: Diagnostic | undefined, message: string, text: Text, severity: Mark["severity"] = "error"): Mark[] {
  if (!place || place.line < 1) return [];
  const line = text.line(Math.min(place.line, text.lines));
  // The server counts code points.
  const before = [...line.text].slice(0, place.column - 1).join("").length;
  const length = /^([\p{L}\p{N}_]+|.)/u.exec(line.text.slice(before))?.[0].length ?? 0;
  return [{ from: line.from + before, to: line.from + before + length, severity, message }];
}

// Marks a change that the page made, and not the user.
const fromPage = Annotation.define<boolean>();

function yamlEditing(label: string, onType: (text: string) => void): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    yaml(),
    syntaxHighlighting(
      HighlightStyle.define([
        { tag: tags.propertyName, color: runColour(0), fontWeight: "600" },
        { tag: tags.comment, color: colours.muted },
      ]),
    ),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((each) => each.annotation(fromPage))) onType(state.doc.toString());
    }),
  ];
}

interface Props {
  label: string;
  kind: FileKind;
  text: string;
  marks: (doc: Text) => Mark[];
  onType: (text: string) => void; // It must make that the `text`.
}

export function YamlEditor(props: Props): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;
  useLayoutEffect(() => {
    const extensions = [helpFor(props.kind), yamlEditing(props.label, (typed) => latest.current.onType(typed))];
    view.current = new EditorView({ parent: place.current ?? undefined, extensions });
    return () => view.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const [shown, insert] = [editor.state.doc, editor.state.toText(props.text)];
    // The undo key brings back a text that was replaced, but not the blank at the start.
    const annotations = [fromPage.of(true), Transaction.addToHistory.of(shown.length > 0)];
    if (!insert.eq(shown)) editor.dispatch({ changes: { from: 0, to: shown.length, insert }, annotations });
    editor.dispatch(setDiagnostics(editor.state, props.marks(editor.state.doc)));
  });
  return <div ref={place} />;
}
