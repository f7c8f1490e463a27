// A student's earlier attempts.

import type { JSX } from "preact";
import type { Attempt } from "atwood/v1/course_pb";
import { save } from "../download";
import { Notice } from "../views/notice";
import { courses, longCall, useAction } from "./calls";
import { counted, Feedback, ReadAs, timeText } from "./wording";

// A stored file has no name, and a spreadsheet opens a workbook only by its extension.
function extensionOf(content: string | Uint8Array): string {
  if (typeof content === "string" || content[0] !== 0x50 || content[1] !== 0x4b || content[2] !== 3) return "txt";
  // The list of contents is at the end. Each name in it follows a header of 46 bytes.
  return /PK.{44}xl\/workbook\./s.test(new TextDecoder("latin1").decode(content.subarray(-65_536))) ? "xlsx" : "zip";
}

export function AttemptList({ attempts }: { attempts: Attempt[] }): JSX.Element | null {
  const action = useAction();
  const saveAnswer = ({ id, part }: Attempt): void =>
    action.run(async (ask) => {
      const { answer } = await ask((call) => courses.getSubmittedAnswer({ attemptId: id }, call), longCall);
      const content = answer?.content.value ?? "";
      save(`${part}-${id}.${extensionOf(content)}`, content, "application/octet-stream");
    });
  if (attempts.length === 0) return null;
  return (
    <details>
      <summary>{counted(attempts.length, "attempt")} so far</summary>
      {attempts.map((attempt) => (
        <div key={attempt.id} class="attempt">
          <p class="row">
            <small>{timeText(attempt.submitTime)}</small>
            <button class="quiet" onClick={() => saveAnswer(attempt)}>Save the answer</button>
          </p>
          {attempt.text && <pre>{attempt.text}</pre>}
          <ReadAs reading={attempt.grade?.reading} />
          <Feedback grade={attempt.grade} />
        </div>
      ))}
      <Notice trouble={action.trouble.value} />
    </details>
  );
}
