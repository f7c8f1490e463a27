// The moving picture. Dragging a body in it sets the start.

import { Code, ConnectError } from "@connectrpc/connect";
import { computed, effect, signal, useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { PlaceBodyResponse } from "atwood/v1/simulation_pb";
import { type Shape, ShapeKind } from "atwood/v1/drawing_pb";
import { distance, type Point, type Sheet } from "../paint/canvas";
import { Painter } from "../paint/machine";
import { along, dot, type Place } from "../paint/places";
import { Camera, constant, type Figure, isBody, isFixed, type Pose, reachOf, sceneAt, sceneOf } from "../paint/scene";
import { simulation } from "../server/clients";
import { explain, type Trouble } from "../server/trouble";
import type { Bounds } from "../space/orbit";
import type { RunScene, Space } from "../space/space";
import { adjustmentText } from "../state/adjusting";
import { held, time } from "../state/playback";
import { recordings, runCount, start, trouble } from "../state/runs";
import { select, setValues, type Setting, withSettings } from "../state/setup";
import { Notice } from "./notice";
import { pointerOn, Surface, useSize } from "./surface";

const reach = computed(() => reachOf(recordings.value));
const looks = select(({ forces, trail }) => ({ forces: forces === "on", trail: trail === "on" }));
// The picture while a body is held, and until the run from there has come.
const placed = signal<PlaceBodyResponse | undefined>(undefined);
const refusal = signal<Trouble | undefined>(undefined);
effect(() => {
  void [runCount.value, trouble.value];
  placed.value = refusal.value = undefined;
});

// The view of three dimensions, whose code is loaded when a model first needs it. Until then, and
// without WebGL, the flat picture stands in.
const isSpatial = computed(() => recordings.value[0]?.header.drawing?.vertical !== undefined);
const loaded = signal<Space | undefined>(undefined);
const space = computed(() => (isSpatial.value && loaded.value?.works.value ? loaded.value : undefined));
effect(() => {
  if (isSpatial.value) import("../space/space").then((module) => (loaded.value = module.space), () => undefined);
});

function isHandle(shape: Shape): boolean {
  return (isBody(shape) || shape.kind === ShapeKind.POINT) && !(isSpatial.peek() && isFixed(shape));
}

// The hint stays until it has been taken.
const hasDragged = signal(false);
const canDrag = computed(() => recordings.value[0]?.header.drawing?.shapes.some((shape) => isHandle(shape) && (!isFixed(shape) || shape.solid)));
// It gives its place up to any other word under the picture.
const showsHint = computed(() => !hasDragged.value && canDrag.value && !trouble.value && !refusal.value && !adjustmentText.value);

// A shape that is held, and for a solid, where in it.
interface Hold {
  shape: string;
  grip: number[];
}

// Where the motion cannot start, the body just stays behind.
function noteRefusal(failure: unknown): undefined {
  if (ConnectError.from(failure).code === Code.FailedPrecondition) refusal.value = explain(failure);
  return undefined;
}

// The server finds each start. It is asked one thing at a time, and within its quota.
class Drag {
  private target: Point | undefined;
  private settings: Setting[] = [];
  private released = false;

  constructor(
    private readonly hold: Hold,
    private readonly pose: Pose,
    readonly from: Point,
  ) {
    held.value = true;
    void this.follow();
  }

  moveTo(target: Point): void {
    this.target = target;
  }

  release(): void {
    this.released = true;
  }

  private async follow(): Promise<void> {
    const leastInterval = 65;
    const listed = ({ x, y, z }: Place): number[] => [x, y, z];
    const fixed = { ...this.hold, right: listed(this.pose.right), up: listed(this.pose.up) };
    while (!this.released || this.target) {
      const { target } = this;
      this.target = undefined;
      const paced = new Promise((resolve) => setTimeout(resolve, target ? leastInterval : 10));
      const request = { ...start.peek(), settings: withSettings(start.peek().settings, this.settings), ...fixed };
      const answer = target && (await simulation.placeBody({ ...request, ...target }).catch(noteRefusal));
      if (answer?.settings.length) {
        this.settings = withSettings(this.settings, answer.settings);
        placed.value = answer;
        hasDragged.value = true;
      }
      await paced;
    }
    const before = start.peek();
    setValues(this.settings);
    if (start.peek() === before) placed.value = undefined;
    held.value = false;
  }
}

function scenesNow(): RunScene[] {
  if (placed.value) return [{ figures: sceneOf(placed.value.drawing, constant) }];
  return recordings.value.map((recording) => {
    const frame = recording.frameAt(time.value);
    return { figures: sceneAt(recording, frame), ...(looks.value.trail && { trail: { recording, frame } }) };
  });
}

function paint(sheet: Sheet, camera: Camera, bounds: Bounds | undefined): void {
  const { forces } = looks.value;
  const scenes = scenesNow();
  const own = new Painter(sheet, camera, 0);
  if (space.value && bounds) {
    space.value.paint(sheet, camera, bounds, scenes, forces);
    own.labels(scenes[0]?.figures ?? [], forces);
  } else {
    scenes.forEach(({ trail }, run) => trail && new Painter(sheet, camera, run).trails(trail.recording, trail.frame));
    scenes.forEach(({ figures }, run) => new Painter(sheet, camera, run).scene(figures, forces));
  }
  own.ruler();
}

// The pointer's distance from a figure, in pixels. A solid in the plane can be held anywhere. One in
// space is held by its centre or its points, so that a drag elsewhere on it turns the view.
function reachFor(figure: Figure, pointer: Point, camera: Camera): Hold & { gap: number } {
  const { shape, solid, spots: [centre = camera.pose.centre] } = figure;
  const gap = distance(camera.toSheet(centre), pointer) - camera.radiusOf(figure);
  if (!solid || isSpatial.peek()) return { shape: shape.name, grip: [], gap };
  const offset = along({ ...camera.toWorld(pointer), z: 0 }, centre, -1);
  const grip = solid.axes.map((axis) => dot(offset, axis));
  const outside = grip.map((each, i) => Math.max(0, Math.abs(each) - (solid.sizes[i] ?? 0) / 2));
  return { shape: shape.name, grip, gap: Math.hypot(...outside) * camera.scale };
}

function holdAt(pointer: Point, camera: Camera): Hold | undefined {
  const fingerWidth = 14;
  const [recording] = recordings.peek();
  const [nearest] = (recording ? sceneAt(recording, recording.frameAt(time.peek())) : [])
    .filter(({ shape }) => isHandle(shape))
    .map((figure) => reachFor(figure, pointer, camera))
    .sort((a, b) => a.gap - b.gap);
  return nearest && nearest.gap < fingerWidth ? { shape: nearest.shape, grip: nearest.grip } : undefined;
}

export function Stage(): JSX.Element {
  return (
    <>
      <Picture />
      {showsHint.value && <p class="hint">Drag a body to set the start</p>}
      <Notice trouble={refusal.value} />
    </>
  );
}

function Picture(): JSX.Element {
  const size = useSize();
  const bounds = useComputed(() => space.value?.boundsOf(reach.value, recordings.value[0]?.header.drawing));
  const camera = useComputed(() => new Camera(reach.value, size.value, looks.value.forces, bounds.value && space.value?.poseIn(bounds.value)));
  const layers = useMemo(() => [(sheet: Sheet) => paint(sheet, camera.value, bounds.value)], [camera, bounds]);
  const hand = useMemo<{ drag?: Drag | undefined }>(() => ({}), []);

  const release = (): void => {
    hand.drag?.release();
    hand.drag = undefined;
  };
  return (
    <Surface
      sized={size}
      layers={layers}
      attach={space.value?.attach}
      role={space.value ? "application" : "img"}
      {...(space.value && { tabIndex: 0 })}
      aria-label={`The machine in motion. Drag a body, or use the sliders, to set the start.${space.value ? ` ${space.value.help}` : ""}`}
      // A press on a body is taken before it can turn the view.
      onPointerDownCapture={(event) => {
        const hold = held.peek() || !event.isPrimary || event.button !== 0 ? undefined : holdAt(pointerOn(event), camera.peek());
        if (hold || hand.drag) event.stopPropagation();
        if (!hold) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        hand.drag = new Drag(hold, camera.peek().pose, pointerOn(event));
      }}
      // A finger on a body drags it, and anywhere else scrolls the page or turns the view.
      onTouchStart={(event) => hand.drag && event.preventDefault()}
      onPointerMove={(event) => {
        const pointer = pointerOn(event);
        if (hand.drag && distance(hand.drag.from, pointer) > 3) hand.drag.moveTo(camera.peek().toWorld(pointer));
        event.currentTarget.style.cursor = hand.drag ? "grabbing" : holdAt(pointer, camera.peek()) ? "grab" : space.peek() ? "move" : "";
      }}
      onPointerUp={release}
      onPointerCancel={release}
    />
  );
}
