// A sheet that is not published, as its students would see it.

import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import { useFetched } from "../state/task";
import { Notice } from "../views/notice";
import { grading } from "./calls";
import type { Source } from "./publishing";
import { Sheet } from "./sheet";

const typingPause = 400;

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
