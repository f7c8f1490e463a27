// A sheet: its problems in turn, each with its parts and its worked solution.

import { useSignal } from "@preact/signals";
import { type ComponentChildren, Fragment, type JSX } from "preact";
import type { Problem, ProblemPart } from "atwood/v1/grading_pb";
import { spaced } from "../numbers";
import { Choices } from "./choice";
import { Passage } from "./passage";
import { Question, Statement } from "./statement";
import { counted } from "./wording";

// What a student's own page adds to a sheet.
export interface Work {
  summary: string; // Beside the title.
  terms: string; // Under it.
  note: string;
  standingIn: (part: ProblemPart) => string;
  answersTo: (part: ProblemPart, problem: Problem) => ComponentChildren;
}

function Part({ part, problem, work }: { part: ProblemPart; problem: Problem; work: Work | undefined }): JSX.Element {
  return (
    <section class="card part" aria-label={part.name}>
      <h3 class="row">
        <span>{part.title || spaced(part.name.slice(part.name.indexOf(".") + 1))}</span>
        <small>{work?.standingIn(part) ?? counted(part.points, "point")}</small>
      </h3>
      <Question part={part} />
      {work ? work.answersTo(part, problem) : <Choices part={part} />}
    </section>
  );
}

function Solution({ problem }: { problem: Problem }): JSX.Element | null {
  if (!problem.solutionHtml) return null;
  return (
    <section class="card solution" aria-label={`Solution ${problem.name}`.trim()}>
      <h3>Worked solution</h3>
      <Passage html={problem.solutionHtml} />
    </section>
  );
}

interface Props {
  sheet: Problem;
  untitled: string; // What it is called if it has no title.
  opensSolutions?: boolean;
  work?: Work;
}

// What is shown is what is printed, so one switch serves for both.
export function Sheet({ sheet, untitled, opensSolutions = false, work }: Props): JSX.Element {
  const asked = useSignal<boolean | undefined>(undefined);
  const showsSolutions = asked.value ?? opensSolutions;
  const questionsOf = (problem: Problem): JSX.Element => (
    <>
      {problem.parts.map((part) => <Part key={part.name} part={part} problem={problem} work={work} />)}
      {showsSolutions && <Solution problem={problem} />}
    </>
  );
  return (
    <div class="sheet">
      <section class="card" aria-label="Problem">
        <h2 class="row">
          <span>{sheet.title || untitled}</span>
          <small>{work?.summary}</small>
        </h2>
        {work?.terms && <p class="caution">{work.terms}</p>}
        <Statement problem={sheet} />
        <p class="row tools">
          <button type="button" class="quiet" onClick={() => print()}>Print</button>
          {[sheet, ...sheet.problems].some(({ solutionHtml }) => solutionHtml) && (
            <label class="switch">
              <input type="checkbox" checked={showsSolutions} onChange={(event) => (asked.value = event.currentTarget.checked)} />
              With the worked solutions
            </label>
          )}
          <small>{work?.note}</small>
        </p>
      </section>
      {sheet.problems.length === 0 && questionsOf(sheet)}
      {sheet.problems.map((problem, i) => (
        <Fragment key={problem.name}>
          <section class="card problem" aria-label={`Problem ${i + 1}`}>
            <h2>{i + 1}. {problem.title || problem.modelTitle || spaced(problem.name)}</h2>
            <Statement problem={problem} />
          </section>
          {questionsOf(problem)}
        </Fragment>
      ))}
    </div>
  );
}
