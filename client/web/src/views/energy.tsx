// Bars for the kinetic and the potential energy and their sum, and for E where that is another.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { extent, withUnit } from "../numbers";
import { colours, fill, polyline, runColour, type Sheet, stroke, write } from "../paint/canvas";
import { energyUnit, hasTwoEnergies, kineticAt, potentialAt } from "../state/energies";
import { playing, time } from "../state/playback";
import { between, type Recording } from "../state/recording";
import { recordings, stale } from "../state/runs";
import { Surface, useSize } from "./surface";

const names = computed(() => ["Kinetic T", "Potential V", ...(hasTwoEnergies.value ? ["T + V", "Jacobi's E"] : ["E = T + V"])]);

function energies(recording: Recording, frame: number): number[] {
  const [kinetic, potential] = [kineticAt(recording, frame), potentialAt(recording, frame)];
  return [kinetic, potential, kinetic + potential, ...(hasTwoEnergies.value ? [between(recording.column("energy"), frame)] : [])];
}

const range = computed(() =>
  extent([[0], ...recordings.value.flatMap((each) => each.someFrames(2000).map((frame) => energies(each, frame)))]),
);

function paint(sheet: Sheet): void {
  const { pen, width, height, em } = sheet;
  const [low, high] = range.value;
  const [left, right, row] = [5.8 * em, width - 5.2 * em, height / names.value.length];
  const place = (energy: number): number => Math.min(right, Math.max(left, left + ((right - left) * (energy - low)) / (high - low || 1)));
  const thickness = (0.7 * row) / recordings.value.length;
  recordings.value.forEach((recording, run) => {
    const unit = energyUnit(recording);
    energies(recording, recording.frameAt(time.value)).forEach((energy, i) => {
      pen.beginPath();
      pen.rect(place(0), (i + 0.15) * row + run * thickness, place(energy) - place(0), thickness - 1);
      fill(pen, run === 0 ? runColour(run) : `${runColour(run)}40`);
      if (run > 0) return stroke(pen, runColour(run), 1);
      const y = (i + 0.5) * row;
      write(sheet, names.value[i] ?? "", { x: 0, y }, { align: "left", colour: colours.ink, size: 0.9 });
      // What is round-off beside the other bars is shown as nothing.
      const shown = Math.abs(energy) < 1e-6 * (high - low) ? 0 : energy;
      write(sheet, withUnit(shown, unit), { x: width, y }, { align: "right", size: 0.9 });
    });
  });
  polyline(pen, [{ x: place(0), y: 0 }, { x: place(0), y: height }]);
  stroke(pen, colours.muted, 1);
}

const layers = [paint];

// The numbers beside the bars, for a reader who cannot see them.
const description = computed(() => {
  const [recording] = recordings.value;
  if (!recording || playing.value) return "";
  return energies(recording, recording.frameAt(time.value)).map((energy, i) => `${names.value[i]}: ${withUnit(energy, energyUnit(recording))}.`).join(" ");
});

export function EnergyBars(): JSX.Element {
  return (
    <section class={hasTwoEnergies.value ? "card energy two" : "card energy"} aria-label="Energy" aria-busy={stale.value}>
      <Surface sized={useSize()} layers={layers} aria-label="Bars of the kinetic, potential and total energy" aria-description={description} />
      {hasTwoEnergies.value && <p>A support is driven, so E = Σq′∂L/∂q′ − L is not T + V.</p>}
    </section>
  );
}
