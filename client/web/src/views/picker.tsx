// A plot of many runs, any of which can be picked with a pointer or with the arrow keys.

import { type ReadonlySignal, type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Axes } from "../paint/axes";
import { circle, colours, distance, type Point, type Sheet, stroke } from "../paint/canvas";
import { change, type Setting, setup, withSettings } from "../state/setup";
import { pointerOn, type Size, Surface } from "./surface";

export interface Pick extends Point {
  describe: () => string;
  settings: () => Setting[];
}

const arrows = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

interface Props {
  label: string;
  subject: unknown; // When it changes, the picks are of another plot.
  sized: Signal<Size>;
  axes: ReadonlySignal<Axes>;
  picks: ReadonlySignal<Pick[]>; // In the units of the axes.
  paint: (sheet: Sheet) => void;
}

export function Picker({ label, subject, sized, axes, picks, paint }: Props): JSX.Element {
  const current = useSignal<Pick | undefined>(undefined);
  useEffect(() => void (current.value = undefined), [current, subject]);
  const placeOf = ({ x, y }: Point): Point => axes.peek().at(x, y);
  const best = (cost: (place: Point) => number): Pick | undefined => {
    let [found, least]: [Pick | undefined, number] = [undefined, Infinity];
    for (const pick of picks.peek()) {
      const each = cost(placeOf(pick));
      if (each < least) [found, least] = [pick, each];
    }
    return found;
  };
  const nearest = (point: Point): Pick | undefined => best((place) => distance(place, point));
  const run = (pick: Pick | undefined): void => {
    if (pick) change({ view: "run", settings: withSettings(setup.peek().settings, pick.settings()) });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const way = arrows.get(event.key);
    if (event.key === "Enter") run(current.value);
    if (!way) return;
    event.preventDefault();
    const from = current.value ? placeOf(current.value) : { x: sized.value.width / 2, y: sized.value.height / 2 };
    const leastStep = 6;
    current.value =
      best((place) => {
        const ahead = (place.x - from.x) * way.x + (place.y - from.y) * way.y;
        return ahead < leastStep ? Infinity : 3 * distance(place, from) - 2 * ahead;
      }) ?? current.value;
  };
  const layers = useMemo(() => {
    const ring = ({ pen, em }: Sheet): void => {
      if (!current.value) return;
      circle(pen, axes.value.at(current.value.x, current.value.y), em / 2);
      stroke(pen, colours.paper, 5);
      stroke(pen, colours.ink, 2);
    };
    return [paint, ring];
  }, [axes, current, paint]);
  return (
    <>
      <Surface
        sized={sized}
        layers={layers}
        role="application"
        aria-label={`${label}. The arrow keys choose a point, and Enter runs it.`}
        aria-description={axes.value.description}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => (current.value = nearest(pointerOn(event)))}
        onClick={(event) => run(nearest(pointerOn(event)))}
      />
      <p class="readout" aria-live="polite">
        {current.value?.describe() ?? "Click a point to run it."}
      </p>
    </>
  );
}
