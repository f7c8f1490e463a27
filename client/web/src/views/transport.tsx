// Play, pause, slow motion and scrubbing.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { end, playing, time } from "../state/playback";
import { recordings } from "../state/runs";
import { Choice, type Options, Switch } from "./fields";

const speeds: Options = [["0.05", "1/20"], ["0.1", "1/10"], ["0.25", "1/4"], ["0.5", "1/2"], ["1", "1×"], ["2", "2×"], ["10", "10×"]];
const notches = 1000;

const clock = computed(() => {
  const interval = recordings.value[0]?.header.frameInterval ?? 1;
  const places = Math.max(2, Math.ceil(-Math.log10(interval)) - 1);
  return `${places < 7 ? time.value.toFixed(places) : time.value.toExponential(2)} s`;
});
// A screen reader would otherwise read out every frame.
const spokenTime = computed(() => (playing.value ? "playing" : clock.value));
const notch = computed(() => Math.round((notches * time.value) / end.value) || 0);

export function Transport(): JSX.Element {
  return (
    <div class="transport">
      <button class="play" onClick={() => (playing.value = !playing.value)}>
        {playing.value ? "Pause" : "Play"}
      </button>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={spokenTime}
        max={notches}
        value={notch}
        onInput={(event) => {
          playing.value = false;
          time.value = (event.currentTarget.valueAsNumber / notches) * end.value;
        }}
      />
      <span class="clock" role="timer">
        {clock}
      </span>
      <Choice field="speed" label="Speed" options={speeds} />
      <Switch field="trail" label="Trail" />
      <Switch field="forces" label="Forces" />
    </div>
  );
}
