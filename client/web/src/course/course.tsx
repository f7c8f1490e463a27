// The course's assignments, and the way to each one's pages.

import type { JSX } from "preact";
import type { Assignment } from "atwood/v1/course_pb";
import { change, setup } from "../state/setup";
import { useFetched } from "../state/task";
import { lazy } from "../views/lazy";
import { Notice } from "../views/notice";
import { allPages, changes, courses } from "./calls";
import { ProblemPage } from "./problem";
import { GradebookButton, ScoresPage } from "./scores";
import { Unsent } from "./unsent";
import { counted, timeText } from "./wording";

// A student does without the editor's code.
const NewAssignment = lazy(async () => (await import("./write")).NewAssignment);
const EditAssignment = lazy(async () => (await import("./write")).EditAssignment);
const BankPage = lazy(async () => (await import("./write")).BankPage);

const tabs = [["", "As a student sees it"], ["scores", "Scores and mistakes"], ["write", "Edit"]] as const;

function List({ assignments, mayTeach }: { assignments: Assignment[]; mayTeach: boolean }): JSX.Element {
  return (
    <section class="card" aria-label="Assignments">
      <div class="row">
        <h2>Assignments</h2>
        {mayTeach && <button class="primary" onClick={() => change({ tab: "write" })}>New assignment</button>}
        {mayTeach && <button onClick={() => change({ tab: "bank" })}>From the bank</button>}
        {mayTeach && <GradebookButton assignmentId="" />}
      </div>
      {assignments.length === 0 && <p>None has been published yet.</p>}
      {assignments.map(({ id, title, maxPoints, dueTime, extendedDueTime }) => (
        <p key={id} class="row">
          <button class="title" onClick={() => change({ assignment: id, tab: "" })}>{title || id}</button>
          <small>{id} · {counted(maxPoints, "point")}{dueTime && ` · due ${timeText(extendedDueTime ?? dueTime)}`}</small>
        </p>
      ))}
    </section>
  );
}

function Pages(): JSX.Element {
  const { result, trouble } = useFetched(() => {
    const asOf = changes.value;
    return async (ask) => ({ asOf, pages: await allPages(ask, (pageToken, call) => courses.listAssignments({ pageToken }, call)) });
  });
  if (!result.value) return <Notice trouble={trouble.value} />;
  const { assignment: id, tab } = setup.value;
  const assignments = result.value.pages.flatMap((page) => page.assignments);
  const mayTeach = result.value.pages[0]?.mayTeach ?? false;
  const assignment = assignments.find((each) => each.id === id);
  const page = (): JSX.Element | null => {
    if (!mayTeach) return id ? <ProblemPage key={id} assignmentId={id} /> : <List assignments={assignments} mayTeach={false} />;
    if (assignment) return tab === "write" ? <EditAssignment key={id} /> : tab === "scores" ? <ScoresPage key={id} assignment={assignment} /> : <ProblemPage key={id} assignmentId={id} />;
    if (tab === "bank") return <BankPage />;
    if (!id) return tab === "write" ? <NewAssignment assignments={assignments} /> : <List assignments={assignments} mayTeach />;
    if (result.value?.asOf !== changes.value) return null;
    // As after a course has been copied with its links.
    return (
      <>
        <p class="notice">This course has no assignment <code>{id}</code> yet. Publish one with that id, and its link will work.</p>
        <NewAssignment assignments={assignments} />
      </>
    );
  };
  return (
    <>
      <Notice trouble={trouble.value} />
      {(id || tab) && (
        <div class="row tabs">
          <button onClick={() => change({ assignment: "", tab: "" })}>All assignments</button>
          {mayTeach && assignment && tabs.map(([name, label]) => (
            <button key={name} aria-pressed={tab === name} onClick={() => change({ tab: name })}>{label}</button>
          ))}
        </div>
      )}
      {mayTeach && <Unsent />}
      {page()}
    </>
  );
}

export function CourseView(): JSX.Element {
  return (
    <main class="course">
      <Pages />
    </main>
  );
}
