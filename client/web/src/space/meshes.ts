// Solids and lines on three.js, given afresh for each picture. Its objects are kept and used again.
// Lengths are in the sheet's pixels, from its middle, with y upwards and z towards the viewer.

import * as three from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";
import { SolidForm } from "atwood/v1/drawing_pb";
import { facetsOf } from "../paint/solids";

// With no colour, a solid has those of its facets.
export interface Finish {
  colour?: string;
  opacity?: number;
}

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

function geometryOf(form: SolidForm): three.BufferGeometry {
  const vertices = facetsOf(form).flatMap(({ corners, colour }) => [0, 1, 2, 0, 2, 3].map((i) => ({ at: corners[i] ?? [], colour })));
  const geometry = new three.BufferGeometry()
    .setAttribute("position", new three.Float32BufferAttribute(vertices.flatMap(({ at }) => at), 3))
    .setAttribute("color", new three.Float32BufferAttribute(vertices.flatMap(({ colour }) => new three.Color(colour).toArray()), 3));
  return toCreasedNormals(geometry, Math.PI / 5);
}

// All the lines of one look, which are drawn at once.
class Strokes {
  readonly object: LineSegments2;
  private ends: number[] = [];
  private buffer = new Float32Array(0);

  constructor({ colour = "", opacity = 1 }: Finish) {
    // Mixed with the paper, since translucent segments would show where they overlap.
    const color = new three.Color(colour).convertLinearToSRGB().lerp(new three.Color(1, 1, 1), 1 - opacity).convertSRGBToLinear();
    this.object = new LineSegments2(new LineSegmentsGeometry(), new LineMaterial({ color }));
    this.object.frustumCulled = false;
  }

  add(points: three.Vector3[]): void {
    points.forEach((to, i) => {
      const from = points[i - 1];
      if (from && from.distanceToSquared(to) > 0) this.ends.push(from.x, from.y, from.z, to.x, to.y, to.z);
    });
  }

  flush(unit: number, width: number): void {
    const { object, ends } = this;
    if (ends.length > this.buffer.length) {
      this.buffer = new Float32Array(2 * ends.length);
      object.geometry.dispose();
      object.geometry = new LineSegmentsGeometry().setPositions(this.buffer);
    }
    this.buffer.set(ends);
    object.visible = ends.length > 0;
    if (object.visible) object.geometry.getAttribute("instanceStart").needsUpdate = true;
    object.geometry.instanceCount = ends.length / 6;
    object.material.linewidth = unit * width;
    this.ends = [];
  }
}

export class Meshes {
  readonly scene = new three.Scene();
  private readonly geometries = new Map<SolidForm, three.BufferGeometry>();
  private readonly materials = new Map<string, three.Material>();
  private readonly strokes = new Map<string, { strokes: Strokes; width: number }>();
  private readonly pool: three.Mesh[] = [];
  private used = 0;

  constructor() {
    const lamp = new three.DirectionalLight("white", 0.62 * Math.PI);
    lamp.position.set(-0.45, 0.7, 1);
    this.scene.add(lamp, new three.AmbientLight("white", 0.5 * Math.PI));
  }

  // `edges` are its three axes, each as long as its size along that axis.
  solid(form: SolidForm, centre: three.Vector3, edges: three.Vector3[], finish: Finish): void {
    const [x, y, z] = edges;
    if (!x || !y || !z) return;
    const mesh = (this.pool[this.used++] ??= this.newMesh());
    const { colour, opacity = 1 } = finish;
    mesh.geometry = remembered(this.geometries, form, () => geometryOf(form));
    mesh.material = remembered(this.materials, JSON.stringify(finish), () =>
      new three.MeshLambertMaterial({ ...(colour ? { color: colour } : { vertexColors: true }), opacity, transparent: opacity < 1, depthWrite: opacity === 1 }));
    mesh.matrix.makeBasis(x, y, z).setPosition(centre);
    mesh.matrixWorldNeedsUpdate = true;
  }

  // A round solid whose third axis is `length`.
  round(form: SolidForm, centre: three.Vector3, length: three.Vector3, radius: number, finish: Finish): void {
    if (!(length.lengthSq() > 0)) return;
    const turn = new three.Quaternion().setFromUnitVectors(new three.Vector3(0, 0, 1), length.clone().normalize());
    const across = [new three.Vector3(2 * radius, 0, 0), new three.Vector3(0, 2 * radius, 0)].map((edge) => edge.applyQuaternion(turn));
    this.solid(form, centre, [...across, length], finish);
  }

  ball(centre: three.Vector3, radius: number, finish: Finish): void {
    this.round(SolidForm.BALL, centre, new three.Vector3(0, 2 * radius, 0), radius, finish);
  }

  rod(from: three.Vector3, to: three.Vector3, radius: number, finish: Finish): void {
    this.round(SolidForm.CYLINDER, from.clone().lerp(to, 0.5), to.clone().sub(from), radius, finish);
  }

  // `width` is in the camera's units.
  line(points: three.Vector3[], width: number, finish: Finish): void {
    remembered(this.strokes, JSON.stringify([width, finish]), () => {
      const strokes = new Strokes(finish);
      this.scene.add(strokes.object);
      return { strokes, width };
    }).strokes.add(points);
  }

  // Makes the scene hold just what has been given since the last call.
  flush(unit: number): void {
    this.pool.forEach((mesh, i) => (mesh.visible = i < this.used));
    this.used = 0;
    for (const { strokes, width } of this.strokes.values()) strokes.flush(unit, width);
  }

  private newMesh(): three.Mesh {
    const mesh = new three.Mesh();
    mesh.matrixAutoUpdate = mesh.frustumCulled = false;
    this.scene.add(mesh);
    return mesh;
  }
}
