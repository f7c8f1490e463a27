// A map of many runs over two values, or a curve over one, which fills in as they finish.

import { computed, useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useEffect } from "preact/hooks";
import { interpolateViridis } from "d3-scale-chromatic";
import { Outcome } from "atwood/v1/run_pb";
import type { GridAxis, SweepPoint } from "atwood/v1/sweep_pb";
import { axisTitle, extent, numberText, type Range, symbol, withUnit } from "../numbers";
import { Axes, type Axis } from "../paint/axes";
import { circle, colours, fill, runColour, type Sheet } from "../paint/canvas";
import { sentence } from "../server/trouble";
import { usualModel } from "../state/runs";
import { change } from "../state/setup";
import { colour, noAxis, planSweep, sides, type Sweep, sweep, trouble, sweptParameters } from "../state/sweep";
import { follow } from "../state/task";
import { Controls } from "./controls";
import { type Cell, CsvButton } from "./csv";
import { Choice, Entry, Menu, type Options } from "./fields";
import { Notice, Prose } from "./notice";
import { type Pick, Picker } from "./picker";
import { useSize } from "./surface";

const gradient = `linear-gradient(to right, ${[0, 0.2, 0.4, 0.6, 0.8, 1].map(interpolateViridis).join(", ")})`;

// NaN stands for a run that ended too early to have the value.
const measure = computed((): { title: string; of: (point: SweepPoint) => number } => {
  const columns = sweep.value?.header.columns ?? [];
  const index = columns.findIndex(({ name }) => `final:${name}` === colour.value);
  const column = columns[index];
  if (column) return { title: `final ${axisTitle(column)}`, of: ({ finalValues }) => finalValues[index] ?? NaN };
  if (colour.value === "lyapunov") {
    return { title: "Lyapunov exponent (1/s)", of: (point) => (point.outcome === Outcome.COMPLETED ? (point.lyapunovExponent ?? NaN) : NaN) };
  }
  if (colour.value === "energy_drift") return { title: "log₁₀ of the energy drift", of: ({ drifts }) => Math.max(-17, Math.log10(drifts[0] ?? NaN)) };
  return { title: "end time (s)", of: ({ outcome, endTime }) => (outcome === Outcome.BAD_START ? NaN : endTime) };
});

const picks = computed(() => {
  const axes = sweep.value?.header.axes ?? [];
  const { title, of } = measure.value;
  return (sweep.value?.points ?? []).map((point): Pick & { value: number } => {
    const where = axes.map(({ name, unit }, i) => ({ name, unit, value: point.values[i] ?? NaN }));
    const value = of(point);
    return {
      value,
      x: point.values[0] ?? NaN,
      y: point.values[1] ?? value,
      describe: () =>
        `${where.map((each) => `${symbol(each.name)} = ${withUnit(each.value, each.unit)}`).join(", ")}: ` +
        (Number.isNaN(value) ? point.reason.replaceAll("`", "") : `${title} ${numberText(value)}`),
      settings: () => where.map((each) => ({ name: each.name, value: String(each.value) })),
    };
  });
});
const range = computed(() => extent([picks.value.map(({ value }) => value)]));

function spacingOf({ values }: GridAxis): number {
  return Math.abs((values[1] ?? 1) - (values[0] ?? 0));
}

function axisOf(side: GridAxis | undefined, otherwise: Axis): Axis {
  if (!side) return otherwise;
  const [low, high] = extent([side.values]);
  return { title: axisTitle(side), range: [low - spacingOf(side) / 2, high + spacingOf(side) / 2], exact: true };
}

function paintPoints(sheet: Sheet, axes: Axes, [low, high]: Range): void {
  const { pen, em } = sheet;
  const [across, up] = sweep.value?.header.axes ?? [];
  for (const { x, y, value } of picks.value) {
    if (!across || !up) {
      circle(pen, axes.at(x, y), em / 7);
      fill(pen, runColour(0));
      continue;
    }
    const [from, to] = [-0.5, 0.5].map((half) => axes.at(x + half * spacingOf(across), y - half * spacingOf(up)));
    if (!from || !to) continue;
    pen.fillStyle = Number.isNaN(value) ? colours.metal : interpolateViridis((value - low) / (high - low) || 0);
    pen.fillRect(Math.floor(from.x), Math.floor(from.y), Math.ceil(to.x - from.x + 1), Math.ceil(to.y - from.y + 1));
  }
}

