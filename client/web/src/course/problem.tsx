// An assignment as one student sees it, with that student's own numbers and work.

import { Code } from "@connectrpc/connect";
import type { ComponentChildren, JSX } from "preact";
import type { Attempt, GetAssignmentResponse, PartStanding } from "atwood/v1/course_pb";
import type { ProblemPart } from "atwood/v1/grading_pb";
import type { Trouble } from "../server/trouble";
import { Notice } from "../views/notice";
import { AnswerForm } from "./answer";
import { AttemptList } from "./attempts";
import { allPages, courses } from "./calls";
import { Faults } from "./findings";
import { useLive } from "./live";
import { type Rights, useRights } from "./rights";
import { Sheet, type Work } from "./sheet";
import { latenessOf, termsOf } from "./terms";
import { counted, percentText, pointsText, timeText } from "./wording";

export interface StudentWork {
  shown: GetAssignmentResponse;
  attempts: Attempt[];
}

// Without a `student`, the reader's own.
export function useStudentWork(assignmentId: string, student = ""): { work: StudentWork | undefined; trouble: Trouble | undefined } {
  const { result, trouble } = useLive<StudentWork>(
    () => async (ask) => ({
      shown: await ask((call) => courses.getAssignment({ assignmentId, student }, call)),
      attempts: (await allPages(ask, (pageToken, call) => courses.listAttempts({ assignmentId, student, pageToken }, call))).flatMap((page) => page.attempts),
    }),
    (work) => {
      const { assignment, standing } = work?.shown ?? {};
      return { seconds: 25, moments: [assignment?.openTime, standing?.dueTime, standing?.closeTime, work && latenessOf(work.shown)?.until] };
    },
  );
  // What has been deleted or hidden meanwhile does not stay in view.
  return { work: trouble.value?.code === Code.NotFound ? undefined : result.value, trouble: trouble.value };
}

export function standingIn({ standing }: GetAssignmentResponse, { name }: ProblemPart): PartStanding | undefined {
  return standing?.parts.find(({ part }) => part === name);
}

function summaryOf(shown: GetAssignmentResponse): string {
  const { assignment, standing, closed } = shown;
  const { points = 0, withheld, dueTime, closeTime = dueTime } = standing ?? {};
  const score = `${withheld ? "" : `${pointsText(points)} of `}${counted(assignment?.maxPoints ?? 0, "point")} in all`;
  if (!dueTime) return score;
  return `${score} · ${closed ? `closed since ${timeText(closeTime)}` : `${latenessOf(shown) ? "was due" : "due"} ${timeText(dueTime)}`}`;
}

interface SheetProps {
  shown: GetAssignmentResponse;
  answersTo: Work["answersTo"];
  note: string;
}

export function WorkSheet({ shown, answersTo, note }: SheetProps): JSX.Element | null {
  const work: Work = {
    summary: summaryOf(shown),
    terms: termsOf(shown).join(" "),
    note,
    standingIn: (part) => {
      const { points = 0, attemptsLeft: left } = standingIn(shown, part) ?? {};
      return `${shown.standing?.withheld ? "" : `${pointsText(points)} of `}${counted(part.points, "point")}${left === undefined ? "" : ` · ${counted(left, "attempt")} left`}`;
    },
    answersTo,
  };
  return shown.problem ? <Sheet sheet={shown.problem} untitled={shown.assignment?.id ?? ""} opensSolutions={shown.closed} work={work} /> : null;
}

// Why no answer can be sent, or nothing if one can. The staff's answers are trials, and are always taken.
function obstacleTo(part: ProblemPart, shown: GetAssignmentResponse, { isArchived, isStaff }: Rights): string {
  if (isArchived) return "This course is archived, so it takes no more answers.";
  if (isStaff) return "";
  if (shown.closed) return `This assignment closed on ${timeText(shown.standing?.closeTime ?? shown.standing?.dueTime)}. Your instructor can give you more time.`;
  return standingIn(shown, part)?.attemptsLeft === 0 ? "You have used all your attempts at this part." : "";
}

function lateWarning(part: ProblemPart, shown: GetAssignmentResponse): string {
  const { penalty = 0 } = latenessOf(shown) ?? {};
  return penalty > 0 ? `An answer now is late: it loses ${percentText(penalty)}, and earns at most ${pointsText((1 - penalty) * part.points)} of ${counted(part.points, "point")}.` : "";
}

function HandMark({ standing: { mark, maxPoints, flagged } }: { standing: PartStanding }): JSX.Element {
  return (
    <>
      {mark && (mark.points !== undefined || mark.comment) && (
        <div class="feedback marked">
          <b>{mark.points === undefined ? "A comment" : `Marked by hand: ${pointsText(mark.points)} of ${counted(maxPoints, "point")}`}</b>{" "}
          <small>{[mark.markerName, timeText(mark.markTime)].filter(Boolean).join(", ")}</small>
          {mark.comment && <p class="prose">{mark.comment}</p>}
          {mark.points !== undefined && <p class="hint">This counts in place of your attempts' points.</p>}
        </div>
      )}
      {flagged && <p class="feedback marked">⚑ You have flagged an answer. It is waiting for a person to look at it.</p>}
    </>
  );
}

export function ProblemPage({ assignmentId }: { assignmentId: string }): JSX.Element {
  const rights = useRights();
  const { work, trouble } = useStudentWork(assignmentId);
  if (trouble?.code === Code.NotFound) return <Notice trouble={{ ...trouble, text: `${trouble.text} If it has yet to be released, it will appear here when it is.`, mayPass: false }} />;
  if (!work) return <Notice trouble={trouble} />;
  const { shown } = work;
  const answersTo: Work["answersTo"] = (part, { coordinates }): ComponentChildren => {
    const attempts = work.attempts.filter((attempt) => attempt.part === part.name);
    const standing = standingIn(shown, part);
    return (
      <>
        <AnswerForm
          assignmentId={assignmentId}
          version={shown.assignment?.version ?? 0}
          part={part}
          coordinates={coordinates}
          attempts={attempts}
          obstacle={obstacleTo(part, shown, rights)}
          warning={rights.isStaff ? "" : lateWarning(part, shown)}
        />
        {standing && <HandMark standing={standing} />}
        <AttemptList attempts={attempts} mayFlag={!rights.isStaff && !rights.isArchived} />
      </>
    );
  };
  return (
    <>
      <Notice trouble={trouble} />
      <Faults faults={rights.mayTeach ? shown.faults : []} />
      <WorkSheet shown={shown} answersTo={answersTo} note="Your best attempt at each part counts. An answer that cannot be read costs no attempt." />
    </>
  );
}
