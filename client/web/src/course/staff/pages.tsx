// The pages of instructors and assistants, and the way between them.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Assignment } from "atwood/v1/course_pb";
import { change, setup } from "../../state/setup";
import { lazy } from "../../views/lazy";
import { AssignmentList, BackToList } from "../list";
import { ProblemPage } from "../problem";
import { useRights } from "../rights";
import { ClassList } from "./class_list";
import { CopyCourse } from "./copy";
import { ConfirmDeletion, DeletedAssignments } from "./deletion";
import { Flags } from "./flags";
import { GradebookButtons } from "./gradebook";
import { ReviewPage } from "./review";
import { ScoresPage } from "./scores";
import { Unsent } from "./unsent";

const NewAssignment = lazy(async () => (await import("../write")).NewAssignment);
const EditAssignment = lazy(async () => (await import("../write")).EditAssignment);
const BankPage = lazy(async () => (await import("../write")).BankPage);

function Home({ assignments, justDeleted }: { assignments: Assignment[]; justDeleted: string }): JSX.Element {
  const { mayTeach } = useRights();
  return (
    <>
      <AssignmentList assignments={assignments}>
        {mayTeach && <button class="primary" onClick={() => change({ tab: "write" })}>New assignment</button>}
        {mayTeach && <button onClick={() => change({ tab: "bank" })}>From the bank</button>}
        {mayTeach && <button onClick={() => change({ tab: "copy" })}>From another course</button>}
      </AssignmentList>
      {mayTeach && <DeletedAssignments singledOut={justDeleted} />}
      <section class="card row" aria-label="Class">
        <h2>The class</h2>
        <button onClick={() => change({ tab: "class" })}>Class list</button>
        <GradebookButtons assignmentId="" />
      </section>
      <Flags assignmentId="" />
    </>
  );
}

// As after a course has been copied with its links.
function Missing({ id, assignments }: { id: string; assignments: Assignment[] }): JSX.Element {
  if (!useRights().mayTeach) return <p class="notice">This course has no assignment <code>{id}</code>.</p>;
  return (
    <>
      <div class="notice">
        <p>This course has no assignment <code>{id}</code> yet. Publish one with that id, or copy it, and its link will work.</p>
        <button onClick={() => change({ tab: "copy" })}>From another course</button>
      </div>
      <DeletedAssignments singledOut={id} />
      <NewAssignment assignments={assignments} />
    </>
  );
}

interface Props {
  assignments: Assignment[];
  isCurrent: boolean; // False while the list may lack what has just been published.
}

export function StaffPages({ assignments, isCurrent }: Props): JSX.Element {
  const { mayTeach } = useRights();
  const [toDelete, justDeleted] = [useSignal(""), useSignal("")];
  const { assignment: id, tab, student } = setup.value;
  const assignment = assignments.find((each) => each.id === id);
  const tabs = [["", "As a student sees it"], ["scores", "Scores and mistakes"], ...(mayTeach ? [["write", "Edit"]] : [])];
  const page = (): JSX.Element | null => {
    if (tab === "class") return <ClassList />;
    if (mayTeach && tab === "copy") return <CopyCourse />;
    if (assignment && student) return <ReviewPage key={`${id} ${student}`} assignmentId={id} student={student} />;
    if (assignment && mayTeach && tab === "write") return <EditAssignment key={id} />;
    if (assignment) return tab === "scores" ? <ScoresPage key={id} assignmentId={id} /> : <ProblemPage key={id} assignmentId={id} />;
    if (mayTeach && tab === "bank") return <BankPage />;
    if (id) return isCurrent ? <Missing id={id} assignments={assignments} /> : null;
    if (student) return <AssignmentList assignments={assignments} title={`The work of ${student}`} />;
    return mayTeach && tab === "write" ? <NewAssignment assignments={assignments} /> : <Home assignments={assignments} justDeleted={justDeleted.value} />;
  };
  const afterDeletion = (): void => {
    [toDelete.value, justDeleted.value] = ["", id];
    change({ assignment: "", tab: "", student: "" });
  };
  return (
    <>
      {(id || tab || student) && (
        <div class="row tabs">
          <BackToList />
          {assignment && tabs.map(([name = "", label]) => (
            <button key={name} aria-pressed={!student && tab === name} onClick={() => change({ tab: name, student: "" })}>{label}</button>
          ))}
          {assignment && mayTeach && !student && <button class="apart" onClick={() => (toDelete.value = id)}>Delete…</button>}
        </div>
      )}
      {assignment && mayTeach && toDelete.value === id && <ConfirmDeletion key={id} assignment={assignment} onCancel={() => (toDelete.value = "")} onDeleted={afterDeletion} />}
      {mayTeach && <Unsent />}
      {page()}
    </>
  );
}
