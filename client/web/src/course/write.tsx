// Where an instructor writes, checks and publishes an assignment.

import type { Diagnostic as Mark } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { Code } from "@connectrpc/connect";
import { computed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Assignment, GetAssignmentResponse } from "atwood/v1/course_pb";
import { type CheckSummary, Severity } from "atwood/v1/grading_pb";
import { marksFor, YamlEditor } from "../editor/code";
import { FileButtons } from "../editor/files";
import { sentence } from "../server/trouble";
import { useDraft } from "../state/drafts";
import { change, setup } from "../state/setup";
import { useFetched } from "../state/task";
import { Discard } from "../views/discard";
import { Menu, type Options } from "../views/fields";
import { Notice, Prose } from "../views/notice";
import { Bank } from "./bank";
import { changes, courses, useAction } from "./calls";
import { FigureFiles, type Figures } from "./figures";
import { Faults, Findings, findingText } from "./findings";
import { Preview, useSlip } from "./preview";
import { type AssignmentDraft, check, figuresOf, fileName, publish, sourceOf } from "./publishing";
import { termFieldsOf, TermsFields } from "./staff/terms_fields";

function idFor(name: string): string {
  return name.replace(/[^\w-]+/g, "-").slice(0, 64);
}

function Sources({ onPick }: { onPick: (name: string, text: string) => void }): JSX.Element {
  const examples = useFetched(() => (ask) => ask((call) => courses.listExampleAssignments({}, call))).result.value?.examples ?? [];
  const options: Options = [["", "a ready assignment…"], ...examples.map(({ fileName: name }): Options[0] => [name, name])];
  const pick = (name: string): void => {
    const text = examples.find((each) => each.fileName === name)?.source.value;
    if (text) onPick(name, text);
  };
  return (
    <div class="row">
      <button type="button" onClick={() => change({ tab: "bank" })}>From the bank</button>
      <Menu label="Start from" options={options} value="" onPick={pick} />
    </div>
  );
}

interface ConflictProps {
  last: Assignment;
  lastText: string | undefined; // Unless the draft is of a new assignment.
  onReplace: () => void;
}

function Conflict({ last: { id, title, version }, lastText, onReplace }: ConflictProps): JSX.Element {
  return (
    <section class="notice conflict" role="alert" aria-label="Conflict">
      {lastText === undefined ? (
        <p>Not published: the course has an assignment <code>{id}</code> already{title && `, “${title}”`}. Choose another id, or replace its text. Its times and other terms then stay, unless you have changed them here.</p>
      ) : (
        <>
          <p>Not published: version {version} is newer than the one that you edited. Your text is kept above. Replace that version, or discard your draft to edit it.</p>
          <details><summary>The text of version {version}</summary><pre tabIndex={0}>{lastText}</pre></details>
        </>
      )}
      <button type="button" onClick={onReplace}>{lastText === undefined ? "Replace it" : `Replace version ${version}`}</button>
    </section>
  );
}

function DrawNote({ isSecret }: { isSecret: boolean }): JSX.Element {
  return isSecret ? (
    <p class="hint">Each student's values are drawn with a secret that the course keeps, so this text alone does not give them.</p>
  ) : (
    <p class="hint">Each student's values are drawn from <code>seed</code> alone, so anyone who has this text can work them out. Publishing it under a new id gives it a secret draw.</p>
  );
}

