// Plays a recorded run with the lab's painter, in the page that the Python package makes for a
// notebook. After a change here or in paint/, run `node player.mjs` in client/web.

import { ShapeKind } from "atwood/v1/drawing_pb";
import type { Batch, Header } from "atwood/v1/run_pb";
import { withUnit } from "../numbers";
import { Painter } from "../paint/machine";
import { Camera, reachOf, sceneAt } from "../paint/scene";
import { Recording } from "../state/recording";

// Written by client/python/atwood/_animation.py.
interface Film {
  header: Header;
  end: number; // The time of the last frame. The others are `header.frameInterval` apart.
  frames: number;
  series: string[]; // Each is little-endian 32-bit floats, in base 64.
  speed: number; // Seconds of motion in each second.
  forces: boolean;
}

declare const film: Film;

function decoded(text: string): number[] {
  return [...new Float32Array(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer)];
}

function find<Kind extends Element>(selector: string, kind: new () => Kind): Kind {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page has no ${selector}`);
  return element;
}

const canvas = find("canvas", HTMLCanvasElement);
const button = find("button", HTMLButtonElement);
const slider = find("#time", HTMLInputElement);
const clock = find("#clock", HTMLElement);
const forces = find("#forces", HTMLInputElement);

const recording = new Recording(film.header);
const times = Array.from({ length: film.frames }, (_, i) => (i + 1 < film.frames ? i * film.header.frameInterval : film.end));
const drawingSeries = film.series.map((text) => ({ values: decoded(text) }));
recording.add({ columns: [{ values: times }], drawingSeries, errors: [] } as unknown as Batch);
const reach = reachOf([recording]);

const restSeconds = 1; // On the last frame, before it starts again.
let time = 0;
let isPlaying = false;
let isInView = true;
let request = 0;

function paint(): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const sheet = { pen, width: canvas.clientWidth, height: canvas.clientHeight, em: 14 };
  canvas.width = sheet.width * devicePixelRatio;
  canvas.height = sheet.height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const shown = Math.min(time, film.end);
  const frame = recording.frameAt(shown);
  const painter = new Painter(sheet, new Camera(reach, sheet, forces.checked), 0);
  painter.trails(recording, frame);
  painter.scene(sceneAt(recording, frame), forces.checked);
  painter.ruler();
  slider.valueAsNumber = film.end > 0 ? shown / film.end : 0;
  clock.textContent = `t = ${film.end >= 0.5 && film.end < 1e4 ? `${shown.toFixed(2)} s` : withUnit(Number(shown.toPrecision(3)), "s")}`;
  slider.setAttribute("aria-valuetext", clock.textContent);
}

// A notebook may hold many players, so one that cannot be seen does no work.
function play(wanted: boolean): void {
  isPlaying = wanted;
  button.textContent = wanted ? "Pause" : "Play";
  cancelAnimationFrame(request);
  let before: number | undefined;
  const advance = (now: number): void => {
    time += (Math.min(now - (before ?? now), 200) / 1000) * film.speed;
    if (time > film.end + restSeconds * film.speed) time = 0;
    before = now;
    paint();
    request = requestAnimationFrame(advance);
  };
  if (isPlaying && isInView) request = requestAnimationFrame(advance);
}

forces.checked = film.forces;
find("label", HTMLElement).hidden = !film.header.drawing?.shapes.some(({ kind }) => kind === ShapeKind.FORCE);
forces.onchange = paint;
button.onclick = () => play(!isPlaying);
slider.oninput = () => {
  time = slider.valueAsNumber * film.end;
  play(false);
  paint();
};
new ResizeObserver(paint).observe(canvas);
new IntersectionObserver((sightings) => {
  isInView = sightings.at(-1)?.isIntersecting ?? true;
  play(isPlaying);
}).observe(canvas);
paint();
play(film.end > 0 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
