// The picture of a fit: one quantity's measurements with the models' curves, and the residuals below.

import type { MeasuredSeries, StrayRow } from "atwood/v1/fit_pb";
import { axisTitle, extent, type Range, unitText } from "../numbers";
import { Axes } from "../paint/axes";
import { circle, colours, fill, type Point, polyline, runColour, type Sheet, stroke, write } from "../paint/canvas";
import type { Size } from "../views/surface";
import { guesses } from "./guesses";
import { contenders } from "./models";
import { currentFits, isFitted } from "./search";

// What one model adds to a panel.
export interface Trace {
  model: number;
  curve: { times: number[]; values: number[] } | undefined;
  state: "guess" | "fit" | "failed";
  times: number[];
  residuals: number[];
  strays: StrayRow[];
}

export interface Panel {
  series: MeasuredSeries;
  window: Range; // The times in view.
  traces: Trace[];
}

const strayColour = "#b0176c";
const guessColours = ["#9cc8e1", "#efc09c"];
const mostErrorBars = 300;
// The residuals' share of the height.
const lowerShare = 0.38;

export function tracesOf(table: number, column: string): Trace[] {
  return currentFits.value.flatMap((fit, model): Trace[] => {
    const guess = guesses.value[model];
    if (!fit && guess) {
      const curve = { times: guess.times, values: guess.column(contenders.value[model]?.nameOf(column) ?? "") };
      return curve.values.length > 0 ? [{ model, curve, state: "guess", times: [], residuals: [], strays: [] }] : [];
    }
    const all = fit?.header?.tables[table]?.series ?? [];
    const series = all.findIndex((each) => each.column?.name === fit?.contender.nameOf(column));
    if (!fit || series < 0) return [];
    const isOwn = (each: { table: number; series: number }): boolean => each.table === table && each.series === series;
    const { residuals = [], strays = [] } = (isFitted(fit) && fit.result.residuals.find(isOwn)) || {};
    const curve = (fit.result ?? fit.progress)?.curves.find(isOwn);
    return [{ model, curve, state: fit.result && !isFitted(fit) ? "failed" : "fit", times: all[series]?.times ?? [], residuals, strays }];
  });
}

// The first and one past the last index of the `times` that are in the window.
function within(times: number[], [from, to]: Range): Range {
  const [first = 0, end = 0] = [times.findIndex((time) => time >= from), times.findIndex((time) => time > to)].map((index) => (index < 0 ? times.length : index));
  return [first, end];
}

function padded([low, high]: Range): Range {
  return [low - 0.05 * (high - low), high + 0.05 * (high - low)];
}

// A search's curve does not set the scale, so that the points stay still while it settles on them. A
// curve that misses them does, as far as leaves the points readable.
function rangeOf({ series, window, traces }: Panel): Range {
  const inView = ({ times, values }: { times: number[]; values: number[] }): number[] => values.slice(...within(times, window));
  const [low, high] = extent([inView(series)]);
  const [least, most] = extent([[low, high], ...traces.flatMap(({ curve, state }) => (curve && state !== "fit" ? [inView(curve)] : []))]);
  const reach = 3 * (high - low);
  return low <= high ? padded([Math.max(least, low - reach), Math.min(most, high + reach)]) : [least, most];
}

function axesOf({ width, height, em }: Size, panel: Panel): { upper: Axes; lower: Axes; split: number } {
  const { series, window, traces } = panel;
  const { name = "", unit = "" } = series.column ?? {};
  const split = (1 - lowerShare) * height;
  const margin = 0.01 * (window[1] - window[0]);
  const time = { title: "t (s)", range: [window[0] - margin, window[1] + margin] as Range, exact: true };
  const [low, high] = extent(traces.map(({ times, residuals }) => residuals.slice(...within(times, window))));
  const reach = low <= high ? Math.max(-low, high) : 0;
  const values = { title: axisTitle({ name, unit }), range: rangeOf(panel), exact: true };
  const residuals = { title: unit ? `residual (${unitText(unit)})` : "residual", range: padded([-reach, reach]), exact: true };
  const both = (letters: number): [Axes, Axes] => [
    new Axes({ width, height: split + 1.2 * em, em }, { ...time, title: "" }, values, letters),
    new Axes({ width, height: height - split, em }, time, residuals, letters),
  ];
  const [upper, lower] = both(Math.max(5, ...both(0).map(({ letters }) => letters)));
  return { upper, lower, split };
}

// Of the points that fall on one pixel only the first is drawn, which keeps a long table quick.
function paintPoints({ pen, em }: Sheet, axes: Axes, times: number[], values: number[], window: Range, colour: string, isHollow = false): void {
  const [first, end] = within(times, window);
  const crowding = (end - first) / (axes.box.right - axes.box.left);
  const radius = em * (crowding < 0.2 ? 0.18 : crowding < 2 ? 0.12 : 0.07);
  const rows = new Set<number>();
  let column = NaN;
  pen.fillStyle = colour;
  for (let i = first; i < end; i++) {
    const point = axes.at(times[i] ?? NaN, values[i] ?? NaN);
    if (Math.round(point.x) !== column) rows.clear();
    column = Math.round(point.x);
    if (rows.has(Math.round(point.y))) continue;
    rows.add(Math.round(point.y));
    if (crowding >= 2) {
      pen.fillRect(point.x - radius, point.y - radius, 2 * radius, 2 * radius);
      continue;
    }
    circle(pen, point, radius);
    if (isHollow) stroke(pen, colour, 1.2);
    else fill(pen, colour);
  }
}

