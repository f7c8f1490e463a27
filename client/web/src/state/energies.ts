// The energies of a run, and the columns that the lab adds to the server's for plots and files.

import { computed } from "@preact/signals";
import { extent } from "../numbers";
import type { Recording } from "./recording";
import { recordings } from "./runs";

export function kineticAt(recording: Recording, frame: number): number {
  return recording.number(recording.header.drawing?.kinetic, frame);
}

export function potentialAt(recording: Recording, frame: number): number {
  return recording.number(recording.header.drawing?.potential, frame);
}

export function energyUnit({ header }: Recording): string {
  return header.columns.find(({ name }) => name === "energy")?.unit ?? "";
}

// Whether the column `energy`, which is Σ q′ ∂L/∂q′ − L, differs from T + V, as on a driven support.
export const hasTwoEnergies = computed(() =>
  recordings.value.some((recording) => {
    const energies = recording.column("energy");
    const parts = recording.someFrames(200).map((frame) => [kineticAt(recording, frame), potentialAt(recording, frame), energies[frame] ?? NaN]);
    const size = Math.max(...extent(parts).map(Math.abs));
    return parts.some(([kinetic = 0, potential = 0, energy = 0]) => Math.abs(kinetic + potential - energy) > 1e-9 * size);
  }),
);

export interface Plottable {
  name: string;
  unit: string;
  values: () => number[];
}

// The server's columns, and then what else the view shows. A model's own names come first, so an
// added one gets underscores until it is new.
export function plottables(recording: Recording): Plottable[] {
  const all = recording.header.columns.map(({ name, unit }, i): Plottable => ({ name, unit, values: () => recording.columns[i] ?? [] }));
  const add = (name: string, unit: string, at: (frame: number) => number): void => {
    if (all.some((each) => each.name === name)) add(`${name}_`, unit, at);
    else all.push({ name, unit, values: () => recording.times.map((_, frame) => at(frame)) });
  };
  const unit = energyUnit(recording);
  add("kinetic_energy", unit, (frame) => kineticAt(recording, frame));
  add("potential_energy", unit, (frame) => potentialAt(recording, frame));
  if (hasTwoEnergies.value) add("kinetic_plus_potential", unit, (frame) => kineticAt(recording, frame) + potentialAt(recording, frame));
  if (recording.errors.length > 0) add("estimated_error", "", (frame) => recording.errors[frame] ?? NaN);
  return all;
}