function rowsOf({ header, points }: Sweep): Cell[][] {
  const names = [...header.axes.map(({ name }) => name), "outcome", "end_time", "lyapunov", ...header.columns.map(({ name }) => `final_${name}`)];
  const rows = [...points]
    .sort((a, b) => Number(a.index - b.index))
    .map((point) => [
      ...point.values,
      Outcome[point.outcome].toLowerCase(),
      point.endTime,
      point.lyapunovExponent,
      ...header.columns.map((_, i) => point.finalValues[i]),
    ]);
  return [names, ...rows];
}

function Side({ field, label }: { field: "across" | "up"; label: string }): JSX.Element {
  const names: Options = [...sweptParameters.value, ...(usualModel.value?.initialValues ?? [])].map(({ name }) => [name, symbol(name)]);
  const side = sides.value[field === "across" ? 0 : 1];
  return (
    <div class="row">
      <Menu
        label={label}
        options={field === "up" ? [[noAxis, "nothing"], ...names] : names}
        value={side?.name ?? noAxis}
        onPick={(name) => change({ [field]: name, [`${field}_from`]: "", [`${field}_to`]: "" })}
      />
      {side && <Entry field={`${field}_from`} label="from" value={side.first} />}
      {side && <Entry field={`${field}_to`} label="to" value={side.last} />}
    </div>
  );
}

function Key(): JSX.Element | null {
  if (sweep.value?.header.axes.length !== 2) return null;
  const [low, high] = range.value;
  return (
    <p class="key">
      {measure.value.title} <b>{numberText(low)}</b> <i style={{ background: gradient }} /> <b>{numberText(high)}</b>
      {picks.value.some(({ value }) => Number.isNaN(value)) && (
        <>
          <i class="none" style={{ background: colours.metal }} /> could not start, or ended early
        </>
      )}
    </p>
  );
}

export function SweepView(): JSX.Element {
  useEffect(() => follow(trouble, planSweep), []);
  const size = useSize();
  const axes = useComputed(() => {
    const [across, up] = sweep.value?.header.axes ?? [];
    return new Axes(size.value, axisOf(across, { title: "", range: [0, 1] }), axisOf(up, { title: measure.value.title, range: range.value }));
  });
  const paint = useCallback(
    (sheet: Sheet) => {
      axes.value.paint(sheet);
      paintPoints(sheet, axes.value, range.value);
    },
    [axes],
  );
  const found = sweep.value;
  const measures: Options = [
    ["lyapunov", "Lyapunov exponent"],
    ["end_time", "end time"],
    ["energy_drift", "energy drift"],
    ...(usualModel.value?.columns.slice(1) ?? []).map(({ name }): Options[0] => [`final:${name}`, `final ${symbol(name)}`]),
  ];
  const caution = colour.value === "lyapunov" ? "regular motion has an exponent too, which falls as the duration grows" : "";
  const progress = found ? [`${found.points.length} of ${found.header.points} runs`, caution, ...found.remarks].filter(Boolean).map(sentence) : [];
  return (
    <main class="analysis-view">
      <section class="card plot" aria-label="Sweep">
        <div class="row">
          <Side field="across" label="Across" />
          <Side field="up" label="Up" />
          <Choice field="colour" label="Show" options={measures} value={colour.value} />
          <Choice field="points" label="Grid" options={[["16", "coarse"], ["48", "medium"], ["128", "fine"]]} />
          <CsvButton suffix="-sweep" rows={found?.isOver && (() => rowsOf(found))} />
        </div>
        <Notice trouble={trouble.value} />
        <Picker label="Sweep map" subject={found?.header} sized={size} axes={axes} picks={picks} paint={paint} />
        <Key />
        <p class="progress" aria-busy={!found?.isOver}>
          <Prose text={progress.join(" ")} />
        </p>
      </section>
      <Controls withMethods={false} />
    </main>
  );
}
