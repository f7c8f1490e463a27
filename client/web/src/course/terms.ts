// The terms on which an assignment is set, in words, and what they mean for an answer that is sent now.

import { type Timestamp, timestampFromMs, timestampMs } from "@bufbuild/protobuf/wkt";
import type { Assignment, GetAssignmentResponse } from "atwood/v1/course_pb";
import { type LateRule, Withholding } from "atwood/v1/terms_pb";
import { serverNow } from "../server/clients";
import { counted, durationText, percentText, timeText } from "./wording";

export function isScheduled({ openTime }: Assignment): boolean {
  return openTime !== undefined && timestampMs(openTime) > serverNow();
}

export function listingOf(assignment: Assignment): string {
  const { id, maxPoints, openTime, dueTime, extendedDueTime } = assignment;
  const opening = isScheduled(assignment) && `hidden until ${timeText(openTime)}`;
  return [id, counted(maxPoints, "point"), opening, dueTime && `due ${timeText(extendedDueTime ?? dueTime)}`].filter(Boolean).join(" · ");
}

function lateRuleText({ penalty, period }: LateRule, closeTime: Timestamp | undefined): string {
  const cost = penalty === 0 ? "lose nothing" : `lose ${percentText(penalty)} of their points${period ? ` for each ${durationText(Number(period.seconds)).replace(/^1 /, "")} begun` : ""}`;
  return `Late answers ${cost}${closeTime ? `, and are taken until ${timeText(closeTime)}` : ""}.`;
}

// The sentences that go under an assignment's title.
export function termsOf({ assignment, standing, closed }: GetAssignmentResponse): string[] {
  if (!assignment) return [];
  const { lateRule, endedLateRule, withholding, openTime } = assignment;
  const ended = endedLateRule ? [`Late answers are no longer taken, but some were. ${lateRuleText(endedLateRule, undefined)}`] : [];
  if (closed) return ended;
  return [
    ...ended,
    isScheduled(assignment) && `Students cannot see this until ${timeText(openTime)}.`,
    lateRule && standing?.dueTime && lateRuleText(lateRule, standing.closeTime),
    withholding === Withholding.FEEDBACK && "Feedback is withheld until it closes.",
    withholding === Withholding.SCORES && "Scores and feedback are withheld until it closes.",
  ].filter((each) => typeof each === "string");
}

export interface Lateness {
  penalty: number; // The share that an answer would lose now.
  until: Timestamp | undefined; // When that next grows.
}

// Nothing unless the student is past their due time, and may still answer.
export function latenessOf({ assignment, standing, closed }: GetAssignmentResponse): Lateness | undefined {
  if (closed || !assignment?.lateRule || !standing?.dueTime) return undefined;
  const { penalty, period } = assignment.lateRule;
  const due = timestampMs(standing.dueTime);
  if (serverNow() <= due) return undefined;
  const length = 1000 * Number(period?.seconds ?? 0);
  if (length === 0) return { penalty, until: undefined };
  const begun = Math.ceil((serverNow() - due) / length);
  return { penalty: Math.min(1, begun * penalty), until: timestampFromMs(due + begun * length) };
}
