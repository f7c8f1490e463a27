// The course's assignments, and the way to each one's pages.

import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import type { Assignment } from "atwood/v1/course_pb";
import { serverNow } from "../server/clients";
import { select } from "../state/setup";
import { lazy } from "../views/lazy";
import { Notice } from "../views/notice";
import { allPages, changes, courses } from "./calls";
import { AssignmentList, BackToList } from "./list";
import { type Pace, useLive } from "./live";
import { ProblemPage } from "./problem";
import { CourseRights, rightsIn } from "./rights";

// A student does without the staff's code.
const StaffPages = lazy(async () => (await import("./staff/pages")).StaffPages);

const chosenId = select(({ assignment }) => assignment);

// Students are not told when an assignment will open. So a page that may be waiting for one asks often,
// and just after each whole minute, which is when most do.
function paceOf(assignments: Assignment[]): Pace {
  const moments = assignments.map(({ openTime }) => openTime);
  if (assignments.some(({ id }) => id === chosenId.value)) return { seconds: 60, moments };
  return { seconds: 8, moments: [...moments, timestampFromMs(60_000 * Math.ceil(serverNow() / 60_000) + 1000)] };
}

function StudentPages({ assignments }: { assignments: Assignment[] }): JSX.Element {
  const id = chosenId.value;
  if (!id) return <AssignmentList assignments={assignments} />;
  return (
    <>
      <div class="row tabs"><BackToList /></div>
      {/* It is fetched anew as soon as it is released, or withdrawn. */}
      <ProblemPage key={`${id} ${assignments.some((each) => each.id === id)}`} assignmentId={id} />
    </>
  );
}

function Pages(): JSX.Element {
  const { result, trouble } = useLive(
    () => {
      const asOf = changes.value;
      return async (ask) => {
        const pages = await allPages(ask, (pageToken, call) => courses.listAssignments({ pageToken }, call));
        return { asOf, rights: rightsIn(pages[0]), assignments: pages.flatMap((page) => page.assignments) };
      };
    },
    (listed) => paceOf(listed?.assignments ?? []),
  );
  if (!result.value) return <Notice trouble={trouble.value} />;
  const { asOf, rights, assignments } = result.value;
  return (
    <CourseRights.Provider value={rights}>
      <Notice trouble={trouble.value} />
      {rights.isArchived && <p class="caution" role="note">This course is archived. It can be read, but not changed.</p>}
      {rights.isStaff ? <StaffPages assignments={assignments} isCurrent={asOf === changes.value} /> : <StudentPages assignments={assignments} />}
    </CourseRights.Provider>
  );
}

export function CourseView(): JSX.Element {
  return (
    <main class="course">
      <Pages />
    </main>
  );
}
