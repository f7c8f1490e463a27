// An assignment that is being written, and the calls that check and publish it.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import type { GetAssignmentResponse } from "atwood/v1/course_pb";
import type { AssignmentSourceSchema, CheckSummary } from "atwood/v1/grading_pb";
import type { Ask } from "../state/task";
import { courses, grading, longCall } from "./calls";
import type { Figures } from "./figures";
import { timeOfField } from "./wording";

export const fileName = "assignment";

// The server's limit for a new assignment.
export const usualAttemptLimit = 5;

// Only what the instructor has changed. The rest is shown as it is published, and is not sent, so
// that an editor left open cannot undo a change of terms that was made elsewhere.
export interface AssignmentDraft {
  text?: string | undefined;
  base?: number | undefined; // The version that `text` may replace.
  id?: string;
  due?: string;
  limit?: string;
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

export async function publish(ask: Ask, assignment: Source, { id = "", base = 0, due, limit }: AssignmentDraft, force: boolean): Promise<void> {
  const dueTime = timeOfField(due ?? "");
  const request = {
    assignmentId: id,
    assignment,
    baseVersion: base,
    force,
    ...(limit !== undefined && { attemptLimit: Number(limit) }),
    ...(due !== undefined && { due: dueTime ? { case: "dueTime" as const, value: dueTime } : { case: "neverDue" as const, value: true } }),
  };
  await ask((call) => courses.publishAssignment(request, call), longCall);
}
