// From where a drawing in three dimensions is seen, and the hands and keys that change that.

import { signal } from "@preact/signals";
import { OrthographicCamera, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Drawing } from "atwood/v1/drawing_pb";
import { along, dot, type Place } from "../paint/places";
import { constant, placeOf, type Pose, type Reach, spanOf } from "../paint/scene";

// An upright cylinder that holds whole runs. Lengths are in metres.
export interface Bounds {
  centre: Place;
  radius: number;
  height: number;
  size: number; // The larger of its radius and half its height; never 0.
  // The level direction to the right of the flat picture, the vertical, and the level direction
  // towards its viewer.
  frame: [Vector3, Vector3, Vector3];
  axes: Place[]; // The model's x, y and z.
}

export function boundsOf({ figures }: Reach, drawing: Drawing | undefined): Bounds {
  const vertical = new Vector3().copy(placeOf(drawing?.vertical, constant));
  const right = new Vector3(1, 0, 0);
  const frame: Bounds["frame"] = [right, vertical, right.clone().cross(vertical)];
  const centre = new Vector3();
  const [, height = 0] = frame.map((way) => {
    const [low, high] = spanOf(figures, way);
    centre.addScaledVector(way, (low + high) / 2 || 0);
    return Math.max(0, high - low);
  });
  const radii = [0, 1, 2, 3].flatMap((eighth) => {
    const way = right.clone().applyAxisAngle(vertical, (eighth * Math.PI) / 4);
    const [low, high] = spanOf(figures, way);
    return [dot(centre, way) - low, high - dot(centre, way)];
  });
  const radius = Math.max(0, ...radii);
  const axes = (drawing?.axes ?? []).map((axis) => placeOf(axis, constant));
  return { centre, radius, height, size: Math.max(radius, height / 2) || 1, frame, axes };
}

const turnOfKey = Math.PI / 24;
const zoomOfKey = 1.25;
const turns = new Map([["ArrowLeft", [1, 0]], ["ArrowRight", [-1, 0]], ["ArrowUp", [0, 1]], ["ArrowDown", [0, -1]]]);
const zooms = new Map([["+", zoomOfKey], ["=", zoomOfKey], ["-", 1 / zoomOfKey]]);

// Its camera works in the frame of the bounds, with their size as its unit. So a view is kept from
// one run to the next.
export class Orbit {
  private readonly camera = new OrthographicCamera(-1.2, 1.2, 1.2, -1.2);
  private readonly controls = new OrbitControls(this.camera);
  private readonly changes = signal(0);
  private isAimed = false;

  constructor() {
    Object.assign(this.controls, { minZoom: 0.25, maxZoom: 200 });
    this.controls.addEventListener("change", () => this.changes.value++);
  }

  // Reading it in an effect follows the view.
  poseIn({ centre, radius, height, size, frame }: Bounds): Pose {
    void this.changes.value;
    const { camera, controls } = this;
    const { y: level, z: tilt } = frame[1];
    if (!this.isAimed) {
      // The first view is that of the flat picture.
      camera.position.set(0, tilt, level);
      camera.lookAt(controls.target);
      controls.saveState();
      this.isAimed = true;
    }
    const inDrawing = (local: Vector3): Vector3 => frame.reduce((sum, way, i) => sum.addScaledVector(way, local.getComponent(i)), new Vector3());
    return {
      centre: along(centre, inDrawing(controls.target), size),
      right: inDrawing(new Vector3(1, 0, 0).applyQuaternion(camera.quaternion)),
      up: inDrawing(new Vector3(0, 1, 0).applyQuaternion(camera.quaternion)),
      width: Math.max(2 * radius, size) / camera.zoom,
      height: Math.max(height * level + 2 * radius * tilt, size) / camera.zoom,
    };
  }

  attach(element: HTMLElement): () => void {
    const { controls } = this;
    const listening = new AbortController();
    const onKey = (event: KeyboardEvent): void => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.press(event.key)) event.preventDefault();
    };
    element.addEventListener("keydown", onKey, listening);
    element.addEventListener("dblclick", () => controls.reset(), listening);
    controls.domElement = element;
    controls.connect();
    return () => {
      listening.abort();
      controls.disconnect();
      controls.reset();
    };
  }

  // Whether the key has a meaning.
  private press(key: string): boolean {
    const { camera, controls } = this;
    if (key === "Home") controls.reset();
    else if (!turns.has(key) && !zooms.has(key)) return false;
    const [round = 0, over = 0] = turns.get(key) ?? [];
    const eye = new Spherical().setFromVector3(camera.position.sub(controls.target));
    eye.theta += round * turnOfKey;
    eye.phi += over * turnOfKey;
    camera.position.setFromSpherical(eye.makeSafe()).add(controls.target);
    camera.zoom = Math.min(controls.maxZoom, Math.max(controls.minZoom, camera.zoom * (zooms.get(key) ?? 1)));
    camera.updateProjectionMatrix();
    controls.update();
    this.changes.value++;
    return true;
  }
}
