// The main view: one motion, or two laid over one another.

import { computed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { EventKind, Outcome, type Summary } from "atwood/v1/run_pb";
import { numberText, spaced, withUnit } from "../numbers";
import { interruption } from "../server/calls";
import { sentence } from "../server/trouble";
import { adjustmentText } from "../state/adjusting";
import { energyUnit, plottables } from "../state/energies";
import type { Recording } from "../state/recording";
import { recordings, stale, trouble, usualModel } from "../state/runs";
import { Controls } from "./controls";
import { type Cell, CsvButton } from "./csv";
import { EnergyBars } from "./energy";
import { scrollByKeys } from "./focus";
import { Cautions, Notice, Prose } from "./notice";
import { ColumnPlot, DriftPlot } from "./plots";
import { Stage } from "./stage";
import { Transport } from "./transport";

export const hasPicture = computed(() => recordings.value[0]?.header.drawing?.shapes.length !== 0);

function rowsOf(recording: Recording): Cell[][] {
  const all = plottables(recording);
  const columns = all.map(({ values }) => values());
  return [all.map(({ name }) => name), ...recording.times.map((_, i) => columns.map((column) => column[i]))];
}

function frictionText(unit: string, { frictionWork, firstEvents }: Summary): string {
  const change = firstEvents.find(({ kind }) => kind === EventKind.STICK || kind === EventKind.SLIP);
  const verb = change?.kind === EventKind.STICK ? "sticks" : "slips";
  const first = change ? `\`${change.name}\` first ${verb} at ${withUnit(change.time, "s")}. ` : "";
  return frictionWork === undefined ? first : `${first}Friction does ${withUnit(frictionWork, unit)} of work. `;
}

function outcomeText(recording: Recording): string {
  const { summary, end, interrupted } = recording;
  if (!summary) return interrupted ? sentence(`at ${withUnit(end, "s")} ${interruption}`) : `Computing, at ${withUnit(end, "s")}…`;
  const when = withUnit(summary.endTime, "s");
  const drift = `${frictionText(energyUnit(recording), summary)}Energy drift ${numberText(summary.drifts[0]?.maximum ?? NaN, 1)}.`;
  if (summary.outcome === Outcome.COMPLETED) return `Runs for ${when}. ${drift}`;
  if (summary.outcome === Outcome.STOPPED) return `Stops at ${when}: ${spaced(summary.stop)}. ${drift}`;
  if (summary.outcome === Outcome.INACCURATE) return `Fails by ${when}. ${sentence(summary.reason)}`;
  return `Ends early, at ${when}. ${sentence(summary.reason)}`;
}

function Outcomes(): JSX.Element {
  return (
    <ul class="outcomes" aria-live="polite" aria-busy={recordings.value.some(({ isOver }) => !isOver)}>
      {recordings.value.map((recording, run) => (
        <li key={run} class={`run-${run}`}>
          <span>
            {recording.label && <b>{recording.label}: </b>}
            <Prose text={outcomeText(recording)} />
            <Cautions notices={[...recording.header.notices, ...(recording.summary?.notices ?? [])]} />
          </span>
          <CsvButton suffix={run === 0 ? "" : "-compared"} rows={recording.isOver && !stale.value && (() => rowsOf(recording))} />
        </li>
      ))}
    </ul>
  );
}

// `children` are shown with the picture, which on a phone stays in view.
export function Motion({ children }: { children?: ComponentChildren }): JSX.Element {
  return (
    <section class="card motion" aria-label="Motion" aria-busy={stale.value}>
      <div class="stage">
        {hasPicture.value ? <Stage /> : <ColumnPlot />}
        {children}
      </div>
      <Transport />
      <Outcomes />
    </section>
  );
}

export function RunView(): JSX.Element {
  const description = usualModel.value?.description;
  return (
    <main class="run-view">
      <div class="middle">
        <Motion>
          <p class="followed" aria-live="polite">{adjustmentText.value}</p>
          <Notice trouble={trouble.value} />
        </Motion>
        {description && <p class="description" ref={scrollByKeys}>{description}</p>}
      </div>
      <div class="instruments" aria-busy={stale.value}>
        {hasPicture.value && <ColumnPlot />}
        <DriftPlot />
      </div>
      <EnergyBars />
      <Controls withMethods />
    </main>
  );
}
