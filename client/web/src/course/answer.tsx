// Where one part is answered: a formula or a number with its preview, a choice or a file; and then the grade.

import type { MessageInitShape } from "@bufbuild/protobuf";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { Attempt, SubmitAnswerResponse } from "atwood/v1/course_pb";
import { type AnswerSchema, PartKind, type ProblemPart, Verdict } from "atwood/v1/grading_pb";
import { reconnecting } from "../server/calls";
import { useDraft } from "../state/drafts";
import { useFetched } from "../state/task";
import { bytesOf, largestFileText, uploadFor } from "../state/uploads";
import { Discard } from "../views/discard";
import { lazy } from "../views/lazy";
import { Notice } from "../views/notice";
import { changes, courses, longCall, useAction } from "./calls";
import { Choices } from "./choice";
import { type ColumnChoice, ColumnChooser } from "./columns";
import { Outcome, ReadAs } from "./wording";

type Answer = MessageInitShape<typeof AnswerSchema>;

const typingPause = 250;

// MathLive is large, so only a student who asks for it gets it.
const MathsField = lazy(async () => (await import("./keyboard")).MathsField);

const kindsWithoutFormulas = [PartKind.NUMBER, PartKind.TRAJECTORY, PartKind.FIT, PartKind.CHOICE];

const writesDecimalComma = (0.5).toLocaleString(navigator.language).includes(",");

function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

interface Upload {
  bytes: Uint8Array;
  label: string;
  columns: ColumnChoice[];
}

interface FileProps {
  label: string;
  chosen: string;
  disabled: boolean;
  onRead: (upload: Upload | undefined) => void;
}

function FileField({ label, chosen, disabled, onRead }: FileProps): JSX.Element {
  const action = useAction();
  const read = (input: HTMLInputElement): void =>
    action.run(async () => {
      const [file] = input.files ?? [];
      if (!file) return;
      onRead(undefined);
      try {
        onRead({ bytes: await bytesOf(file), label: `${file.name}, as it was at ${new Date().toLocaleTimeString(undefined, { timeZoneName: "short" })}`, columns: [] });
      } finally {
        input.value = ""; // So that the same file can be chosen again.
      }
    });
  return (
    <>
      <p class="row">
        <input type="file" class="nameless" aria-label={label} disabled={disabled} onChange={(event) => read(event.currentTarget)} />
        {chosen || (largestFileText.value && <small>Up to {largestFileText.value}</small>)}
      </p>
      <Notice trouble={action.trouble.value} />
    </>
  );
}

interface Props {
  assignmentId: string;
  version: number;
  part: ProblemPart;
  coordinates: string[]; // What a table is likely to measure, if the part names no columns.
  attempts: Attempt[]; // As they are graded now.
  obstacle: string; // Why no answer can be sent, if none can.
  warning: string; // What to know before sending one.
}

// A kept attempt may since have been regraded, or its result released. One that was not kept holds for its version alone.
function currentAttempt({ attempt, kept }: SubmitAnswerResponse, attempts: Attempt[], version: number): Attempt | undefined {
  if (!attempt) return undefined;
  if (!kept) return attempt.version > 0 && attempt.version < version ? undefined : attempt;
  return attempts.find((each) => each.id === attempt.id && each.version >= attempt.version) ?? attempt;
}

