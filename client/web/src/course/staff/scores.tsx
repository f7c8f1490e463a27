// The staff's view of a class: scores by student and part, and the commonest mistakes.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { PartStanding, Standing } from "atwood/v1/course_pb";
import { spaced } from "../../numbers";
import { useDraft } from "../../state/drafts";
import { Menu, type Options } from "../../views/fields";
import { Notice } from "../../views/notice";
import { allPages, changes, courses, useAction } from "../calls";
import { useLive } from "../live";
import { useRights } from "../rights";
import { counted, Feedback, pointsText, ReadAs } from "../wording";
import { Flags } from "./flags";
import { GradebookButtons } from "./gradebook";
import { StudentTable } from "./student_table";

function Regrade({ assignmentId, outdated }: { assignmentId: string; outdated: number }): JSX.Element {
  const action = useAction();
  const report = useSignal("");
  const regrade = (): void =>
    action.run(async (ask) => {
      const pages = await allPages(ask, (pageToken, call) => courses.regradeAssignment({ assignmentId, pageToken }, call));
      const sum = (count: "attempts" | "raised" | "lowered" | "spared"): number => pages.reduce((total, page) => total + page[count], 0);
      const spared = sum("spared") > 0 ? `, and ${sum("spared")} not lowered because the student was given other values` : "";
      report.value = `Regraded ${counted(sum("attempts"), "attempt")}: ${sum("raised")} raised, ${sum("lowered")} lowered${spared}.`;
      changes.value++;
    });
  return (
    <>
      <button class={outdated > 0 ? "primary" : ""} disabled={action.busy.value} onClick={regrade}>{action.busy.value ? "Regrading…" : "Regrade"}</button>
      <span role="status">{outdated > 0 ? `Graded by an earlier version: ${counted(outdated, "attempt")}.` : report.value}</span>
      <Notice trouble={action.trouble.value} />
    </>
  );
}

const isMarked = ({ mark }: PartStanding): boolean => mark?.points !== undefined;
const hasScore = (part: PartStanding): boolean => part.attempts > 0 || isMarked(part);
const hasBegun = ({ parts }: Standing): boolean => parts.some(hasScore);

const groups = new Map<string, (standing: Standing) => boolean>([
  ["everyone", () => true],
  ["not begun", (standing) => !hasBegun(standing)],
  ["flagged", ({ parts }) => parts.some(({ flagged }) => flagged)],
  ["marked by hand", ({ parts }) => parts.some(isMarked)],
]);

function cellsOf(standing: Standing): JSX.Element {
  return (
    <>
      {standing.parts.map((part) => (
        <td key={part.part} title={[counted(part.attempts, "attempt"), isMarked(part) && "marked by hand", part.flagged && "flagged"].filter(Boolean).join(", ")}>
          {part.flagged && "⚑ "}{isMarked(part) && "✎ "}{hasScore(part) ? pointsText(part.points) : "–"}
        </td>
      ))}
      <td>{hasBegun(standing) ? <b>{pointsText(standing.points)}</b> : <small>not begun</small>}</td>
    </>
  );
}

function Table({ assignmentId, standings }: { assignmentId: string; standings: Standing[] }): JSX.Element {
  const [chosen, choose] = useDraft<string>(`group in ${assignmentId}`);
  const group = chosen.value ?? "everyone";
  const rows = useMemo(() => standings.filter((standing) => groups.get(group)?.(standing)), [standings, group]);
  if (standings.length === 0) return <p>No student has opened or answered anything yet, and there is no class list.</p>;
  const options: Options = [...groups].map(([name, holds]) => [name, `${name} (${standings.filter(holds).length})`]);
  const headings = (
    <>
      {standings[0]?.parts.map(({ part, maxPoints }) => <th key={part}>{spaced(part)} <small>/{pointsText(maxPoints)}</small></th>)}
      <th>Total</th>
    </>
  );
  return (
    <StudentTable name={assignmentId} rows={rows} headings={headings} cellsOf={cellsOf}>
      <Menu label="Show" options={options} value={group} onPick={choose} />
    </StudentTable>
  );
}

function Mistakes({ assignmentId }: { assignmentId: string }): JSX.Element {
  const { result, trouble } = useLive(() => (ask) => ask((call) => courses.getCommonMistakes({ assignmentId }, call)), () => ({ seconds: 30 }));
  return (
    <section class="card" aria-label="Commonest mistakes">
      <h2>Commonest mistakes</h2>
      <Notice trouble={trouble.value} />
      {result.value?.mistakes.length === 0 && <p>None so far.</p>}
      {result.value?.mistakes.map(({ students, example }) => (
        <div key={example?.id} class="attempt">
          <p><b>{counted(students, "student")}</b> in {spaced(example?.part ?? "")}, for example:</p>
          <ReadAs reading={example?.grade?.reading} />
          <Feedback grade={example?.grade} />
        </div>
      ))}
    </section>
  );
}

export function ScoresPage({ assignmentId }: { assignmentId: string }): JSX.Element {
  const { mayTeach } = useRights();
  const { result, trouble } = useLive(
    () => async (ask) => {
      const pages = await allPages(ask, (pageToken, call) => courses.listScores({ assignmentId, pageToken, pageSize: 1000 }, call));
      return { standings: pages.flatMap((page) => page.standings), outdated: pages[0]?.outdatedAttempts ?? 0 };
    },
    () => ({ seconds: 8 }),
  );
  if (!result.value) return <Notice trouble={trouble.value} />;
  return (
    <>
      <Notice trouble={trouble.value} />
      <section class="card" aria-label="Scores">
        <div class="row">
          <h2>Scores</h2>
          <GradebookButtons assignmentId={assignmentId} />
          {mayTeach && <Regrade assignmentId={assignmentId} outdated={result.value.outdated} />}
        </div>
        <Table assignmentId={assignmentId} standings={result.value.standings} />
      </section>
      <Flags assignmentId={assignmentId} />
      <Mistakes assignmentId={assignmentId} />
    </>
  );
}
