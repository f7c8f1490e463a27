// Points, times and grades, for people.

import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import type { ComponentChildren, JSX } from "preact";
import type { Attempt } from "atwood/v1/course_pb";
import { type Grade, type Reading, Verdict } from "atwood/v1/grading_pb";
import { Withholding } from "atwood/v1/terms_pb";
import { diagnosticText, sentence } from "../server/trouble";
import { dateText } from "../times";
import { Maths } from "../views/equations";
import { Prose } from "../views/notice";

export function counted(count: number, noun: string): string {
  return `${pointsText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function pointsText(points: number): string {
  return String(Number(points.toPrecision(6)));
}

export function percentText(share: number): string {
  return `${pointsText(100 * share)}%`;
}

export function timeText(time: Timestamp | undefined): string {
  return time ? dateText(timestampDate(time)) : "";
}

const timeUnits = [["week", 604_800], ["day", 86_400], ["hour", 3600], ["minute", 60]] as const;

// In the largest unit that gives a whole number, or in days if that number would be too large to grasp.
export function durationText(seconds: number): string {
  const [unit, length] = timeUnits.find(([, each]) => seconds % each === 0) ?? ["second", 1];
  return length < 86_400 && seconds > 7 * 86_400 ? `about ${counted(Math.round(seconds / 86_400), "day")}` : counted(seconds / length, unit);
}

// A screen reader announces the changes of one that `isLive`.
export function ReadAs({ reading, isLive = false }: { reading: Reading | undefined; isLive?: boolean }): JSX.Element {
  const { latex = "", notes = [], fault } = reading ?? {};
  return (
    <div class="reading" aria-live={isLive ? "polite" : undefined}>
      {latex && <Maths latex={latex.includes("\\\\") ? `\\begin{gathered}${latex}\\end{gathered}` : latex} />}
      {notes.length > 0 && <p><Prose text={notes.map(sentence).join(" ")} /></p>}
      {fault && <p class="fault"><Prose text={diagnosticText(fault)} /></p>}
    </div>
  );
}

// Each has a sign as well as a colour.
const verdicts = new Map([
  [Verdict.CORRECT, "✓ Correct"],
  [Verdict.PARTIAL, "◐ Partly right"],
  [Verdict.INCORRECT, "✗ Incorrect"],
]);

export function Feedback({ grade, children }: { grade: Grade | undefined; children?: ComponentChildren }): JSX.Element | null {
  if (!grade) return null;
  const verdict = verdicts.get(grade.verdict);
  return (
    <div class={`feedback verdict-${grade.verdict}`}>
      <b>{verdict ? `${verdict}: ${pointsText(grade.points)} of ${counted(grade.maxPoints, "point")}` : "? Not readable, so no attempt was used"}</b>
      {grade.feedback.split("\n").filter(Boolean).map((remark, i) => <p key={i}><Prose text={remark} /></p>)}
      {children}
    </div>
  );
}

// An attempt's grade, with what lateness takes from it and what is withheld.
export function Outcome({ attempt: { grade, latePenalty, withheld } }: { attempt: Attempt }): JSX.Element {
  const lateness = `It was late, and loses ${percentText(latePenalty)}`;
  if (withheld === Withholding.SCORES) {
    return (
      <div class="feedback">
        <b>Your answer was kept.</b>
        <p>Its result is withheld until the assignment closes. {latePenalty > 0 && `${lateness}.`}</p>
      </div>
    );
  }
  return (
    <Feedback grade={grade}>
      {latePenalty > 0 && grade && grade.points > 0 && <p>{lateness}, so it counts as {counted(grade.points * (1 - latePenalty), "point")}.</p>}
      {withheld === Withholding.FEEDBACK && <p>Feedback is withheld until the assignment closes.</p>}
    </Feedback>
  );
}