// `assignments` are those whose ids a new one might take.
function AssignmentEditor({ existing, assignments = [] }: { existing?: GetAssignmentResponse; assignments?: Assignment[] }): JSX.Element {
  const published = existing?.assignment;
  const [draft, setDraft] = useDraft<AssignmentDraft>(`text of ${published?.id ?? ""}`);
  // They may not fit in the tab's storage, and must not keep the text out of it.
  const [attached, setAttached] = useDraft<Figures>(`figures of ${published?.id ?? ""}`);
  const showsPreview = useSignal(false);
  const summary = useSignal<CheckSummary | undefined>(undefined);
  const force = useSignal(false);
  const action = useAction();
  const { text = existing?.text ?? "", base = published?.version ?? 0, id = published?.id ?? setup.peek().assignment } = draft.value ?? {};
  const terms = { ...termFieldsOf(published), ...draft.value };
  const publishedFigures = useMemo(() => figuresOf(existing), [existing]);
  const source = useMemo(() => computed(() => sourceOf(draft.value?.text ?? existing?.text ?? "", attached.value ?? publishedFigures, existing?.drawSecret)), [existing]);
  const last = published ?? assignments.find((each) => each.id === id);
  const isBehind = last !== undefined && last.version !== base && (text !== existing?.text || attached.value !== undefined);

  const amend = (more: AssignmentDraft): void => setDraft({ ...draft.peek(), ...more });
  // What was found, and what was agreed to, held for the old text or id alone.
  const revise = (next: AssignmentDraft | undefined): void => {
    setDraft(next);
    summary.value = action.trouble.value = undefined;
    force.value = false;
  };
  const discard = (): (() => void) => {
    const [discarded, figures] = [draft.peek(), attached.peek()];
    revise(undefined);
    setAttached(undefined);
    return () => {
      revise(discarded);
      setAttached(figures);
    };
  };
  const attach = (figures: Figures): void => {
    revise({ ...draft.peek(), text, base });
    setAttached(figures);
  };
  const publishOver = (version: number): void =>
    action.run(async (ask) => {
      amend({ text, base: version });
      const [sent, figures, assignment, isForced] = [draft.peek(), attached.peek(), source.peek(), force.peek()];
      summary.value = await check(ask, assignment);
      if (!summary.value?.passed) return;
      try {
        await publish(ask, assignment, { ...sent, id, ...(version === 0 && { limit: terms.limit }) }, isForced);
      } finally {
        changes.value++; // After a refusal, this fetches the version that is in the way.
      }
      // What was typed in the meantime is still a draft.
      if (JSON.stringify([draft.peek(), attached.peek()]) !== JSON.stringify([sent, figures])) return;
      setDraft(undefined);
      setAttached(undefined);
      change({ assignment: id, tab: published ? "scores" : "" });
    });
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (isBehind) event.currentTarget.querySelector(".conflict")?.scrollIntoView({ block: "nearest" });
    else publishOver(base);
  };

  const trouble = action.trouble.value;
  const findings = summary.value?.findings ?? [];
  // The check and the preview say the same, and more.
  const typedSlip = useSlip(source);
  const slip = summary.value || trouble || action.busy.value ? undefined : typedSlip;
  const marks = (doc: Text): Mark[] => [
    ...findings
      .filter(({ diagnostic }) => diagnostic?.fileName === fileName)
      .flatMap((each) => marksFor(each.diagnostic, findingText(each), doc, each.severity === Severity.ERROR ? "error" : "warning")),
    ...marksFor(slip?.diagnostic, slip?.text ?? "", doc),
    ...marksFor(trouble?.diagnostic, trouble?.text ?? "", doc),
  ];
  const busy = action.busy.value;
  const form = (
    <form class="card" aria-label="Write" onSubmit={submit}>
      {!published && <Sources onPick={(name, picked) => revise({ ...draft.peek(), text: picked, base: 0, id: id || idFor(name) })} />}
      <div class="editor">
        <YamlEditor label="Assignment text" kind="sheet" text={text} marks={marks} onType={(typed) => revise({ ...draft.peek(), text: typed, base })} />
      </div>
      {slip && !showsPreview.value && <p class="caution" role="status"><Prose text={slip.text} /></p>}
      <p class="row">
        <FileButtons name={id || "sheet"} text={text} onOpen={(opened, name) => revise({ ...draft.peek(), text: opened, base, ...(!id && { id: idFor(name) }) })} />
        <small>Ctrl+Space lists what may be typed.</small>
      </p>
      <FigureFiles text={text} figures={attached.value ?? publishedFigures} onChange={attach} />
      <div class="row">
        <label class="field">Id <input required pattern="[\w\-]{1,64}" title="Letters, digits, - and _" value={id} disabled={!!published} onInput={(event) => revise({ ...draft.peek(), id: event.currentTarget.value, base: 0 })} /></label>
      </div>
      <TermsFields terms={terms} onChange={amend} />
      {existing?.problem?.varies && <DrawNote isSecret={existing.drawSecret !== ""} />}
      <p class="row">
        <button type="button" disabled={busy} onClick={() => action.run(async (ask) => void (summary.value = await check(ask, source.peek())))}>Check</button>
        <button type="button" aria-pressed={showsPreview.value} onClick={() => (showsPreview.value = !showsPreview.value)}>Preview</button>
        <button class="primary" disabled={busy}>Publish</button>
        {(force.value || trouble?.code === Code.FailedPrecondition) && (
          <label class="switch"><input type="checkbox" checked={force} onChange={(event) => (force.value = event.currentTarget.checked)} />Force</label>
        )}
        <Discard hasDraft={draft.value !== undefined} disabled={busy} onDiscard={discard} />
        <small>{busy ? "Checking…" : terms.opens ? "Students cannot see it before it opens." : "Students can open it as soon as it is published."}</small>
      </p>
      {isBehind && !busy && <Conflict last={last} lastText={existing?.text} onReplace={() => publishOver(last.version)} />}
      <Notice trouble={trouble?.code === Code.Aborted && isBehind ? undefined : trouble} />
      <div aria-live="polite">
        {summary.value?.passed && <p class="feedback verdict-1"><b>✓ The check found no error.</b></p>}
        {summary.value?.budgetSpent && <p class="feedback">{sentence(`the check was cut short: ${summary.value.budgetSpent}`)}</p>}
        <Findings findings={findings} />
      </div>
    </form>
  );
  return (
    <>
      {form}
      {showsPreview.value && <Preview key={published?.version} source={source} />}
    </>
  );
}

// It leaves the sheet in the editor of a new assignment.
export function BankPage(): JSX.Element {
  const [draft, setDraft] = useDraft<AssignmentDraft>("text of ");
  const open = (title: string, text: string): void => {
    setDraft({ ...draft.peek(), text, base: 0, id: draft.peek()?.id || setup.peek().assignment || idFor(title.toLowerCase() || "sheet") });
    change({ tab: "write" });
  };
  return <Bank replacesDraft={!!draft.value?.text} onMade={open} />;
}

export function NewAssignment({ assignments }: { assignments: Assignment[] }): JSX.Element {
  return <AssignmentEditor assignments={assignments} />;
}

export function EditAssignment(): JSX.Element {
  const assignmentId = setup.peek().assignment;
  const { result, trouble } = useFetched(() => {
    void changes.value;
    return (ask) => ask((call) => courses.getAssignment({ assignmentId }, call));
  });
  return (
    <>
      <Notice trouble={trouble.value} />
      <Faults faults={result.value?.faults ?? []} />
      {result.value && <AssignmentEditor existing={result.value} />}
    </>
  );
}
