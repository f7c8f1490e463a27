// A drawing at one instant, and where it goes on the sheet.

import { type Drawing, type Scalar, type Shape, ShapeKind, type Vector } from "atwood/v1/drawing_pb";
import { extent, type Range } from "../numbers";
import type { Recording } from "../state/recording";
import type { Point, Sheet } from "./canvas";
import { along, dot, norm, type Place, rightward, upward } from "./places";
import { type Solid, solidOf, support } from "./solids";

export interface Spot extends Place {
  radius: number; // Of a pulley that a string goes round, or 0.
}

// A shape with its numbers filled in. Those that it lacks are NaN.
export interface Figure {
  shape: Shape;
  spots: Spot[];
  force: Place;
  mass: number;
  radius: number;
  angle: number;
  length: number;
  solid: Solid | undefined;
}

type Reader = (scalar: Scalar | undefined) => number;

// For numbers that are the same in every frame.
export const constant: Reader = (scalar) => scalar?.value.value ?? NaN;

export function placeOf(vector: Vector | undefined, number: Reader): Place {
  return { x: number(vector?.x), y: number(vector?.y), z: vector?.depth ? number(vector.depth) : 0 };
}

export function isBody({ kind }: Shape): boolean {
  return kind === ShapeKind.BODY || kind === ShapeKind.BLOCK;
}

export function isFixed({ points }: Shape): boolean {
  return points.every(({ position }) => [position?.x, position?.y, position?.depth].every((each) => each?.value.case !== "series"));
}

// What never moves is the same in two runs, or nearly, so only the first shows it.
export function isShown({ shape }: Figure, run: number): boolean {
  return run === 0 || isBody(shape) || !isFixed(shape);
}

// By how much a string is longer than the straight way through its points.
export function slackOf({ spots, length }: Figure): number {
  return spots.reduce((left, spot, i) => left - norm(along(spot, spots[i - 1] ?? spot, -1)), length);
}

export function sceneOf(drawing: Drawing | undefined, number: Reader): Figure[] {
  const figures = (drawing?.shapes ?? []).map((shape) => ({
    shape,
    spots: shape.points.map(({ position, radius }) => ({ ...placeOf(position, number), radius: Math.abs(number(radius)) || 0 })),
    force: placeOf(shape.force, number),
    mass: number(shape.mass),
    radius: Math.abs(number(shape.radius)),
    angle: number(shape.angle),
    length: number(shape.length),
    solid: shape.solid && solidOf(shape.solid.form, shape.solid.axes.map((axis) => placeOf(axis, number)), shape.solid.sizes.map(number)),
  }));
  return figures.filter(({ shape, spots, solid }) => spots.every(({ x, y, z }) => Number.isFinite(x + y + z)) && (solid || !shape.solid));
}

export function sceneAt(recording: Recording, frame: number): Figure[] {
  return sceneOf(recording.header.drawing, (scalar) => recording.number(scalar, frame));
}

// The path of each shape that leaves a trail, from `frame` back through at most `frames`. Many
// trails are each shorter, so that the picture keeps up.
export function trailsOf(recording: Recording, frame: number, frames: number): Place[][] {
  const mostPoints = 30_000;
  const shapes = (recording.header.drawing?.shapes ?? []).filter(({ trail }) => trail);
  const length = Math.min(frames, mostPoints / shapes.length);
  return shapes.map(({ points }) => {
    const path = [];
    for (let at = frame; at >= 0 && at > frame - length; at = Math.ceil(at) - 1) {
      path.push(placeOf(points[0]?.position, (scalar) => recording.number(scalar, at)));
    }
    return path;
  });
}

// How far the figures reach along a unit vector.
export function spanOf(figures: Figure[], way: Place): Range {
  const back = { x: -way.x, y: -way.y, z: -way.z };
  let [low, high] = [Infinity, -Infinity];
  for (const { spots, radius, solid } of figures) {
    const behind = solid ? support(solid, back) : radius || 0;
    const ahead = solid ? support(solid, way) : behind;
    if (!Number.isFinite(ahead)) continue;
    for (const spot of spots) {
      low = Math.min(low, dot(spot, way) - behind);
      high = Math.max(high, dot(spot, way) + ahead);
    }
  }
  return [low, high];
}

