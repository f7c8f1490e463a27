// A Poincaré section, which fills in as its crossings come.

import { computed, signal, useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useEffect } from "preact/hooks";
import { ColumnKind } from "atwood/v1/model_pb";
import { Direction } from "atwood/v1/run_pb";
import type { SectionBatch, SectionHeader } from "atwood/v1/section_pb";
import { axisTitle, extent, symbol, withUnit } from "../numbers";
import { Axes, type Axis } from "../paint/axes";
import { colours, type Sheet } from "../paint/canvas";
import { interruption, resumable } from "../server/calls";
import { analysis } from "../server/clients";
import { sentence, type Trouble } from "../server/trouble";
import { start, usualModel } from "../state/runs";
import { change, select, type Setting } from "../state/setup";
import { seconds, shownUnit } from "../state/shown_units";
import { startAt } from "../state/starts";
import { collect, follow, type Progress } from "../state/task";
import { Amount } from "./amount";
import { Controls } from "./controls";
import { type Cell, CsvButton } from "./csv";
import { Choice, Entry, Menu, type Options } from "./fields";
import { FurtherNotice, Prose } from "./notice";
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
const asked = select(({ surface, direction, period, starts, crossings }) => ({ surface, direction, period, starts, crossings }));
const hasModel = computed(() => usualModel.value !== undefined);
const wanted = select(({ section_x, section_y }) => [section_x, section_y]);
const counts = (...all: number[]): Options => all.map((count) => [String(count), String(count)]);

const stroboscopic = "period";
const ways: Options = [["rising", "rising crossings"], ["falling", "falling crossings"], ["both", "all crossings"], [stroboscopic, "once a period"]];
const directions = new Map([["rising", Direction.RISING], ["falling", Direction.FALLING]]);

// One of `ways`: what was asked for, or else what the server chose.
const way = computed(() => {
  const header = section.value?.header;
  if (asked.value.direction) return asked.value.direction;
  if (header ? header.period !== undefined : asked.value.period && !asked.value.surface) return stroboscopic;
  return header ? ([...directions].find(([, each]) => each === header.direction)?.[0] ?? "both") : "rising";
});

// By default, a coordinate that the surface leaves free against its own rate.
const plane = computed(() => {
  const { columns = [], surface = "" } = section.value?.header ?? {};
  const ofKind = (kind: ColumnKind): number[] => columns.flatMap((each, i) => (each.kind === kind ? [i] : []));
  const [coordinates, rates] = [ofKind(ColumnKind.COORDINATE), ofKind(ColumnKind.RATE)];
  const fixed: string[] = surface.match(/[\p{L}\d_]+/gu) ?? [];
  const free = Math.max(0, coordinates.findIndex((i) => !fixed.includes(columns[i]?.name ?? "")));
  const find = (name: string | undefined, otherwise = -1): number => {
    const named = columns.findIndex((each) => each.name === name);
    return named >= 0 ? named : otherwise;
  };
  return [find(wanted.value[0], coordinates[free]), find(wanted.value[1], rates[free])] as const;
});

// The columns, in the units of the sliders.
const shown = computed(() => (section.value?.header.columns ?? []).map((column) => ({ ...shownUnit(column), name: column.name })));

function axisOf(column: number, values: number[]): Axis {
  const each = shown.value[column];
  const [low, high] = extent([values]);
  const halfTurn = Math.PI / (each?.size ?? 1);
  const goesRound = section.value?.header.wrappedColumns.includes(column) === true && high - low > 1.5 * halfTurn;
  return { title: each ? axisTitle(each) : "", range: goesRound ? [-halfTurn, halfTurn] : [low, high], exact: goesRound };
}

