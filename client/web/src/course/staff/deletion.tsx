// Deleting an assignment, and undoing that.

import { Code, ConnectError } from "@connectrpc/connect";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Assignment } from "atwood/v1/course_pb";
import { useFetched } from "../../state/task";
import { Notice } from "../../views/notice";
import { allPages, changes, courses, useAction } from "../calls";
import { timeText } from "../wording";

interface Props {
  assignment: Assignment;
  onCancel: () => void;
  onDeleted: () => void;
}

// It asks a second time if the server finds students' work.
export function ConfirmDeletion({ assignment: { id, title }, onCancel, onDeleted }: Props): JSX.Element {
  const hasWork = useSignal(false);
  const action = useAction();
  const remove = (force: boolean): void =>
    action.run(async (ask) => {
      try {
        await ask((call) => courses.deleteAssignment({ assignmentId: id, force }, call));
        onDeleted();
      } catch (failure) {
        if (force || ConnectError.from(failure).code !== Code.FailedPrecondition) throw failure;
        hasWork.value = true;
      } finally {
        changes.value++;
      }
    });
  return (
    <section class="notice" role="alert" aria-label="Deletion">
      {hasWork.value ? (
        <p>Students have worked on “{title || id}”. Their answers and scores would leave the gradebook too, until you restore it.</p>
      ) : (
        <p>Delete “{title || id}”? Students will no longer see it. You can restore it later.</p>
      )}
      {/* The second question's button is in another place, so that a double click cannot answer both. */}
      {!hasWork.value && <button disabled={action.busy.value} onClick={() => remove(false)}>Delete it</button>}
      <button disabled={action.busy.value} onClick={onCancel}>Keep it</button>
      {hasWork.value && <button disabled={action.busy.value} onClick={() => remove(true)}>Delete it with their work</button>}
      <Notice trouble={action.trouble.value} />
    </section>
  );
}

// The one that is `singledOut` gets a notice of its own, if it is among them.
export function DeletedAssignments({ singledOut }: { singledOut: string }): JSX.Element {
  const { result, trouble } = useFetched(() => {
    void changes.value;
    return (ask) => allPages(ask, (pageToken, call) => courses.listAssignments({ deleted: true, pageToken }, call));
  });
  const action = useAction();
  const restore = (assignmentId: string): void =>
    action.run(async (ask) => {
      await ask((call) => courses.restoreAssignment({ assignmentId }, call));
      changes.value++;
    });
  const deleted = (result.value ?? []).flatMap((page) => page.assignments).filter(({ deleteTime }) => deleteTime);
  const last = deleted.find(({ id }) => id === singledOut);
  return (
    <>
      {last && (
        <div class="notice" role="status">
          <p>“{last.title || last.id}” has been deleted.</p>
          <button disabled={action.busy.value} onClick={() => restore(last.id)}>Undo</button>
        </div>
      )}
      {deleted.length > 0 && (
        <details>
          <summary>Deleted assignments ({deleted.length})</summary>
          {deleted.map(({ id, title, deleteTime }) => (
            <p key={id} class="row entry">
              {title || id} <small>{id} · deleted {timeText(deleteTime)}</small>
              <button class="quiet" aria-label={`Restore ${id}`} disabled={action.busy.value} onClick={() => restore(id)}>Restore</button>
            </p>
          ))}
        </details>
      )}
      <Notice trouble={action.trouble.value ?? trouble.value} />
    </>
  );
}
