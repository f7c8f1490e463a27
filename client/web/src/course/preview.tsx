// A sheet that is not published, as its students would see it.

import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { explain, type Trouble } from "../server/trouble";
import { useFetched } from "../state/task";
import { Notice } from "../views/notice";
import { grading } from "./calls";
import { fileName, type Source } from "./publishing";
import { Sheet } from "./sheet";

const typingPause = 400;

// The fault that keeps the text from being read, once typing pauses.
export function useSlip(source: ReadonlySignal<Source>): Trouble | undefined {
  const { result } = useFetched(() => {
    const assignment = source.value;
    return async (ask) => {
      await new Promise((resolve) => setTimeout(resolve, typingPause));
      if (assignment !== source.peek() || !assignment.source?.value) return undefined;
      return ask((call) => grading.getProblem({ assignment }, call)).then(() => undefined, (failure: unknown) => ({ assignment, fault: explain(failure) }));
    };
  });
  const { assignment, fault } = result.value ?? {};
  return assignment === source.value && fault?.diagnostic?.fileName === fileName ? fault : undefined;
}

// It has the model's own values. While the text has a fault, the last good one stays in view.
export function Preview({ source }: { source: ReadonlySignal<Source> }): JSX.Element {
  const { result, trouble } = useFetched(() => {
    const assignment = source.value;
    return async (ask) => {
      if (result.peek()) await new Promise((resolve) => setTimeout(resolve, typingPause));
      return (await ask((call) => grading.getProblem({ assignment, withSolutions: true }, call))).problem;
    };
  });
  return (
    <>
      <Notice trouble={trouble.value} />
      {result.value && <Sheet sheet={result.value} untitled="Untitled" />}
    </>
  );
}
