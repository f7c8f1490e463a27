// The view of a drawing in three dimensions. It renders with WebGL, off the page, and copies the
// result onto the sheet, where the lettering is written over it. Loading it throws without WebGL.

import { signal } from "@preact/signals";
import { OrthographicCamera, WebGLRenderer } from "three";
import { colours, type Point, polyline, type Sheet, stroke, write } from "../paint/canvas";
import { dot } from "../paint/places";
import type { Camera, Figure, Pose } from "../paint/scene";
import type { Recording } from "../state/recording";
import { Builder, depthOf } from "./builder";
import { Meshes } from "./meshes";
import { type Bounds, boundsOf, Orbit } from "./orbit";

// One run at one instant.
export interface RunScene {
  figures: Figure[];
  trail?: { recording: Recording; frame: number };
}

// The model's axes, in a corner.
function paintAxes(sheet: Sheet, { right, up }: Pose, { axes }: Bounds): void {
  const { pen, em, width, height } = sheet;
  const corner = { x: width - 2.6 * em, y: height - 2.6 * em };
  axes.forEach((axis, i) => {
    const end = (ems: number): Point => ({ x: corner.x + ems * em * dot(axis, right), y: corner.y - ems * em * dot(axis, up) });
    polyline(pen, [corner, end(1.5)]);
    stroke(pen, colours.muted, 1);
    write(sheet, "xyz".charAt(i), end(2.1), { style: "italic", halo: true });
  });
}

export class Space {
  // False while the browser has taken WebGL away.
  readonly works = signal(true);
  readonly help = "Drag elsewhere or use the arrow keys to turn the view. Plus and minus zoom, and Home resets it.";
  readonly boundsOf = boundsOf;
  private readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
  private readonly meshes = new Meshes();
  private readonly orbit = new Orbit();

  constructor() {
    this.renderer.domElement.addEventListener("webglcontextlost", () => (this.works.value = false));
    this.renderer.domElement.addEventListener("webglcontextrestored", () => (this.works.value = true));
  }

  readonly attach = (element: HTMLElement): (() => void) => this.orbit.attach(element);

  poseIn(bounds: Bounds): Pose {
    return this.orbit.poseIn(bounds);
  }

  paint(sheet: Sheet, camera: Camera, bounds: Bounds, scenes: RunScene[], withForces: boolean): void {
    const { renderer, meshes } = this;
    const { pen, width, height, em } = sheet;
    if (height === 0) return;
    scenes.forEach(({ figures, trail }, run) => {
      const builder = new Builder(meshes, camera, bounds, run);
      if (run === 0) builder.grid();
      if (trail) builder.trails(trail.recording, trail.frame);
      builder.scene(figures, withForces);
    });
    meshes.flush(camera.unit);
    const canvas = renderer.domElement;
    if (canvas.width !== Math.floor(width * devicePixelRatio) || canvas.height !== Math.floor(height * devicePixelRatio)) {
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    }
    const depth = depthOf(camera, bounds);
    renderer.render(meshes.scene, new OrthographicCamera(-width / 2, width / 2, height / 2, -height / 2, -depth, depth));
    pen.drawImage(canvas, 0, 0, width, height);
    paintAxes(sheet, camera.pose, bounds);
    write(sheet, "Drag to turn; scroll or pinch to zoom", { x: em / 2, y: em / 2 }, { align: "left", size: 0.8, halo: true });
  }
}

export const space = new Space();