const picks = computed(() => {
  const columns = section.value?.header.columns ?? [];
  const state = columns.flatMap((column, i) => ([ColumnKind.COORDINATE, ColumnKind.RATE].includes(column.kind) ? [{ ...column, i }] : []));
  const [across, up] = plane.value;
  const units = shown.value;
  const read = (values: number[], i: number): number => (values[i] ?? NaN) / (units[i]?.size ?? 1);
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
    x: read(values, across),
    y: read(values, up),
    describe: () => state.map(({ name, i }) => `${symbol(name)} = ${withUnit(Number(read(values, i).toFixed(9)), units[i]?.unit ?? "")}`).join(",  "),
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
  if (!hasModel.value) return undefined;
  const { surface, direction, period } = asked.value;
  const starts = Math.trunc(Number(asked.value.starts)) || 1;
  const crossings = Math.trunc(Math.min(Number(asked.value.crossings), mostCrossings / starts)) || 1;
  const where =
    direction === stroboscopic || (period && !direction && !surface)
      ? { stroboscopic: true, period }
      : { surface, chooseSurface: !surface, direction: directions.get(direction) ?? Direction.UNSPECIFIED, bothDirections: direction === "both" };
  const request = { ...start.value, ...where, wrapAngles: true, starts, maxCrossings: BigInt(crossings) };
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
  const basis = header.period === undefined ? ` at an energy of ${energy}` : `, one every ${withUnit(header.period, "s")}`;
  const wrapped = header.wrappedColumns.map((i) => symbol(header.columns[i]?.name ?? "")).join(", ");
  const advice = isComplete && crossings.length === 0 && header.period === undefined ? "no motion passes that way through this surface; try another" : "";
  return [`${crossings.length} crossings from ${starts} starts${basis}`, wrapped && `whole turns are taken out of ${wrapped}`, advice, ...remarks]
    .filter(Boolean)
    .map(sentence)
    .join(" ");
}

function Where(): JSX.Element {
  const header = section.value?.header;
  const pickWay = (direction: string): void => change(direction === stroboscopic ? { direction, surface: "" } : { direction, period: "" });
  return (
    <>
      <Menu label="Take" options={ways} value={way.value} onPick={pickWay} />
      {way.value === stroboscopic ? (
        <Amount field="period" label="Period" value={asked.value.period || String(header?.period ?? "")} unit={seconds} />
      ) : (
        <>
          <Entry field="surface" label="Surface" value={asked.value.surface || (header?.surface ?? "")} />
          <small>in rad and SI units</small>
        </>
      )}
    </>
  );
}

function rowsOf({ header, crossings }: Section): Cell[][] {
  return [["start", ...header.columns.map(({ name }) => name)], ...crossings.map((each) => [each.start, ...each.values])];
}

export function SectionView(): JSX.Element {
  useEffect(() => follow(trouble, plan), []);
  const size = useSize();
  const found = section.value;
  const columns = found?.header.columns ?? [];
  const axes = useComputed(
    () => new Axes(size.value, axisOf(plane.value[0], picks.value.map(({ x }) => x)), axisOf(plane.value[1], picks.value.map(({ y }) => y))),
  );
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
          <Where />
          <Choice field="starts" label="Starts" options={counts(1, 8, 24, 64)} />
          <Choice field="crossings" label="Crossings" options={counts(100, 400, 1500)} />
          <Choice field="section_y" label="Plot" options={columnOptions(columns)} value={columns[plane.value[1]]?.name ?? ""} />
          <Choice field="section_x" label="against" options={columnOptions(columns)} value={columns[plane.value[0]]?.name ?? ""} />
          <CsvButton suffix="-section" rows={found?.isOver && (() => rowsOf(found))} />
        </div>
        <FurtherNotice trouble={trouble.value} />
        <Picker label="Poincaré section" subject={found?.header} sized={size} axes={axes} picks={picks} paint={paint} />
        <p class="progress" aria-live="polite" aria-busy={!found?.isOver}>
          {found && <Prose text={progressText(found)} />}
        </p>
      </section>
      <Controls withMethods={false} />
    </main>
  );
}
