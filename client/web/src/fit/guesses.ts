// The motion that each model has with the values as they are set. It is drawn until there is a fit,
// so that a wrong sign, unit or zero of time can be seen beforehand.

import { signal } from "@preact/signals";
import { resumable } from "../server/calls";
import { simulation } from "../server/clients";
import { Recording } from "../state/recording";
import { frameInterval } from "../state/requests";
import { select } from "../state/setup";
import { contenders } from "./models";
import { currentFits } from "./search";
import { tables, usableReading } from "./tables";

// Each in the place of its model.
export const guesses = signal<(Recording | undefined)[]>([]);

const wanted = select(() => {
  const ends = tables.value.flatMap((table) => usableReading(table)?.series.map(({ times }) => times.at(-1) ?? 0) ?? []);
  const endTime = Math.max(0, ...ends);
  return contenders.value.map(({ start, usual }, i) =>
    endTime > 0 && !currentFits.value[i] ? { ...start, endTime, frameInterval: frameInterval(endTime, 10 * usual.columns.length) } : null,
  );
});

export function planGuesses(): (stop: AbortSignal) => Promise<void> {
  const requests = wanted.value;
  return async (stop) => {
    guesses.value = [];
    for (const [i, request] of requests.entries()) {
      if (!request) continue;
      let recording: Recording | undefined;
      try {
        for await (const part of resumable(stop, (checkpoint, call) => simulation.simulate({ ...request, checkpoint }, call))) {
          if (part.case === "header") recording = new Recording(part.value);
          if (part.case === "batch") recording?.add(part.value);
        }
      } catch {
        // Values that cannot be run get no curve, and the fit says why.
        stop.throwIfAborted();
      }
      guesses.value = requests.map((_, j) => (i === j ? recording : guesses.peek()[j]));
    }
  };
}
