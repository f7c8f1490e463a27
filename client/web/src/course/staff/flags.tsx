// The answers that students have asked a person to look at.

import type { JSX } from "preact";
import { spaced } from "../../numbers";
import { change } from "../../state/setup";
import { Notice } from "../../views/notice";
import { courses } from "../calls";
import { useLive } from "../live";
import { counted, timeText } from "../wording";
import { nameOf } from "./student_table";

// The oldest page of them, which later ones move up into as these are settled. Without an id, of the whole course.
export function Flags({ assignmentId }: { assignmentId: string }): JSX.Element {
  const { result, trouble } = useLive(() => (ask) => ask((call) => courses.listFlags({ assignmentId }, call)), () => ({ seconds: 15 }));
  const { flags = [], nextPageToken } = result.value ?? {};
  if (flags.length === 0) return <Notice trouble={trouble.value} />;
  return (
    <section class="card flags" aria-label="Flags">
      <h2>{nextPageToken && "The oldest "}{counted(flags.length, "flagged answer")}</h2>
      <ul class="scroller" tabIndex={0}>
        {flags.map((flag) => (
          <li key={flag.attemptId} class="entry">
            <p class="row">
              <button class="title" onClick={() => change({ assignment: flag.assignmentId, student: flag.student, tab: "" })}>
                {nameOf(flag)}: {!assignmentId && `${flag.assignmentId}, `}{spaced(flag.part)}
              </button>
              <small>{timeText(flag.flagTime)}</small>
            </p>
            <p class="prose">{flag.note}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}
