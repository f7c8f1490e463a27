// The frame of a plot: its scales, grid and lettering.

import { scaleLinear, type ScaleLinear } from "d3-scale";
import { numberText, powerOfTen, type Range } from "../numbers";
import { colours, type Point, polyline, type Sheet, stroke, write } from "./canvas";

export interface Axis {
  title: string;
  range: Range;
  exact?: boolean; // The range is not to be rounded outwards.
  decades?: boolean; // Its numbers are logarithms.
}

type Scale = ScaleLinear<number, number>;

function scaleFor({ range: [low, high], exact }: Axis, from: number, to: number, ticks: number): Scale {
  const middle = low <= high ? (low + high) / 2 : 0;
  // What varies only by round-off is shown as the constant that it is.
  const isFlat = !(high - low > 1e-9 * Math.abs(middle));
  const margin = Math.abs(middle) / 10 || 1;
  const scale = scaleLinear(isFlat ? [middle - margin, middle + margin] : [low, high], [from, to]);
  return exact && !isFlat ? scale : scale.nice(ticks);
}

function tickLabels(axis: Axis, scale: Scale, count: number): [number, string][] {
  const ticks = scale.ticks(count);
  if (axis.decades) return ticks.filter(Number.isInteger).map((tick) => [tick, powerOfTen(tick)]);
  const [first = 0, second = 1] = ticks;
  const digits = Math.ceil(Math.log10(Math.max(...ticks.map(Math.abs)) / Math.abs(second - first))) + 1;
  return ticks.map((tick) => [tick, numberText(tick, Math.min(12, Math.max(2, digits || 2)))]);
}

// Leaves out labels where they are too long to stand side by side.
function thinned(labels: [number, string][], scale: Scale, em: number): [number, string][] {
  const [first, second] = labels;
  if (!first || !second) return labels;
  const needed = (0.5 + 0.52 * Math.max(...labels.map(([, label]) => label.length))) * em;
  const every = Math.ceil(needed / Math.max(1, Math.abs(scale(second[0]) - scale(first[0]))));
  const zero = Math.max(0, labels.findIndex(([tick]) => tick === 0));
  return labels.filter((_, i) => (i - zero) % every === 0);
}

export class Axes {
  readonly x: Scale;
  readonly y: Scale;
  readonly box: { left: number; right: number; top: number; bottom: number };
  readonly letters: number; // The room for the numbers at its left.
  private readonly rows: [number, string][];
  private readonly columns: [number, string][];

  constructor(
    { width, height, em }: Omit<Sheet, "pen">,
    private readonly across: Axis,
    private readonly up: Axis,
    leastLetters = 3,
  ) {
    const [top, bottom] = [0.8 * em, height - 2.9 * em];
    const [rows, columns] = [Math.max(3, (bottom - top) / (3 * em)), Math.max(3, width / (6 * em))];
    this.y = scaleFor(up, bottom, top, rows);
    this.rows = tickLabels(up, this.y, rows);
    this.letters = Math.max(leastLetters, ...this.rows.map(([, label]) => label.length));
    this.box = { left: (2 + 0.52 * this.letters) * em, right: width - 1.2 * em, top, bottom };
    this.x = scaleFor(across, this.box.left, this.box.right, columns);
    this.columns = thinned(tickLabels(across, this.x, columns), this.x, em);
  }

  // What the plot spans, for a reader who cannot see it.
  get description(): string {
    const span = ({ title, range: [low, high] }: Axis): string => (title && low <= high ? `${title} goes from ${numberText(low, 3)} to ${numberText(high, 3)}.` : "");
    return `${span(this.up)} ${span(this.across)}`.trim();
  }

  at(x: number, y: number): Point {
    return { x: this.x(x), y: this.y(y) };
  }

  // An empty plot has no scale to number upwards.
  paint(sheet: Sheet, hasScale = true): void {
    const { pen, em } = sheet;
    const { left, right, top, bottom } = this.box;
    for (const [tick, label] of this.columns) {
      const x = this.x(tick);
      polyline(pen, [{ x, y: top }, { x, y: bottom }]);
      stroke(pen, colours.grid, 1);
      write(sheet, label, { x, y: bottom + 0.85 * em });
    }
    for (const [tick, label] of hasScale ? this.rows : []) {
      const y = this.y(tick);
      polyline(pen, [{ x: left, y }, { x: right, y }]);
      stroke(pen, colours.grid, 1);
      write(sheet, label, { x: left - 0.4 * em, y }, { align: "right" });
    }
    polyline(pen, [{ x: left, y: top }, { x: left, y: bottom }, { x: right, y: bottom }]);
    stroke(pen, colours.muted, 1);
    const lettering = { colour: colours.ink, size: 0.9 };
    write(sheet, this.across.title, { x: (left + right) / 2, y: bottom + 2.1 * em }, lettering);
    pen.save();
    pen.translate(0.8 * em, (top + bottom) / 2);
    pen.rotate(-Math.PI / 2);
    write(sheet, this.up.title, { x: 0, y: 0 }, lettering);
    pen.restore();
  }

  // Leaves the path for the caller to stroke. Points within half a pixel of the last are skipped.
  trace(pen: CanvasRenderingContext2D, xs: number[], ys: number[]): void {
    let last: Point = { x: NaN, y: NaN };
    pen.beginPath();
    xs.forEach((x, i) => {
      const next = this.at(x, ys[i] ?? NaN);
      if (Math.abs(next.x - last.x) + Math.abs(next.y - last.y) < 0.5 && i < xs.length - 1) return;
      if (Number.isNaN(last.x + last.y)) pen.moveTo(next.x, next.y);
      else pen.lineTo(next.x, next.y);
      last = next;
    });
  }
}
