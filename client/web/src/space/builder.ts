// Builds a scene out of solids and lines, as paint/machine.ts paints it flat.

import { Vector3 } from "three";
import { ShapeKind, SolidForm } from "atwood/v1/drawing_pb";
import { colours, runColour } from "../paint/canvas";
import { pairs } from "../paint/lines";
import { hasSpoke, trailStretches } from "../paint/machine";
import { along, dot, type Place } from "../paint/places";
import { type Camera, type Figure, isShown, slackOf, trailsOf } from "../paint/scene";
import type { Solid } from "../paint/solids";
import type { Recording } from "../state/recording";
import type { Finish, Meshes } from "./meshes";
import type { Bounds } from "./orbit";

function samples(count: number, at: (share: number) => Vector3): Vector3[] {
  return Array.from({ length: count + 1 }, (_, i) => at(i / count));
}

// In pixels: enough for the whole motion, and for a body that has been dragged well out of it.
export function depthOf({ scale, unit }: Camera, { size }: Bounds): number {
  return 8 * size * scale + 300 * unit;
}

export class Builder {
  private readonly unit: number;
  private readonly towards: Vector3;
  // Of the bodies, and of what joins them.
  private readonly own: Finish;
  private readonly ink: Finish;

  // Run 0 is solid, and run 1 is laid over it, translucent.
  constructor(
    private readonly meshes: Meshes,
    private readonly camera: Camera,
    private readonly bounds: Bounds,
    private readonly run: number,
  ) {
    this.unit = camera.unit;
    this.towards = new Vector3().crossVectors(camera.pose.right, camera.pose.up);
    this.own = { colour: runColour(run), opacity: run === 0 ? 1 : 0.6 };
    this.ink = run === 0 ? { colour: colours.ink } : this.own;
  }

  // A level grid under the motion, along the model's axes. It shows depth, and is no part of the
  // model, so it is put behind everything.
  grid(): void {
    const { centre, height, size, radius, frame, axes } = this.bounds;
    const half = 1.1 * Math.max(radius, size / 2);
    const [u, v] = axes.filter((axis) => Math.abs(dot(axis, frame[1])) < 0.5);
    if (!u || !v) return;
    const floor = along(centre, frame[1], -height / 2);
    const lines = 5;
    for (let i = -lines; i <= lines; i++) {
      const offset = (half * i) / (lines + 0.5);
      const reach = Math.sqrt(half ** 2 - offset ** 2);
      for (const [across, way] of [[u, v], [v, u]] as const) {
        const ends = [-reach, reach].map((end) => this.at(along(along(floor, across, offset), way, end)).setZ(1 - depthOf(this.camera, this.bounds)));
        this.meshes.line(ends, 0.5, { colour: colours.metal, opacity: 0.7 });
      }
    }
  }

  trails(recording: Recording, frame: number): void {
    trailStretches.forEach(({ frames, opacity, width }, layer) => {
      for (const path of trailsOf(recording, frame, frames)) {
        // The stronger stretch is a pixel nearer, so that it lies over the other.
        const points = path.map((place) => this.at(place).add({ x: 0, y: 0, z: layer }));
        this.meshes.line(points, width, { colour: runColour(this.run), opacity: opacity + 0.15 });
      }
    });
  }

  scene(figures: Figure[], withForces: boolean): void {
    // What a solid must not hide.
    const marks = figures
      .filter(({ shape: { kind, label } }) => kind === ShapeKind.PIVOT || (kind === ShapeKind.POINT && label) || (kind === ShapeKind.FORCE && withForces))
      .flatMap(({ spots }) => spots);
    for (const figure of figures.filter((each) => isShown(each, this.run))) {
      if (figure.solid && figure.spots[0]) this.solid(figure.spots[0], figure.solid, marks);
      else if (figure.shape.kind !== ShapeKind.FORCE) this.figure(figure);
      else if (withForces) this.force(figure, figures);
    }
  }

  private turned(way: Place): Vector3 {
    const { right, up } = this.camera.pose;
    return new Vector3(dot(way, right), dot(way, up), dot(way, this.towards));
  }

  private at(place: Place): Vector3 {
    return this.turned(along(place, this.camera.pose.centre, -1)).multiplyScalar(this.camera.scale);
  }

  // The model's axes, turned by `angle` about its z.
  private axesAt(angle: number): [Vector3, Vector3, Vector3] {
    const [x = new Vector3(), y = x, z = x] = this.bounds.axes.map((axis) => this.turned(axis));
    return [x.applyAxisAngle(z, angle || 0), y.applyAxisAngle(z, angle || 0), z];
  }

  private figure(figure: Figure): void {
    const { meshes, unit, camera, ink } = this;
    const points = figure.spots.map((spot) => this.at(spot));
    const [at] = points;
    if (!at) return;
    const muted = this.run === 0 ? { colour: colours.muted } : ink;
    switch (figure.shape.kind) {
      case ShapeKind.SURFACE:
        return this.surface(points);
      case ShapeKind.CURVE:
        return meshes.line(points, 1.1, muted);
      case ShapeKind.STRING:
        return this.string(points, figure);
      case ShapeKind.SPRING:
        return pairs(points).forEach(([from, to]) => this.spring(from, to));
      case ShapeKind.ROD:
        return pairs(points).forEach(([from, to]) => meshes.rod(from, to, 1.1 * unit, muted));
      case ShapeKind.PIVOT:
        return meshes.ball(at, 3 * unit, this.run === 0 ? { colour: colours.metal } : ink);
      case ShapeKind.POINT:
        return meshes.ball(at, camera.radiusOf(figure), ink);
      case ShapeKind.PULLEY:
        return this.run === 0 ? this.pulley(at, figure) : undefined;
      case ShapeKind.BODY:
      case ShapeKind.BLOCK:
        return this.body(at, figure);
      default:
    }
  }

