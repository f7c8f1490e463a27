// Any column against any other, and the drift on a log scale.

import { computed, useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Column } from "atwood/v1/model_pb";
import { Outcome } from "atwood/v1/run_pb";
import { axisTitle, extent, numberText, symbol, withUnit } from "../numbers";
import { Axes, type Axis } from "../paint/axes";
import { circle, colours, fill, polyline, runColour, type Sheet, stroke, write } from "../paint/canvas";
import { hasTwoEnergies, type Plottable, plottables } from "../state/energies";
import { end, time } from "../state/playback";
import { between, type Recording } from "../state/recording";
import { recordings, usualModel } from "../state/runs";
import { select } from "../state/setup";
import { shownUnit } from "../state/shown_units";
import { Choice, type Options } from "./fields";
import { Surface, useSize } from "./surface";

export function columnOptions(columns: Column[]): Options {
  return columns.map(({ name }) => [name, symbol(name)]);
}

function strokeRun({ pen, em }: Sheet, run: number): void {
  stroke(pen, runColour(run), em / 8, run === 0 ? [] : [em / 2.5, em / 3.5]);
}

function dot({ pen, em }: Sheet, axes: Axes, run: number, x: number, y: number): void {
  circle(pen, axes.at(x, y), em / 3.5);
  fill(pen, run === 0 ? runColour(run) : colours.paper);
  stroke(pen, runColour(run), em / 8);
}

const wanted = select(({ x, y }) => ({ x, y }));
const chosen = computed(() => {
  const [first] = recordings.value;
  const columns = first ? plottables(first) : [];
  const named = (name: string): Plottable | undefined => columns.find((each) => each.name === name);
  // The first column that has a slider, since a free body's Euler parameters say little.
  const usual = columns.find(({ name }) => usualModel.value?.initialValues.some((each) => each.name === name)) ?? columns[1];
  const [across, up] = [named(wanted.value.x) ?? columns[0], named(wanted.value.y) ?? usual];
  return across && up && { columns, across, up };
});

// The two chosen columns of each run, in the units of their sliders.
const traces = computed(() =>
  recordings.value.map((recording) => {
    const all = plottables(recording);
    const valuesOf = (column: Plottable | undefined): number[] => {
      const values = all.find(({ name }) => name === column?.name)?.values() ?? [];
      const size = column ? shownUnit(column).size : 1;
      return size === 1 ? values : values.map((value) => value / size);
    };
    return { recording, across: valuesOf(chosen.value?.across), up: valuesOf(chosen.value?.up) };
  }),
);

// The energy is named as its bar is, where it could be taken for T + V.
function labelOf(name: string): string {
  return name === "energy" && hasTwoEnergies.value ? "Jacobi's energy E" : symbol(name);
}

function axisOf(side: "across" | "up"): Axis {
  const column = chosen.value?.[side];
  if (!column) return { title: "", range: [0, 1] };
  const title = axisTitle({ name: column.name, unit: shownUnit(column).unit });
  return { title: title.replace(symbol(column.name), labelOf(column.name)), range: extent(traces.value.map((each) => each[side])) };
}

// Marks where each run met a stop. The earlier label goes to the left, so that two can be read.
function markStops(sheet: Sheet, axes: Axes): void {
  traces.value.forEach(({ recording, up }, run) => {
    if (recording.summary?.outcome !== Outcome.STOPPED) return;
    const top = axes.at(recording.end, up.at(-1) ?? NaN);
    polyline(sheet.pen, [top, { x: top.x, y: axes.box.bottom }]);
    stroke(sheet.pen, runColour(run), 1, [2, 3]);
    const at = { x: top.x - sheet.em / 3, y: axes.box.bottom - (0.8 + 1.2 * run) * sheet.em };
    write(sheet, withUnit(recording.end, "s"), at, { colour: runColour(run), align: "right", halo: true, style: "600" });
  });
}

