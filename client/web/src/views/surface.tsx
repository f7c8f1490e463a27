// A canvas that fills its place, and is painted again whenever a signal that its painter reads changes.

import { effect, type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Point, Sheet } from "../paint/canvas";

export type Size = Omit<Sheet, "pen">;

export function useSize(): Signal<Size> {
  return useSignal({ width: 0, height: 0, em: 16 });
}

function Layer({ size, paint }: { size: Signal<Size>; paint: (sheet: Sheet) => void }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(
    () =>
      effect(() => {
        const pen = canvas.current?.getContext("2d");
        const { width, height } = size.value;
        if (!pen || width === 0) return;
        const [columns, rows] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
        if (pen.canvas.width !== columns || pen.canvas.height !== rows) Object.assign(pen.canvas, { width: columns, height: rows });
        pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        pen.clearRect(0, 0, width, height);
        paint({ pen, ...size.value });
      }),
    [size, paint],
  );
  return <canvas ref={canvas} />;
}

interface Props extends JSX.HTMLAttributes<HTMLDivElement> {
  sized: Signal<Size>;
  // From the back to the front, so that what is still need not be painted with what moves.
  layers: ((sheet: Sheet) => void)[];
  // Given the element, for listeners of its own. What it returns takes them away again.
  attach?: ((element: HTMLElement) => () => void) | undefined;
}

export function Surface({ sized, layers, attach, ...attributes }: Props): JSX.Element {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = place.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      const em = parseFloat(getComputedStyle(element).fontSize);
      sized.value = { width: element.clientWidth, height: element.clientHeight, em };
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [sized]);
  useEffect(() => (place.current ? attach?.(place.current) : undefined), [attach]);
  return (
    <div role="img" {...attributes} class="surface" ref={place}>
      {layers.map((paint, i) => (
        <Layer key={i} size={sized} paint={paint} />
      ))}
    </div>
  );
}

export function pointerOn(event: JSX.TargetedMouseEvent<HTMLElement>): Point {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}