function paintErrorBars({ pen }: Sheet, axes: Axes, { times, values, sigmas }: MeasuredSeries, window: Range): void {
  const [first, end] = within(times, window);
  if (sigmas.length === 0 || end - first > mostErrorBars) return;
  for (let i = first; i < end; i++) {
    polyline(pen, [-1, 1].map((sign) => axes.at(times[i] ?? NaN, (values[i] ?? NaN) + sign * (sigmas[i] ?? NaN))));
    stroke(pen, colours.muted, 1);
  }
}

function ring({ pen, em }: Sheet, point: Point): void {
  circle(pen, point, 0.45 * em);
  stroke(pen, strayColour, 2);
}

function strokeCurve(pen: CanvasRenderingContext2D, { model, state }: Pick<Trace, "model" | "state">, width: number): void {
  if (state === "failed") stroke(pen, "#8d97a5", width, [1, 4]);
  else stroke(pen, state === "guess" ? (guessColours[model] ?? "") : runColour(model), width, model > 0 ? [7, 6] : []);
}

function clipped({ pen }: Sheet, { box }: Axes, paint: () => void): void {
  pen.save();
  pen.beginPath();
  pen.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
  pen.clip();
  paint();
  pen.restore();
}

export function paintPanel(sheet: Sheet, panel: Panel): void {
  const { pen } = sheet;
  const { series, window, traces } = panel;
  const hasResiduals = traces.some(({ residuals }) => residuals.length > 0);
  const { upper, lower, split } = axesOf(sheet, panel);
  const isInView = ({ time }: StrayRow): boolean => time >= window[0] && time <= window[1];
  upper.paint(sheet);
  clipped(sheet, upper, () => {
    paintErrorBars(sheet, upper, series, window);
    paintPoints(sheet, upper, series.times, series.values, window, colours.ink);
    for (const trace of traces) {
      const { times = [], values = [] } = trace.curve ?? {};
      const [first, end] = within(times, window);
      const [xs = [], ys = []] = [times, values].map((list) => list.slice(Math.max(0, first - 1), end + 1));
      upper.trace(pen, xs, ys);
      // A thick line through many swings would hide the points.
      const travel = ys.reduce((sum, y, i) => sum + Math.abs(upper.y(y) - upper.y(ys[i - 1] ?? y)), 0);
      strokeCurve(pen, trace, travel > 15 * sheet.width ? 0.7 : 2);
    }
  });
  for (const { strays } of traces) for (const { time, index } of strays.filter(isInView)) ring(sheet, upper.at(time, series.values[index] ?? NaN));

  pen.save();
  pen.translate(0, split);
  const { left, right, top, bottom } = lower.box;
  lower.paint(sheet, hasResiduals);
  if (hasResiduals) {
    polyline(pen, [{ x: left, y: lower.y(0) }, { x: right, y: lower.y(0) }]);
    stroke(pen, colours.muted, 1);
  } else {
    const text = traces.some(({ state }) => state === "failed") ? "No fit, so no residuals" : "The residuals will be here";
    write(sheet, text, { x: (left + right) / 2, y: (top + bottom) / 2 }, { halo: true });
  }
  for (const { model, times, residuals, strays } of [...traces].reverse()) {
    if (residuals.length > 0) paintPoints(sheet, lower, times, residuals, window, runColour(model), model > 0);
    for (const { time, index } of strays.filter(isInView)) ring(sheet, lower.at(time, residuals[index] ?? NaN));
  }
  pen.restore();
}

// A line under a saved figure, after the mark of its curve if it has one.
export interface Caption {
  text: string;
  mark?: Pick<Trace, "model" | "state"> | "stray";
}

// The same on every screen, and fine enough to print.
export function figureFile(panels: Panel[], captions: Caption[]): Promise<Blob | null> {
  const [width, panelHeight, em] = [1000, 520, 16];
  const height = panels.length * panelHeight + (1.5 * captions.length + 1.5) * em;
  // Phones refuse a canvas of more than 16 million pixels.
  const density = Math.min(2, Math.sqrt(16e6 / (width * height)));
  const canvas = Object.assign(document.createElement("canvas"), { width: density * width, height: density * height });
  const pen = canvas.getContext("2d");
  if (!pen) return Promise.resolve(null);
  const sheet = { pen, width, height: panelHeight, em };
  pen.scale(density, density);
  pen.fillStyle = colours.paper;
  pen.fillRect(0, 0, width, height);
  for (const panel of panels) {
    paintPanel(sheet, panel);
    pen.translate(0, panelHeight);
  }
  captions.forEach(({ text, mark }, i) => {
    const y = (1.5 * i + 1) * em;
    if (mark === "stray") ring(sheet, { x: 2.5 * em, y });
    else if (mark) {
      polyline(pen, [{ x: 1.5 * em, y }, { x: 3.5 * em, y }]);
      strokeCurve(pen, mark, 2);
    }
    write(sheet, text, { x: 4.2 * em, y }, { align: "left", colour: colours.ink, size: 0.9 });
  });
  return new Promise((resolve) => canvas.toBlob(resolve));
}