export function ColumnPlot(): JSX.Element {
  const size = useSize();
  const axes = useComputed(() => new Axes(size.value, axisOf("across"), axisOf("up")));
  const layers = useMemo(() => {
    const eachRun = (use: (xs: number[], ys: number[], run: number, recording: Recording) => void): void =>
      traces.value.forEach(({ across, up, recording }, run) => use(across, up, run, recording));
    const curves = (sheet: Sheet): void => {
      axes.value.paint(sheet);
      eachRun((xs, ys, run) => {
        axes.value.trace(sheet.pen, xs, ys);
        strokeRun(sheet, run);
      });
      if (chosen.value?.across.name === "t") markStops(sheet, axes.value);
    };
    const now = (sheet: Sheet): void =>
      eachRun((xs, ys, run, recording) => {
        const frame = recording.frameAt(time.value);
        dot(sheet, axes.value, run, between(xs, frame), between(ys, frame));
      });
    return [curves, now];
  }, [axes]);
  const { columns = [], across, up } = chosen.value ?? {};
  const options: Options = columns.map(({ name }) => [name, labelOf(name)]);
  return (
    <section class="card plot" aria-label="Plot">
      <div class="row tight">
        <Choice field="y" label="Plot" options={options} value={up?.name ?? ""} />
        <Choice field="x" label="against" options={options} value={across?.name ?? ""} />
      </div>
      <Surface sized={size} layers={layers} aria-label={`${up?.name ?? ""} against ${across?.name ?? ""}`} aria-description={axes.value.description} />
    </section>
  );
}

// Below this a drift is round-off, or exactly zero.
const floor = -17;
const decades = (values: number[]): number[] => values.map((value) => Math.max(floor, Math.log10(value)));

// The largest value since the last point, since a drift passes through zero again and again.
const drifts = computed(() =>
  recordings.value.map((recording) => {
    const frames = recording.someFrames(120);
    const peaks = (values: number[]): number[] =>
      decades(frames.map((frame, i) => extent([values.slice(frames[i - 1] ?? 0, frame + 1)])[1]));
    const times = frames.map((frame) => recording.times[frame] ?? NaN);
    return { trust: recording.trust, times, drift: peaks(recording.column("energy_drift")), error: peaks(recording.errors) };
  }),
);

function trustText({ trust, label, summary }: Recording): string {
  if (!trust) return "";
  const until = trust.exceeded || !summary ? `until ${withUnit(trust.trustedUntil, "s")}` : "to the end";
  const differ = recordings.value.some((each) => each.trust?.exceeded);
  return `${differ && label ? `${label} is ` : ""}trusted ${until}`;
}

export function DriftPlot(): JSX.Element {
  const size = useSize();
  const axes = useComputed(() => {
    const top = extent(drifts.value.flatMap(({ drift, error }) => [drift, error]))[1];
    return new Axes(
      size.value,
      { title: "t (s)", range: [0, end.value] },
      { title: "", range: [floor, Math.max(-10, Math.ceil(top + 0.5))], decades: true, exact: true },
    );
  });
  const layers = useMemo(() => {
    const upright = ({ pen }: Sheet, at: number): void => {
      const { box, x } = axes.value;
      polyline(pen, [{ x: x(at), y: box.top }, { x: x(at), y: box.bottom }]);
    };
    const curves = (sheet: Sheet): void => {
      axes.value.paint(sheet);
      drifts.value.forEach(({ times, trust, drift, error }, run) => {
        axes.value.trace(sheet.pen, times, drift);
        strokeRun(sheet, run);
        axes.value.trace(sheet.pen, times, error);
        stroke(sheet.pen, runColour(run), sheet.em / 6, [0.1, sheet.em / 3]);
        if (!trust?.exceeded) return;
        const { box, x } = axes.value;
        sheet.pen.fillStyle = `${runColour(run)}14`;
        sheet.pen.fillRect(x(trust.trustedUntil), box.top, box.right - x(trust.trustedUntil), box.bottom - box.top);
        upright(sheet, trust.trustedUntil);
        strokeRun(sheet, run);
      });
    };
    const now = (sheet: Sheet): void => {
      upright(sheet, time.value);
      stroke(sheet.pen, colours.muted, 1);
    };
    return [curves, now];
  }, [axes]);
  const tolerance = recordings.value[0]?.trust?.tolerance;
  return (
    <section class="card plot drift" aria-label="Drift">
      <h2>{hasTwoEnergies.value ? "Drift of Jacobi's E" : "Energy drift"}{tolerance !== undefined && <small> and, dotted, the estimated error</small>}</h2>
      <Surface sized={size} layers={layers} aria-label="The relative drift of the energy, on a log scale" />
      {tolerance !== undefined && (
        <p class="trust">
          Within {numberText(tolerance)}: {[...new Set(recordings.value.map(trustText))].join("; ")}.
        </p>
      )}
    </section>
  );
}