// What it takes to show whole runs.
export interface Reach {
  figures: Figure[]; // From frames throughout the runs.
  across: Range;
  up: Range;
  mass: number;
  force: number;
}

export function reachOf(recordings: Recording[]): Reach {
  const figures = recordings.flatMap((each) => each.someFrames(300).flatMap((frame) => sceneAt(each, frame)));
  // A brief peak should not shrink every other arrow to nothing.
  const forces = figures.map(({ force }) => norm(force)).filter((size) => size > 0);
  forces.sort((a, b) => a - b);
  const mass = extent([figures.map((figure) => figure.mass)])[1];
  const [across, up] = [spanOf(figures, rightward), spanOf(figures, upward)];
  return { figures, across, up, mass, force: forces[Math.floor(0.9 * forces.length)] ?? 1 };
}

// What a camera looks at, and from where. It shows at least `width` by `height` metres.
export interface Pose {
  centre: Place;
  right: Place;
  up: Place;
  width: number;
  height: number;
}

function facing({ across: [left, right], up: [bottom, top] }: Reach): Pose {
  const centre = { x: (left + right) / 2, y: (bottom + top) / 2, z: 0 };
  return { centre, right: rightward, up: upward, width: right - left, height: top - bottom };
}

// A parallel projection, so that one ruler serves at every depth.
export class Camera {
  readonly scale: number; // Pixels to the metre.
  readonly unit: number; // The size of a line or a hinge, in pixels.

  constructor(
    readonly reach: Reach,
    private readonly sheet: Omit<Sheet, "pen">,
    roomForArrows = false,
    readonly pose = facing(reach),
  ) {
    const { width, height } = sheet;
    this.unit = Math.max(0.75, Math.min(width, 1.2 * height) / 290);
    const margin = 2 * this.unit * (roomForArrows ? 58 : 22);
    const scale = Math.min((width - margin) / pose.width, (height - margin) / pose.height);
    this.scale = scale > 0 && Number.isFinite(scale) ? scale : height / 4;
  }

  toSheet(place: Place): Point {
    const { centre, right, up } = this.pose;
    const offset = along(place, centre, -1);
    return { x: this.sheet.width / 2 + dot(offset, right) * this.scale, y: this.sheet.height / 2 - dot(offset, up) * this.scale };
  }

  // In metres along the pose's `right` and `up`.
  toWorld({ x, y }: Point): Point {
    const origin = this.toSheet({ x: 0, y: 0, z: 0 });
    return { x: (x - origin.x) / this.scale, y: (origin.y - y) / this.scale };
  }

  // In pixels. A body with no true size looks as heavy as it is, and a solid counts as its centre.
  radiusOf({ shape, radius, mass, solid }: Figure): number {
    if (solid || shape.kind === ShapeKind.POINT) return 2.4 * this.unit;
    if (radius > 0) return Math.max(radius * this.scale, 2 * this.unit);
    return this.unit * 11 * Math.max(0.45, Math.cbrt(mass / this.reach.mass) || 0.9);
  }

  // In metres, with enough thickness to be seen.
  sizesOf({ sizes }: Solid): number[] {
    return sizes.map((size) => Math.max(size, (4 * this.unit) / this.scale));
  }

  // Where a force's arrow starts and ends, unless it is too short to see. It starts from the edge of
  // a body that it acts on.
  arrowOf({ force, spots: [spot] }: Figure, figures: Figure[]): [Place, Place] | undefined {
    const length = 40 * this.unit * Math.min(3, norm(force) / this.reach.force);
    if (!spot || !(length > 2 * this.unit)) return undefined;
    const body = figures.find((each) => isBody(each.shape) && each.spots.every((other) => norm(along(other, spot, -1)) === 0));
    const edge = body ? this.radiusOf(body) : 0;
    const at = (pixels: number): Place => along(spot, force, pixels / this.scale / norm(force));
    return [at(edge), at(edge + length)];
  }
}
