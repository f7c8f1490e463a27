// Strings, springs and surfaces. Everything here is in the sheet's pixels.

import { direction, colours, distance, type Point, polyline, stroke, towards } from "./canvas";

type Pen = CanvasRenderingContext2D;

interface Spot extends Point {
  radius: number; // Of a pulley that a string goes round, or 0.
}

export function pairs<T>(list: T[]): [T, T][] {
  return list.slice(1).map((item, i) => [list[i] as T, item]);
}

// A pulley's radius, with the sign of the turn that the string makes there.
function signedRadii(spots: Spot[]): number[] {
  return spots.map((spot, i) => {
    const [before, after] = [spots[i - 1], spots[i + 1]];
    if (!before || !after) return 0;
    const turn = (spot.x - before.x) * (after.y - spot.y) - (spot.y - before.y) * (after.x - spot.x);
    return turn >= 0 ? spot.radius : -spot.radius;
  });
}

// `slack` is its length less that of the straight way. Its last stretch takes that up.
export function traceString(pen: Pen, spots: Spot[], slack: number): void {
  const radii = signedRadii(spots);
  let arrival = 0;
  pen.beginPath();
  pairs(spots).forEach(([from, to], i) => {
    const [leaving = 0, meeting = 0] = [radii[i], radii[i + 1]];
    const span = distance(from, to);
    const tilt = Math.asin(Math.max(-1, Math.min(1, (meeting - leaving) / span || 0)));
    const normal = direction(from, to) - tilt - Math.PI / 2;
    const [start, end] = [towards(from, normal, leaving), towards(to, normal, meeting)];
    const flip = leaving < 0 ? Math.PI : 0;
    pen.arc(from.x, from.y, Math.abs(leaving), arrival + flip, normal + flip, leaving < 0);
    arrival = normal;
    if (i < spots.length - 2 || !(slack > 0.5)) return pen.lineTo(end.x, end.y);
    // A parabola with about that much more length, bowed to the lower side.
    const bow = 2 * Math.sqrt((3 * span * slack) / 8 + (slack * slack) / 4);
    const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
    const control = towards(middle, normal, Math.sin(normal) < 0 ? -bow : bow);
    pen.quadraticCurveTo(control.x, control.y, end.x, end.y);
  });
}

export function traceSpring(pen: Pen, from: Point, to: Point, unit: number): void {
  const turns = 18;
  const [angle, length] = [direction(from, to), distance(from, to)];
  const coils = Array.from({ length: turns + 1 }, (_, i) => {
    const middle = towards(from, angle, length * (0.12 + (0.72 * i) / turns));
    return i % turns === 0 ? middle : towards(middle, angle + Math.PI / 2, (i % 2 ? 5 : -5) * unit);
  });
  polyline(pen, [from, ...coils, to]);
}

export function paintSurface(pen: Pen, points: Point[], unit: number): void {
  const mostHatches = 400;
  pen.beginPath();
  for (const [from, to] of pairs(points)) {
    const angle = direction(from, to);
    const count = Math.min(mostHatches, distance(from, to) / (5 * unit));
    for (let i = 1; i <= count; i++) {
      const root = towards(from, angle, (distance(from, to) * i) / count);
      const tip = towards(root, angle + 0.75 * Math.PI, 6 * unit);
      pen.moveTo(root.x, root.y);
      pen.lineTo(tip.x, tip.y);
    }
  }
  stroke(pen, colours.muted, 0.5 * unit);
  polyline(pen, points);
  stroke(pen, colours.ink, unit);
}
