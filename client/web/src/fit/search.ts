// Runs the fits, and keeps what they have found so far.

import { Code, ConnectError } from "@connectrpc/connect";
import { computed, effect, signal } from "@preact/signals";
import { type FitHeader, FitOutcome, type FitProgress, type FitResult } from "atwood/v1/fit_pb";
import { withRetries } from "../server/calls";
import { analysis, user } from "../server/clients";
import { explain, type Trouble } from "../server/trouble";
import type { Start } from "../state/requests";
import type { Setting } from "../state/setup";
import { type Contender, contenders } from "./models";
import { columnNames, keyOf, requestFor, subjectOf, type Table, type TableRequest, tables, usableReading } from "./tables";

// In milliseconds. Most fits are over in less than a frame, so their first steps are each held in view.
const stepTime = 90;
const mostHeldSteps = 10;
// An open stream says something four times a second.
const longestSilence = 30_000;

export interface Fit {
  contender: Contender;
  key: string;
  header?: FitHeader;
  progress?: FitProgress;
  result?: FitResult;
  trouble?: Trouble;
}

export const fits = signal<Fit[]>([]);
const running = signal<AbortController | undefined>(undefined);
export const isRunning = computed(() => running.value !== undefined);

export function isFitted(fit: Fit): fit is Fit & { header: FitHeader; result: FitResult } {
  return fit.header !== undefined && fit.result?.outcome === FitOutcome.FITTED;
}

// All that a fit's result depends on. The guesses are no part of it, so a result can be applied and stay.
function keyFor({ start, free, nameOf }: Contender): string {
  const fixed = start.settings.filter(({ name }) => !free.includes(name) && name !== "duration").map(({ name, value }) => `${name}=${value}`);
  return JSON.stringify([start.model, start.preset, fixed.sort(), free, tables.value.map(keyOf), tables.value[0]?.sigmas, columnNames.value.map(nameOf)]);
}

const keys = computed(() => contenders.value.map(keyFor));

// Those that are of the present set-up, each in the place of its model.
export const currentFits = computed(() =>
  contenders.value.map((contender, i): Fit | undefined => {
    const fit = fits.value[i];
    if (!fit || fit.key !== keys.value[i]) return undefined;
    // A failure says nothing about other guesses.
    const hasFailed = (fit.result ?? fit.trouble) && !isFitted(fit);
    return hasFailed && JSON.stringify(fit.contender.start) !== JSON.stringify(contender.start) ? undefined : { ...fit, contender };
  }),
);

function tableFor(table: Table, { nameOf, current }: Contender): TableRequest {
  const [firstNames, names] = [columnNames.peek(), current.columns.map(({ name }) => name)];
  const choices = [...table.columns];
  // A heading that the first model found by its own name would mean nothing to the second.
  for (const { column, heading } of usableReading(table)?.series ?? []) {
    const name = column?.name ?? "";
    if (nameOf(name) === name || choices.some((each) => each.name === name && each.column)) continue;
    const at = choices.findIndex((each) => each.name === name);
    choices.push({ name, column: heading, unit: at < 0 ? "" : (choices.splice(at, 1)[0]?.unit ?? "") });
  }
  const renamed = (name: string): string => (subjectOf(name, firstNames) === name ? nameOf(name) : `sigma_${nameOf(subjectOf(name, firstNames))}`);
  return requestFor({ ...table, columns: choices.map((each) => ({ ...each, name: renamed(each.name) })), ignored: table.ignored.map(nameOf) }, names);
}

type Request = Start & { free: string[]; tables: TableRequest[]; sigmas: Setting[] };

function requestOf(contender: Contender): Request {
  const list = tables.peek();
  const measured = list.flatMap((table) => usableReading(table)?.series.map(({ column }) => column?.name) ?? []);
  const sigmas = (list[0]?.sigmas ?? []).filter(({ name }) => measured.includes(name)).map(({ name, value }) => ({ name: contender.nameOf(name), value }));
  return { ...contender.start, free: contender.free, tables: list.map((table) => tableFor(table, contender)), sigmas };
}

// A fit has no checkpoint, so after a lost connection this is called again from the start.
async function stream(request: Request, stop: AbortSignal, show: (found: Partial<Fit>) => void): Promise<void> {
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  let held = matchMedia("(prefers-reduced-motion: reduce)").matches ? mostHeldSteps : 0;
  let watchdog: number | undefined;
  let result: FitResult | undefined;
  stop.addEventListener("abort", abort);
  try {
    for await (const { part } of analysis.fit({ ...request, withMotion: true, withProgressMotion: true }, { signal: attempt.signal })) {
      stop.throwIfAborted();
      clearTimeout(watchdog);
      watchdog = setTimeout(abort, longestSilence);
      if (part.case === "header") show({ header: part.value, progress: undefined });
      if (part.case === "result") result = part.value;
      if (part.case !== "progress" || part.value.values.length === 0) continue;
      show({ progress: part.value });
      if (held++ < mostHeldSteps) await new Promise((resolve) => setTimeout(resolve, stepTime));
    }
  } finally {
    clearTimeout(watchdog);
    stop.removeEventListener("abort", abort);
  }
  if (!result) throw new ConnectError("the stream ended early", Code.Unknown);
  show({ result });
}

// What has not ended is thrown away: a search that was cut short is no fit.
export function stopFits(): void {
  running.peek()?.abort();
  running.value = undefined;
  fits.value = fits.peek().filter(({ result, trouble }) => result ?? trouble);
}

// Fits one model after the other, since the server limits how much a user may be uploading.
export async function runFits(): Promise<void> {
  stopFits();
  const own = (running.value = new AbortController());
  const jobs = contenders.peek().map((contender) => ({ contender, key: keyFor(contender), request: requestOf(contender) }));
  fits.value = jobs.map(({ contender, key }) => ({ contender, key }));
  for (const [i, { request }] of jobs.entries()) {
    const show = (found: Partial<Fit>): void => {
      if (!own.signal.aborted) fits.value = fits.peek().map((fit, j) => (i === j ? { ...fit, ...found } : fit));
    };
    try {
      await withRetries(own.signal, () => stream(request, own.signal, show));
    } catch (failure) {
      if (own.signal.aborted) return;
      // The Fit button is the way to try again.
      show({ progress: undefined, trouble: { ...explain(failure), mayPass: false } });
    }
  }
  running.value = undefined;
}

// One user's results are not shown to the next.
effect(() => {
  void user.value;
  return () => {
    stopFits();
    fits.value = [];
  };
});
