// A Poincaré section, which fills in as its crossings come.

import { computed, signal, useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useEffect } from "preact/hooks";
import { type Column, ColumnKind } from "atwood/v1/model_pb";
import type { SectionBatch, SectionHeader } from "atwood/v1/section_pb";
import { axisTitle, extent, symbol, withUnit } from "../numbers";
import { Axes } from "../paint/axes";
import { colours, type Sheet } from "../paint/canvas";
import { interruption, resumable } from "../server/calls";
import { analysis } from "../server/clients";
import { sentence, type Trouble } from "../server/trouble";
import { start, usualModel } from "../state/runs";
import { select, type Setting } from "../state/setup";
import { startAt } from "../state/starts";
import { collect, follow, type Progress } from "../state/task";
import { Controls } from "./controls";
import { type Cell, CsvButton } from "./csv";
import { Choice, Entry, type Options } from "./fields";
import { Notice, Prose } from "./notice";
import { type Pick, Picker } from "./picker";
import { columnOptions } from "./plots";
import { useSize } from "./surface";

interface Section {
  header: SectionHeader;
  crossings: { start: number; values: number[] }[];
  initialValues: Map<number, number[]>; // Of the starts that have ended.
  finished: number;
}

// Of all starts together, whatever a link asks for.
const mostCrossings = 100_000;

const section = signal<(Section & Progress) | undefined>(undefined);
const trouble = signal<Trouble | undefined>(undefined);
const asked = select(({ surface, starts, crossings }) => ({ surface, starts, crossings }));
const wanted = select(({ section_x, section_y }) => [section_x, section_y]);
const counts = (...all: number[]): Options => all.map((count) => [String(count), String(count)]);

// An angle's passing the bottom, or else an event, or the last coordinate's turning round. Where
// there are only free bodies, it is an angular velocity's changing sign.
const surface = computed(() => {
  const { initialValues = [], columns = [], events = [] } = usualModel.value ?? {};
  const given = columns.filter(({ name }) => initialValues.some((each) => each.name === name));
  const last = given.filter(({ kind }) => kind === ColumnKind.COORDINATE).at(-1);
  if (asked.value.surface) return asked.value.surface;
  if (!last) return events[0] ?? given.map(({ name }) => `${name} = 0`).at(-1) ?? "";
  const isAngle = last.unit === "rad";
  return isAngle ? `sin(${last.name}/2) = 0` : (events[0] ?? `${last.name}' = 0`);
});

const plane = computed(() => {
  const columns = section.value?.header.columns ?? [];
  const find = (name: string | undefined, kind: ColumnKind): number => {
    const named = columns.findIndex((each) => each.name === name);
    return named >= 0 ? named : columns.findIndex((each) => each.kind === kind);
  };
  return [find(wanted.value[0], ColumnKind.COORDINATE), find(wanted.value[1], ColumnKind.RATE)] as const;
});

const picks = computed(() => {
  const columns = section.value?.header.columns ?? [];
  const state = columns.flatMap((column, i) => ([ColumnKind.COORDINATE, ColumnKind.RATE].includes(column.kind) ? [{ ...column, i }] : []));
  const [across, up] = plane.value;
  const energy = columns.findIndex(({ kind }) => kind === ColumnKind.ENERGY);
  // An orbit whose energy changes may be driven, and would be out of step if it began at a crossing.
  const startFor = (orbit: number, values: number[]): Setting[] => {
    const shared = section.peek()?.header.energy ?? 0;
    const hasChanged = Math.abs((values[energy] ?? 0) - shared) > 1e-9 * (1 + Math.abs(shared));
    const first = hasChanged ? section.peek()?.initialValues.get(orbit) : undefined;
    const names = usualModel.peek()?.initialValues.map(({ name }) => name) ?? [];
    const from = (all: { name: string }[], numbers: number[]): Setting[] | undefined =>
      startAt(names, new Map(all.map(({ name }, i) => [name, numbers[i] ?? NaN])));
    return (first && from(state, first)) ?? from(columns, values) ?? [];
  };
  return (section.value?.crossings ?? []).map(({ start: orbit, values }): Pick & { orbit: number } => ({
    orbit,
    x: values[across] ?? NaN,
    y: values[up] ?? NaN,
    describe: () => state.map(({ name, unit, i }) => `${symbol(name)} = ${withUnit(Number(values[i]?.toFixed(9)), unit)}`).join(",  "),
    settings: () => startFor(orbit, values),
  }));
});

