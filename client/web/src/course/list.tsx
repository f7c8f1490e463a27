// The list of a course's assignments.

import type { ComponentChildren, JSX } from "preact";
import type { Assignment } from "atwood/v1/course_pb";
import { change } from "../state/setup";
import { listingOf } from "./terms";

export function BackToList(): JSX.Element {
  return <button onClick={() => change({ assignment: "", tab: "", student: "" })}>All assignments</button>;
}

interface Props {
  assignments: Assignment[];
  title?: string;
  children?: ComponentChildren; // Beside the title.
}

export function AssignmentList({ assignments, title = "Assignments", children }: Props): JSX.Element {
  return (
    <section class="card" aria-label="Assignments">
      <div class="row">
        <h2>{title}</h2>
        {children}
      </div>
      {assignments.length === 0 && <p>None has been published yet.</p>}
      {assignments.map((assignment) => (
        <p key={assignment.id} class="row">
          <button class="title" onClick={() => change({ assignment: assignment.id, tab: "" })}>{assignment.title || assignment.id}</button>
          <small>{listingOf(assignment)}</small>
        </p>
      ))}
    </section>
  );
}
