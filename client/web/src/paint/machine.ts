// Paints a scene as a machine.

import { ShapeKind } from "atwood/v1/drawing_pb";
import { symbol, withUnit } from "../numbers";
import type { Recording } from "../state/recording";
import { direction, circle, colours, distance, fill, type Point, polyline, runColour, type Sheet, stroke, towards, write } from "./canvas";
import { paintSurface, pairs, traceSpring, traceString } from "./lines";
import { along, type Place } from "./places";
import { type Camera, type Figure, isBody, isShown, slackOf, trailsOf } from "./scene";
import { facetsOf, type Solid } from "./solids";

// From the back to the front.
const layers = [
  ShapeKind.SURFACE,
  ShapeKind.CURVE,
  ShapeKind.PULLEY,
  ShapeKind.STRING,
  ShapeKind.SPRING,
  ShapeKind.ROD,
  ShapeKind.PIVOT,
  ShapeKind.BLOCK,
  ShapeKind.BODY,
  ShapeKind.POINT,
  ShapeKind.FORCE,
];

// The whole way so far is faint, and its last stretch is stronger.
export const trailStretches = [
  { frames: 3000, opacity: 0.35, width: 0.7 },
  { frames: 60, opacity: 0.6, width: 1.1 },
];

// A solid lies over its stem, and under its hinges.
function layerOf({ shape, solid }: Figure): number {
  return solid ? layers.indexOf(ShapeKind.ROD) + 0.5 : layers.indexOf(shape.kind);
}

export function hasSpoke({ shape, angle }: Figure): boolean {
  return shape.kind === ShapeKind.BODY && Number.isFinite(angle);
}