export function AnswerForm({ assignmentId, version, part, coordinates, attempts, obstacle, warning }: Props): JSX.Element {
  const draftName = `answer to ${assignmentId} ${part.name}`;
  // What is typed and what is entered with the maths keyboard are two drafts. The one in view is the answer.
  const typed = useDraft<string>(draftName);
  const entered = useDraft<string>(`formula ${draftName}`);
  const [usesKeyboard, setUsesKeyboard] = useDraft<boolean>(`keyboard for ${draftName}`);
  const remarkId = useId();
  const hasSwitched = useSignal(false);
  const draft = (): typeof typed => (usesKeyboard.value ? entered : typed);
  const [file, setFile] = useMemo(() => uploadFor<Upload>(draftName), [draftName]);
  const outcome = useSignal<SubmitAnswerResponse | undefined>(undefined);
  const where = { assignmentId, part: part.name };
  const isFit = part.kind === PartKind.FIT;
  const isTable = isFit || part.kind === PartKind.TRAJECTORY;
  const isChoice = part.kind === PartKind.CHOICE;

  const given = (): Answer | undefined => {
    const text = draft()[0].value;
    const values = isFit ? { fittedValues: text ?? "", decimalComma: writesDecimalComma } : {};
    if (isTable) return file.value && { content: { case: "file", value: file.value.bytes }, columns: file.value.columns, ...values };
    return text?.trim() ? { content: { case: "text", value: text }, decimalComma: writesDecimalComma && part.kind === PartKind.NUMBER } : undefined;
  };
  const preview = useFetched(() => {
    const answer = given();
    if (!answer || isChoice) return undefined;
    return async (ask) => {
      await new Promise((resolve) => setTimeout(resolve, typingPause));
      return (await ask((call) => courses.previewSubmission({ ...where, answer }, call), longCall)).reading;
    };
  });
  const action = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    // The server knows an answer that it has had before, whatever its id, and charges no attempt for it.
    const submission = { ...where, answer: given(), requestId: newId(), version };
    action.run(async (ask) => {
      try {
        outcome.value = await ask((call) => courses.submitAnswer(submission, call), file.peek() && longCall);
      } finally {
        changes.value++; // A refusal, too, may mean that the page is out of date.
      }
    });
  };
  const [text, setText] = draft();
  const revise = (written: string | undefined, upload?: Upload): void => {
    setText(written);
    setFile(upload);
    outcome.value = undefined;
  };
  const discard = (): (() => void) => {
    const [written, upload] = [text.peek(), file.peek()];
    revise(undefined);
    return () => revise(written, upload);
  };
  const switchEntry = (): void => {
    hasSwitched.value = true;
    outcome.value = undefined;
    setUsesKeyboard(!usesKeyboard.peek());
  };

  const [upload, reading] = [file.value, preview.result.value];
  const attempt = outcome.value && currentAttempt(outcome.value, attempts, version);
  const isTrial = outcome.value?.kept === false && attempt !== undefined && attempt.grade?.verdict !== Verdict.INVALID;
  return (
    <form onSubmit={submit}>
      {isTable && <FileField label={`File for ${part.name}`} chosen={upload?.label ?? ""} disabled={action.busy.value} onRead={(read) => revise(text.peek(), read)} />}
      {isTable && !isFit ? null : isChoice ? (
        <Choices part={part} answer={text.value} onChoose={action.busy.value ? undefined : revise} />
      ) : usesKeyboard.value ? (
        <MathsField part={part} latex={text.value ?? ""} readOnly={action.busy.value} takesFocus={hasSwitched.value} onType={revise} />
      ) : (
        <textarea
          aria-label={`Answer to ${part.name}`}
          rows={isFit || part.kind === PartKind.EQUATIONS ? 3 : part.kind === PartKind.NUMBER ? 1 : 2}
          placeholder={isFit ? part.names.map((name) => `${name} = … +- …`).join("\n") : undefined}
          value={text.value ?? ""}
          readOnly={action.busy.value}
          spellcheck={false}
          autocapitalize="off"
          onInput={(event) => revise(event.currentTarget.value, upload)}
        />
      )}
      <ReadAs reading={reading} isLive />
      {upload && reading && (
        <ColumnChooser
          names={["t", ...(part.columns.length > 0 ? part.columns : coordinates)]}
          headings={reading.headings}
          choices={upload.columns}
          isNeeded={reading.fault !== undefined}
          disabled={action.busy.value}
          onChange={(columns) => revise(text.peek(), { ...upload, columns })}
        />
      )}
      <Notice trouble={action.trouble.value ?? preview.trouble.value} />
      <p class="row">
        <button class="primary" aria-describedby={remarkId} disabled={obstacle !== "" || action.busy.value || !given() || (isFit && !text.value?.trim())}>
          {action.busy.value ? "Sending…" : "Submit"}
        </button>
        {(usesKeyboard.value || !kindsWithoutFormulas.includes(part.kind)) && (
          <button type="button" class="quiet" disabled={action.busy.value} onClick={switchEntry}>{usesKeyboard.value ? "Type instead" : "Maths keyboard"}</button>
        )}
        <Discard key={usesKeyboard.value} hasDraft={given() !== undefined || !!text.value?.trim()} disabled={action.busy.value} onDiscard={discard} />
        {action.busy.value && reconnecting.value > 0 && "Your answer has not been accepted yet. Keep this page open, and it will be sent again."}
        {outcome.value?.repeated && <small>You have submitted this already, so no attempt was used.</small>}
        {isTrial && <small>The staff's answers are graded, but not kept.</small>}
      </p>
      {(obstacle || warning) && <p id={remarkId} class={obstacle ? "hint" : "caution"}>{obstacle || warning}</p>}
      <div aria-live="polite">
        {attempt && <Outcome attempt={attempt} />}
      </div>
    </form>
  );
}
