// An assignment that is being written, and the calls that check and publish it.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import type { GetAssignmentResponse, PublishAssignmentRequestSchema } from "atwood/v1/course_pb";
import type { AssignmentSourceSchema, CheckSummary } from "atwood/v1/grading_pb";
import type { LateRuleSchema, Withholding } from "atwood/v1/terms_pb";
import type { Ask } from "../state/task";
import { courses, grading, longCall } from "./calls";
import type { Figures } from "./figures";
import { timeOfField } from "./time_field";

export const fileName = "assignment";

// The server's limit for a new assignment.
export const usualAttemptLimit = 5;

export interface LateFields {
  percent: string;
  period: string; // In seconds; empty if the penalty is taken once.
  hours: string; // Empty for no limit.
}

// As they stand in their fields.
export interface Terms {
  opens: string;
  due: string;
  limit: string;
  late: LateFields | null;
  withholding: Withholding;
}

// Only what the instructor has changed. The rest is shown as it is published, and is not sent, so
// that an editor left open cannot undo a change of terms that was made elsewhere.
export interface AssignmentDraft extends Partial<Terms> {
  text?: string | undefined;
  base?: number | undefined; // The version that `text` may replace.
  id?: string;
}

export type Source = MessageInitShape<typeof AssignmentSourceSchema>;

// With the secret of a published assignment, it draws the values that its students get.
export function sourceOf(text: string, figures: Figures, drawSecret = ""): Source {
  const files = Object.fromEntries(Object.entries(figures).map(([name, content]) => [name, base64Decode(content)]));
  return { source: { case: "text", value: text }, fileName, files, drawSecret };
}

export function figuresOf(published: GetAssignmentResponse | undefined): Figures {
  return Object.fromEntries(Object.entries(published?.files ?? {}).map(([name, content]) => [name, base64Encode(content)]));
}

export function check(ask: Ask, assignment: Source): Promise<CheckSummary | undefined> {
  return ask(async (call) => {
    let summary;
    for await (const { part } of grading.checkAssignment({ assignment }, call)) {
      if (part.case === "summary") summary = part.value;
    }
    return summary;
  }, longCall);
}

function lateRuleOf({ percent, period, hours }: LateFields): MessageInitShape<typeof LateRuleSchema> {
  return {
    penalty: Number(percent) / 100,
    ...(period && { period: { seconds: BigInt(period) } }),
    ...(hours && { limit: { seconds: BigInt(Math.round(3600 * Number(hours))) } }),
  };
}

export async function publish(ask: Ask, assignment: Source, { id = "", base = 0, opens, due, limit, late, withholding }: AssignmentDraft, force: boolean): Promise<void> {
  const request: MessageInitShape<typeof PublishAssignmentRequestSchema> = { assignmentId: id, assignment, baseVersion: base, force, withholding };
  const [openTime, dueTime] = [timeOfField(opens ?? "", "first second"), timeOfField(due ?? "", "last second")];
  if (limit !== undefined) request.attemptLimit = Number(limit);
  if (opens !== undefined) request.opening = openTime ? { case: "openTime", value: openTime } : { case: "alwaysOpen", value: true };
  if (due !== undefined) request.due = dueTime ? { case: "dueTime", value: dueTime } : { case: "neverDue", value: true };
  if (late !== undefined) request.lateness = late ? { case: "lateRule", value: lateRuleOf(late) } : { case: "neverLate", value: true };
  await ask((call) => courses.publishAssignment(request, call), longCall);
}