export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly unit: number;
  private readonly colour: string;

  // Run 0 is solid, and run 1 is laid over it in outline.
  constructor(
    private readonly sheet: Sheet,
    private readonly camera: Camera,
    private readonly run: number,
  ) {
    this.pen = sheet.pen;
    this.unit = camera.unit;
    this.colour = runColour(run);
  }

  scene(figures: Figure[], withForces: boolean): void {
    const shown = figures.filter((figure) => layerOf(figure) >= 0 && isShown(figure, this.run));
    for (const figure of shown.sort((a, b) => layerOf(a) - layerOf(b))) {
      if (figure.shape.kind !== ShapeKind.FORCE) this.figure(figure);
      else if (withForces) this.force(figure, figures);
    }
    this.labels(figures, withForces);
  }

  labels(figures: Figure[], withForces: boolean): void {
    if (this.run > 0) return;
    for (const figure of figures.filter((each) => each.shape.label && layerOf(each) >= 0)) {
      const label = symbol(figure.shape.label);
      const spots = figure.spots.map((spot) => this.camera.toSheet(spot));
      if (figure.shape.kind === ShapeKind.FORCE) {
        if (withForces) this.forceLabel(label, figure, figures);
      } else if (isBody(figure.shape) && !figure.solid) {
        if (spots[0]) this.bodyLabel(label, spots[0], figure);
      } else {
        this.caption(label, spots);
      }
    }
  }

  trails(recording: Recording, frame: number): void {
    for (const { frames, opacity, width } of trailStretches) {
      this.pen.globalAlpha = opacity;
      for (const path of trailsOf(recording, frame, frames)) {
        polyline(this.pen, path.map((place) => this.camera.toSheet(place)));
        stroke(this.pen, this.colour, width * this.unit);
      }
    }
    this.pen.globalAlpha = 1;
  }

  ruler(): void {
    const { em, width, height } = this.sheet;
    const metres = 10 ** Math.floor(Math.log10(width / 4 / this.camera.scale));
    const [left, right, y] = [em, em + metres * this.camera.scale, height - em];
    polyline(this.pen, [{ x: left, y: y - 4 }, { x: left, y }, { x: right, y }, { x: right, y: y - 4 }]);
    stroke(this.pen, colours.muted, 1);
    write(this.sheet, withUnit(metres, "m"), { x: right + em / 2, y: y - 2 }, { align: "left" });
  }

  private figure(figure: Figure): void {
    const { pen, unit, camera } = this;
    const spots = figure.spots.map((spot) => ({ ...camera.toSheet(spot), radius: spot.radius * camera.scale }));
    const [at] = spots;
    if (!at) return;
    const [ink, dashes] = this.run === 0 ? [colours.ink, []] : [this.colour, [3 * unit, 3 * unit]];
    switch (figure.shape.kind) {
      case ShapeKind.SURFACE:
        paintSurface(pen, spots, unit);
        break;
      case ShapeKind.CURVE:
        polyline(pen, spots);
        stroke(pen, colours.muted, 1.1 * unit, dashes);
        break;
      case ShapeKind.STRING:
        traceString(pen, spots, slackOf(figure) * camera.scale);
        stroke(pen, ink, 0.8 * unit, dashes);
        break;
      case ShapeKind.SPRING:
        for (const [from, to] of pairs(spots)) {
          traceSpring(pen, from, to, unit);
          stroke(pen, ink, 0.9 * unit);
        }
        break;
      case ShapeKind.ROD:
        polyline(pen, spots);
        stroke(pen, this.run === 0 ? colours.muted : ink, (this.run === 0 ? 2.2 : 1.2) * unit, dashes);
        break;
      case ShapeKind.PIVOT:
        this.hinge(at, 3 * unit);
        break;
      case ShapeKind.PULLEY:
        if (this.run === 0) this.pulley(at, camera.radiusOf(figure), figure.angle || 0);
        break;
      case ShapeKind.POINT:
        circle(pen, at, camera.radiusOf(figure));
        fill(pen, ink);
        stroke(pen, colours.paper, 0.6 * unit);
        break;
      default:
        if (figure.solid && figure.spots[0]) this.solid(figure.spots[0], figure.solid);
        else this.body(at, figure);
    }
  }

  private caption(label: string, spots: Point[]): void {
    const [from, to] = [spots[Math.floor((spots.length - 1) / 2)], spots[Math.ceil((spots.length - 1) / 2)]];
    if (!from || !to) return;
    const at = { x: (from.x + to.x) / 2 + 6 * this.unit, y: (from.y + to.y) / 2 - 6 * this.unit };
    write(this.sheet, symbol(label), at, { align: "left", halo: true, size: 1 });
  }

  private hinge(at: Point, radius: number): void {
    circle(this.pen, at, radius);
    fill(this.pen, colours.paper);
    stroke(this.pen, colours.ink, radius / 2.5);
  }

  private spokes(at: Point, radius: number, angle: number, count: number, colour: string): void {
    for (let i = 0; i < count; i++) {
      polyline(this.pen, [at, towards(at, (2 * Math.PI * i) / count - angle, radius)]);
      stroke(this.pen, colour, 0.9 * this.unit);
    }
  }

  private pulley(at: Point, radius: number, angle: number): void {
    circle(this.pen, at, radius);
    fill(this.pen, colours.metal);
    stroke(this.pen, colours.muted, 0.6 * this.unit);
    this.spokes(at, 0.8 * radius, angle, 3, colours.muted);
    this.hinge(at, Math.min(radius / 4, 2.5 * this.unit));
  }

  private body(at: Point, figure: Figure): void {
    const { pen, unit } = this;
    const radius = this.camera.radiusOf(figure);
    if (figure.shape.kind === ShapeKind.BLOCK) {
      const corners = [1, 3, 5, 7].map((k) => towards(at, (k * Math.PI) / 4 - (figure.angle || 0), 1.3 * radius));
      polyline(pen, corners);
      pen.closePath();
    } else {
      circle(pen, at, radius);
    }
    if (this.run === 0) fill(pen, this.colour);
    else stroke(pen, colours.paper, 2.6 * unit);
    stroke(pen, this.colour, (this.run === 0 ? 1 : 1.8) * unit);
    const colour = this.run === 0 ? colours.paper : this.colour;
    if (hasSpoke(figure)) this.spokes(at, 0.9 * radius, figure.angle, 1, colour);
  }

  private bodyLabel(label: string, at: Point, figure: Figure): void {
    const radius = this.camera.radiusOf(figure);
    if (hasSpoke(figure) || radius < 6) return;
    const size = Math.min(1.3, (1.25 * radius) / this.sheet.em);
    if ([...label].length <= 2) write(this.sheet, label, at, { colour: colours.paper, size, style: "italic 600" });
    else write(this.sheet, label, { x: at.x + 1.4 * radius, y: at.y }, { align: "left", halo: true });
  }

  // A solid is convex, so the facets that face the viewer cover it once.
  private solid(centre: Place, solid: Solid): void {
    const { pen, camera } = this;
    const sizes = camera.sizesOf(solid);
    const toSheet = (corner: number[]): Point =>
      camera.toSheet(solid.axes.reduce((sum, axis, i) => along(sum, axis, (corner[i] ?? 0) * (sizes[i] ?? 0)), centre));
    pen.globalAlpha = this.run === 0 ? 1 : 0.5;
    for (const { corners, colour } of facetsOf(solid.form)) {
      const points = corners.map(toSheet);
      const area = pairs([...points, ...points.slice(0, 1)]).reduce((sum, [a, b]) => sum + b.x * a.y - a.x * b.y, 0);
      if (!(area > 1e-6)) continue;
      polyline(pen, points);
      pen.closePath();
      fill(pen, this.run === 0 ? colour : this.colour);
      // This closes the seams between facets.
      if (this.run === 0) stroke(pen, colour, 0.7);
    }
    pen.globalAlpha = 1;
  }

  private force(figure: Figure, figures: Figure[]): void {
    const { pen, unit, camera } = this;
    const [at, tip] = camera.arrowOf(figure, figures)?.map((end) => camera.toSheet(end)) ?? [];
    if (!at || !tip) return;
    const angle = direction(at, tip);
    const colour = this.run === 0 ? colours.force : this.colour;
    const head = Math.min(distance(at, tip), 6 * unit);
    polyline(pen, [at, towards(tip, angle, -head / 2)]);
    stroke(pen, colour, 1.4 * unit);
    polyline(pen, [tip, towards(tip, angle + 2.7, head), towards(tip, angle - 2.7, head)]);
    fill(pen, colour);
  }

  private forceLabel(label: string, figure: Figure, figures: Figure[]): void {
    const arrow = this.camera.arrowOf(figure, figures);
    if (!arrow) return;
    const { x, y } = this.camera.toSheet(arrow[1]);
    write(this.sheet, label, { x: x + 4 * this.unit, y }, { colour: colours.force, align: "left", halo: true, size: 1 });
  }
}