function addBatch(found: Section, { crossings, orbits, finished }: SectionBatch): number {
  for (const { start: orbit, columns } of crossings) {
    for (let row = 0; row < (columns[0]?.values.length ?? 0); row++) {
      found.crossings.push({ start: orbit, values: columns.map(({ values }) => values[row] ?? NaN) });
    }
  }
  for (const orbit of orbits) found.initialValues.set(orbit.start, orbit.initialValues);
  found.finished = finished;
  return found.crossings.length;
}

function plan(): ((stop: AbortSignal) => Promise<void>) | undefined {
  if (!surface.value) return undefined;
  const starts = Math.trunc(Number(asked.value.starts)) || 1;
  const crossings = Math.trunc(Math.min(Number(asked.value.crossings), mostCrossings / starts)) || 1;
  const request = { ...start.value, surface: surface.value, starts, maxCrossings: BigInt(crossings) };
  return async (stop) => {
    section.value = trouble.value = undefined;
    const parts = resumable(stop, (checkpoint, call) => analysis.traceSection({ ...request, checkpoint }, call));
    await collect<SectionHeader, SectionBatch, Section>(parts, section, (header) => ({ header, crossings: [], initialValues: new Map(), finished: 0 }), addBatch);
  };
}

function progressText({ header, crossings, finished, isOver, remarks }: Section & Progress): string {
  const energy = withUnit(header.energy, header.columns.find(({ name }) => name === "energy")?.unit ?? "");
  const isComplete = isOver && !remarks.includes(interruption);
  const starts = isComplete ? `${header.starts}` : `${finished} of ${header.starts}`;
  const advice = isComplete && crossings.length === 0 ? "no motion passes upwards through this surface; try another" : "";
  return [`${crossings.length} crossings from ${starts} starts at an energy of ${energy}`, advice, ...remarks].filter(Boolean).map(sentence).join(" ");
}

function rowsOf({ header, crossings }: Section): Cell[][] {
  return [["start", ...header.columns.map(({ name }) => name)], ...crossings.map((each) => [each.start, ...each.values])];
}

export function SectionView(): JSX.Element {
  useEffect(() => follow(trouble, plan), []);
  const size = useSize();
  const found = section.value;
  const columns = found?.header.columns ?? [];
  const axes = useComputed(() => {
    const titleOf = (column: Column | undefined): string => (column ? axisTitle(column) : "");
    const [across, up] = plane.value.map((i) => titleOf(section.value?.header.columns[i]));
    return new Axes(
      size.value,
      { title: across ?? "", range: extent([picks.value.map(({ x }) => x)]) },
      { title: up ?? "", range: extent([picks.value.map(({ y }) => y)]) },
    );
  });
  const paint = useCallback(
    (sheet: Sheet) => {
      axes.value.paint(sheet);
      const side = sheet.em / 7;
      for (const pick of picks.value) {
        const { x, y } = axes.value.at(pick.x, pick.y);
        sheet.pen.fillStyle = colours.many[pick.orbit % colours.many.length] ?? colours.ink;
        sheet.pen.fillRect(x - side / 2, y - side / 2, side, side);
      }
    },
    [axes],
  );
  return (
    <main class="analysis-view">
      <section class="card plot" aria-label="Poincaré section">
        <div class="row">
          <Entry field="surface" label="Surface" value={surface.value} />
          <Choice field="starts" label="Starts" options={counts(1, 8, 24, 64)} />
          <Choice field="crossings" label="Crossings" options={counts(100, 400, 1500)} />
          <Choice field="section_y" label="Plot" options={columnOptions(columns)} value={columns[plane.value[1]]?.name ?? ""} />
          <Choice field="section_x" label="against" options={columnOptions(columns)} value={columns[plane.value[0]]?.name ?? ""} />
          <CsvButton suffix="-section" rows={found?.isOver && (() => rowsOf(found))} />
        </div>
        <Notice trouble={trouble.value} />
        <Picker label="Poincaré section" subject={found?.header} sized={size} axes={axes} picks={picks} paint={paint} />
        <p class="progress" aria-busy={!found?.isOver}>
          {found && <Prose text={progressText(found)} />}
        </p>
      </section>
      <Controls withMethods={false} />
    </main>
  );
}
