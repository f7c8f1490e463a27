// An assignment as one student sees it, with that student's own numbers and work.

import type { JSX } from "preact";
import type { Attempt, GetAssignmentResponse, PartStanding } from "atwood/v1/course_pb";
import type { ProblemPart } from "atwood/v1/grading_pb";
import { useFetched } from "../state/task";
import { Notice } from "../views/notice";
import { AnswerForm } from "./answer";
import { AttemptList } from "./attempts";
import { allPages, changes, courses } from "./calls";
import { Choices } from "./choice";
import { Faults } from "./findings";
import { Sheet, type Work } from "./sheet";
import { counted, pointsText, timeText } from "./wording";

function workIn({ assignment, standing, closed, text }: GetAssignmentResponse, attempts: Attempt[], mayAnswer: boolean): Work {
  const isInstructor = text !== "";
  const due = standing?.dueTime ? ` · ${closed ? "closed since" : "due"} ${timeText(standing.dueTime)}` : "";
  const standingOf = ({ name }: ProblemPart): PartStanding | undefined => standing?.parts.find(({ part }) => part === name);
  return {
    summary: `${pointsText(standing?.points ?? 0)} of ${counted(assignment?.maxPoints ?? 0, "point")} in all${due}`,
    note: "Your best attempt at each part counts. An answer that cannot be read costs no attempt.",
    standingIn: (part) => {
      const { points = 0, attemptsLeft: left } = standingOf(part) ?? {};
      return `${pointsText(points)} of ${counted(part.points, "point")}${left === undefined ? "" : ` · ${counted(left, "attempt")} left`}`;
    },
    answersTo: (part, { coordinates }) => (
      <>
        {mayAnswer ? (
          <AnswerForm assignmentId={assignment?.id ?? ""} version={assignment?.version ?? 0} part={part} coordinates={coordinates} isOpen={isInstructor || (!closed && standingOf(part)?.attemptsLeft !== 0)} />
        ) : (
          <Choices part={part} />
        )}
        <AttemptList attempts={attempts.filter((attempt) => attempt.part === part.name)} />
      </>
    ),
  };
}

// With a `student`, an instructor looks at that student's work.
export function ProblemPage({ assignmentId, student = "" }: { assignmentId: string; student?: string }): JSX.Element {
  const { result, trouble } = useFetched(() => {
    void changes.value;
    return async (ask) => ({
      shown: await ask((call) => courses.getAssignment({ assignmentId, student }, call)),
      attempts: (await allPages(ask, (pageToken, call) => courses.listAttempts({ assignmentId, student, pageToken }, call))).flatMap((page) => page.attempts),
    });
  });
  const { shown, attempts = [] } = result.value ?? {};
  return (
    <>
      <Notice trouble={trouble.value} />
      <Faults faults={shown?.faults ?? []} />
      {shown?.problem && <Sheet sheet={shown.problem} untitled={assignmentId} opensSolutions={shown.closed} work={workIn(shown, attempts, !student)} />}
    </>
  );
}
