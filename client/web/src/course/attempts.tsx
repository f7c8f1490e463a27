// A student's earlier attempts, and the way to ask that a person look at one.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Attempt } from "atwood/v1/course_pb";
import type { Flag } from "atwood/v1/terms_pb";
import { save } from "../download";
import { useDraft } from "../state/drafts";
import { scrollByKeys } from "../views/focus";
import { Notice } from "../views/notice";
import { changes, courses, longCall, useAction } from "./calls";
import { counted, Outcome, ReadAs, timeText } from "./wording";

// A stored file has no name, and a spreadsheet opens a workbook only by its extension.
function extensionOf(content: string | Uint8Array): string {
  if (typeof content === "string" || content[0] !== 0x50 || content[1] !== 0x4b || content[2] !== 3) return "txt";
  // The list of contents is at the end. Each name in it follows a header of 46 bytes.
  return /PK.{44}xl\/workbook\./s.test(new TextDecoder("latin1").decode(content.subarray(-65_536))) ? "xlsx" : "zip";
}

function FlagForm({ attemptId, onClose }: { attemptId: string; onClose: () => void }): JSX.Element {
  const [note, setNote] = useDraft<string>(`flag on ${attemptId}`);
  const action = useAction();
  const send = (event: Event): void => {
    event.preventDefault();
    action.run(async (ask) => {
      await ask((call) => courses.flagAnswer({ attemptId, note: note.peek() ?? "" }, call));
      setNote(undefined);
      onClose();
      changes.value++;
    });
  };
  return (
    <form class="marking" onSubmit={send}>
      <textarea aria-label="Why should a person look at it?" placeholder="Why should a person look at it?" rows={2} value={note.value ?? ""} onInput={(event) => setNote(event.currentTarget.value)} />
      <p class="row">
        <button disabled={action.busy.value}>Send the flag</button>
        <button type="button" class="quiet" onClick={onClose}>Cancel</button>
      </p>
      <Notice trouble={action.trouble.value} />
    </form>
  );
}

interface Props {
  attempts: Attempt[];
  isOpen?: boolean; // At first.
  mayFlag?: boolean;
  flag?: Flag | undefined; // It is shown with its attempt.
}

export function AttemptList({ attempts, isOpen = false, mayFlag = false, flag }: Props): JSX.Element | null {
  const flagging = useSignal("");
  const action = useAction();
  const saveAnswer = ({ id, part }: Attempt): void =>
    action.run(async (ask) => {
      const { answer } = await ask((call) => courses.getSubmittedAnswer({ attemptId: id }, call), longCall);
      const content = answer?.content.value ?? "";
      save(`${part}-${id}.${extensionOf(content)}`, content, "application/octet-stream");
    });
  if (attempts.length === 0) return null;
  return (
    <details open={isOpen}>
      <summary>{counted(attempts.length, "attempt")} so far</summary>
      {attempts.map((attempt) => (
        <div key={attempt.id} class="attempt">
          <p class="row">
            <small>{timeText(attempt.submitTime)}</small>
            <button class="quiet" onClick={() => saveAnswer(attempt)}>Save the answer</button>
            {mayFlag && <button class="quiet" onClick={() => (flagging.value = attempt.id)}>Flag for review</button>}
          </p>
          {attempt.text && <pre ref={scrollByKeys}>{attempt.text}</pre>}
          <ReadAs reading={attempt.grade?.reading} />
          <Outcome attempt={attempt} />
          {flag?.attemptId === attempt.id && (
            <div class="feedback verdict-2">
              <b>⚑ Flagged by the student</b> <small>{timeText(flag.flagTime)}</small>
              <p class="prose">{flag.note}</p>
            </div>
          )}
          {mayFlag && flagging.value === attempt.id && <FlagForm attemptId={attempt.id} onClose={() => (flagging.value = "")} />}
        </div>
      ))}
      <Notice trouble={action.trouble.value} />
    </details>
  );
}