  // It is translucent if any of `marks` is well inside it.
  private solid(centre: Place, { form, axes, sizes }: Solid, marks: Place[]): void {
    const { camera } = this;
    const holds = (mark: Place): boolean => axes.every((axis, i) => Math.abs(dot(along(mark, centre, -1), axis)) < 0.48 * (sizes[i] ?? 0));
    const drawn = camera.sizesOf({ form, axes, sizes });
    const edges = axes.map((axis, i) => this.turned(axis).multiplyScalar((drawn[i] ?? 0) * camera.scale));
    this.meshes.solid(form, this.at(centre), edges, this.run === 0 ? { opacity: marks.some(holds) ? 0.6 : 1 } : this.own);
  }

  private body(at: Vector3, figure: Figure): void {
    const { meshes, camera, own } = this;
    const radius = camera.radiusOf(figure);
    const isBlock = figure.shape.kind === ShapeKind.BLOCK;
    const edges = this.axesAt(figure.angle).map((axis) => axis.multiplyScalar((isBlock ? 1.7 : 2) * radius));
    meshes.solid(isBlock ? SolidForm.BOX : SolidForm.BALL, at, edges, hasSpoke(figure) && this.run === 0 ? {} : own);
  }

  // It stands upright, in the plane of the model's x and z.
  private pulley(at: Vector3, figure: Figure): void {
    const radius = this.camera.radiusOf(figure);
    const [x, y] = this.axesAt(0);
    this.meshes.round(SolidForm.CYLINDER, at, y.clone().multiplyScalar(3 * this.unit), radius, { colour: colours.metal });
    for (const third of [0, 1, 2]) {
      const spoke = x.clone().applyAxisAngle(y, (2 * Math.PI * third) / 3 - (figure.angle || 0));
      this.meshes.rod(at, at.clone().addScaledVector(spoke, 0.8 * radius), 1.8 * this.unit, { colour: colours.muted });
    }
  }

  // It wraps round a pulley in the plane of its two stretches. Its last stretch takes up the slack,
  // as a parabola with about that much more length.
  private string(points: Vector3[], figure: Figure): void {
    const path = points.flatMap((point, i) => {
      const radius = (figure.spots[i]?.radius ?? 0) * this.camera.scale;
      const [before, after] = [points[i - 1], points[i + 1]].map((other) => other?.clone().sub(point));
      if (!before || !after || !(radius > 0)) return [point];
      const axis = before.clone().cross(after).normalize();
      const tangent = (to: Vector3): number => Math.acos(Math.min(1, radius / to.length()));
      const wrap = Math.max(0, 2 * Math.PI - before.angleTo(after) - tangent(before) - tangent(after));
      return samples(16, (share) => before.clone().setLength(radius).applyAxisAngle(axis, -tangent(before) - share * wrap).add(point));
    });
    const slack = slackOf(figure) * this.camera.scale;
    const [from, to] = path.slice(-2);
    if (from && to && slack > 0.5) {
      const down = this.turned(this.bounds.frame[1]).negate();
      const sag = Math.sqrt((3 * from.distanceTo(to) * slack) / 8 + slack ** 2 / 4);
      path.splice(-2, 2, ...samples(16, (share) => from.clone().lerp(to, share).addScaledVector(down, 4 * sag * share * (1 - share))));
    }
    this.meshes.line(path, 0.8, this.ink);
  }

  private spring(from: Vector3, to: Vector3): void {
    const turns = 9;
    const axis = to.clone().sub(from).normalize();
    const side = new Vector3(-axis.y, axis.x, 0);
    if (side.lengthSq() === 0) side.x = 1;
    side.setLength(4 * this.unit);
    const coil = samples(12 * turns, (share) =>
      side.clone().applyAxisAngle(axis, 2 * Math.PI * turns * share).add(from.clone().lerp(to, 0.12 + 0.72 * share)));
    this.meshes.line([from, from.clone().lerp(to, 0.12), ...coil, from.clone().lerp(to, 0.84), to], 0.9, this.ink);
  }

  // Its outline, hatched from below.
  private surface(points: Vector3[]): void {
    const mostHatches = 400;
    const down = this.turned(this.bounds.frame[1]).multiplyScalar(-4 * this.unit);
    for (const [from, to] of pairs(points)) {
      const back = from.clone().sub(to).setLength(4 * this.unit);
      const count = Math.min(mostHatches, Math.ceil(from.distanceTo(to) / (5 * this.unit)));
      for (const root of samples(count, (share) => from.clone().lerp(to, share)).slice(1)) {
        this.meshes.line([root, root.clone().add(down).add(back)], 0.5, { colour: colours.muted });
      }
    }
    this.meshes.line(points, 1, this.ink);
  }

  private force(figure: Figure, figures: Figure[]): void {
    const [from, tip] = this.camera.arrowOf(figure, figures)?.map((end) => this.at(end)) ?? [];
    if (!from || !tip) return;
    const finish = this.run === 0 ? { colour: colours.force } : this.own;
    const head = from.clone().sub(tip).clampLength(0, 7 * this.unit);
    this.meshes.rod(from, tip.clone().add(head), 0.8 * this.unit, finish);
    this.meshes.round(SolidForm.CONE, tip.clone().addScaledVector(head, 0.75), head, 0.4 * head.length(), finish);
  }
}
