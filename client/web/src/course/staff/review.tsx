// One student's work, where the staff read it, mark it by hand and give an extension.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Assignment, PartStanding, Standing } from "atwood/v1/course_pb";
import type { Mark } from "atwood/v1/terms_pb";
import { useDraft } from "../../state/drafts";
import { change } from "../../state/setup";
import { Notice } from "../../views/notice";
import { AttemptList } from "../attempts";
import { allPages, changes, courses, useAction } from "../calls";
import { Choices } from "../choice";
import { useLive } from "../live";
import { standingIn, useStudentWork, WorkSheet } from "../problem";
import { useRights } from "../rights";
import type { Work } from "../sheet";
import { fieldOfTime, TimeField, timeOfField } from "../time_field";
import { counted, pointsText, timeText } from "../wording";
import { nameOf } from "./student_table";

interface Whose {
  assignmentId: string;
  student: string;
}

function Extension({ assignment, standing }: { assignment: Assignment; standing: Standing }): JSX.Element {
  // Only what has been typed is held, so that the rest follows a colleague's change.
  const typed = useSignal<{ due?: string; extra?: string }>({});
  const report = useSignal("");
  const action = useAction();
  const given = standing.dueTime?.seconds === assignment.dueTime?.seconds ? undefined : standing.dueTime;
  const { due = fieldOfTime(given), extra = String(standing.extraAttempts) } = typed.value;
  const extend = (event: Event): void => {
    event.preventDefault();
    const dueTime = due === fieldOfTime(given) ? given : timeOfField(due, "last second");
    report.value = "";
    action.run(async (ask) => {
      const request = { assignmentId: assignment.id, student: standing.student, dueTime, extraAttempts: Number(extra) };
      const { dueTime: inForce, extraAttempts = 0 } = (await ask((call) => courses.setExtension(request, call))).standing ?? {};
      report.value = `Saved: ${inForce ? `due ${timeText(inForce)}` : "no due time"}, with ${counted(extraAttempts, "extra attempt")}.`;
      typed.value = {};
      changes.value++;
    });
  };
  return (
    <form class="row" aria-label="Extension" onSubmit={extend}>
      <TimeField label="Due later, at" value={due} onInput={(time) => (typed.value = { ...typed.peek(), due: time })} />
      <label class="field">Extra attempts <input type="number" min={0} max={1000} value={extra} onInput={(event) => (typed.value = { ...typed.peek(), extra: event.currentTarget.value })} /></label>
      <button disabled={action.busy.value}>Give the extension</button>
      <small aria-live="polite">{report.value}</small>
      <Notice trouble={action.trouble.value} />
    </form>
  );
}

function MarkForm({ whose, standing: { part, mark, maxPoints } }: { whose: Whose; standing: PartStanding }): JSX.Element {
  const [draft, setDraft] = useDraft<{ points?: string; comment?: string }>(`mark ${JSON.stringify([whose.assignmentId, whose.student, part])}`);
  const { points = String(mark?.points ?? ""), comment = mark?.comment ?? "" } = draft.value ?? {};
  const action = useAction();
  const save = (event: Event): void => {
    event.preventDefault();
    action.run(async (ask) => {
      await ask((call) => courses.setMark({ ...whose, part, comment, ...(points !== "" && { points: Number(points) }) }, call));
      setDraft(undefined);
      changes.value++;
    });
  };
  return (
    <form class="marking" aria-label={`Mark for ${part}`} onSubmit={save}>
      <textarea aria-label={`Comment on ${part}`} rows={2} placeholder="A comment for the student" value={comment} readOnly={action.busy.value} onInput={(event) => setDraft({ ...draft.peek(), comment: event.currentTarget.value })} />
      <p class="row">
        <label class="field">
          Points
          <input type="number" aria-label={`Points for ${part}`} min={0} max={maxPoints} step="any" value={points} readOnly={action.busy.value} onInput={(event) => setDraft({ ...draft.peek(), points: event.currentTarget.value })} />
        </label>
        <button disabled={action.busy.value}>Save the mark</button>
        <small>With no points, the best attempt counts.</small>
      </p>
      <Notice trouble={action.trouble.value} />
    </form>
  );
}

// The newest is in force.
function MarkRecord({ marks }: { marks: Mark[] }): JSX.Element {
  return (
    <>
      {marks.map(({ points, comment, marker, markerName, markTime }, i) => (
        <div key={i} class="feedback marked">
          <b>{markerName || marker} {points === undefined ? "let the attempts count" : `gave ${pointsText(points)}`}</b>{" "}
          <small>{timeText(markTime)}{i < marks.length - 1 && ", since replaced"}</small>
          {comment && <p class="prose">{comment}</p>}
        </div>
      ))}
    </>
  );
}

export function ReviewPage(whose: Whose): JSX.Element {
  const { assignmentId, student } = whose;
  const { mayMark, mayTeach } = useRights();
  const { work, trouble } = useStudentWork(assignmentId, student);
  const record = useLive(
    () => async (ask) => ({
      marks: (await allPages(ask, (pageToken, call) => courses.listMarks({ assignmentId, student, pageToken }, call))).flatMap((page) => page.marks),
      flags: (await allPages(ask, (pageToken, call) => courses.listFlags({ assignmentId, pageToken }, call))).flatMap((page) => page.flags).filter((flag) => flag.student === student),
    }),
    () => ({ seconds: 25 }),
  );
  if (!work) return <Notice trouble={trouble} />;
  const { shown, attempts } = work;
  const { marks = [], flags = [] } = record.result.value ?? {};
  const answersTo: Work["answersTo"] = (part) => {
    const inPart = <T extends { part: string }>(all: T[]): T[] => all.filter((each) => each.part === part.name);
    const standing = standingIn(shown, part);
    return (
      <>
        <Choices part={part} />
        <AttemptList attempts={inPart(attempts)} isOpen flag={inPart(flags)[0]} />
        <MarkRecord marks={inPart(marks)} />
        {mayMark && standing && <MarkForm whose={{ assignmentId, student }} standing={standing} />}
      </>
    );
  };
  return (
    <>
      <Notice trouble={trouble ?? record.trouble.value} />
      <section class="card" aria-label="Student">
        <div class="row">
          <h2>{nameOf({ student, name: shown.standing?.name ?? "" })} {attempts.length === 0 && <small>has not begun</small>}</h2>
          <button onClick={() => change({ student: "", tab: "scores" })}>Back to the class</button>
        </div>
        {mayTeach && shown.assignment && shown.standing && <Extension assignment={shown.assignment} standing={shown.standing} />}
      </section>
      <WorkSheet shown={shown} answersTo={answersTo} note="These are the student's own values." />
    </>
  );
}
