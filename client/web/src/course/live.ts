// What a page fetches again by itself, since other people and the clock change it.

import { type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { serverNow } from "../server/clients";
import { type Ask, type Fetched, useFetched } from "../state/task";
import { changes } from "./calls";

// All in milliseconds. The server's clock is known only to a second or two, so a moment is watched for a while.
const watchAfterMoment = 4000;
const leastWait = 1000;
// A whole class waits for the same moment, and should not all ask at once.
const spread = 1500;
// A slow server is asked less often: a page waits this many times as long as its last fetch took.
const restPerWork = 5;

export interface Pace {
  seconds: number; // Between fetches, on average.
  moments?: (Timestamp | undefined)[]; // When the result is known to change.
}

function waitFor({ seconds, moments = [] }: Pace, took: number): number {
  const waits = moments.flatMap((moment) => (moment ? [timestampMs(moment) - serverNow()] : [])).filter((wait) => wait > -watchAfterMoment);
  const usual = Math.max(1000 * seconds, restPerWork * Math.min(took, 10_000)) * (0.8 + 0.4 * Math.random());
  return Math.min(usual, ...waits.map((wait) => Math.max(wait, leastWait) + spread * Math.random()));
}

// As useFetched, and again after `changes`, at its `pace`, and when the reader comes back to the page.
// A hidden page asks for nothing.
export function useLive<T>(plan: () => (ask: Ask) => Promise<T>, pace: (result: T | undefined) => Pace): Fetched<T> {
  const turns = useSignal(0);
  const began = useRef(0);
  const fetched = useFetched(() => {
    void [changes.value, turns.value];
    began.current = performance.now();
    return plan();
  });
  useSignalEffect(() => {
    const [result, trouble] = [fetched.result.value, fetched.trouble.value];
    // Only a new token helps with that, and it starts a fetch itself.
    if (trouble?.code === Code.Unauthenticated || (result === undefined && !trouble)) return undefined;
    const refresh = (): void => {
      if (!document.hidden) turns.value++;
    };
    const timer = setTimeout(refresh, waitFor(pace(result), performance.now() - began.current));
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  });
  return fetched;
}
