// The Fit view: measurements and models at one side, and the figure and the results at the other.

import { untracked, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isDescribing, trouble as modelTrouble } from "../state/runs";
import { follow } from "../state/task";
import type { Trouble } from "../server/trouble";
import { Notice } from "../views/notice";
import { Chart } from "./chart";
import { planGuesses } from "./guesses";
import { Measurements } from "./measurements";
import { contenders, planRival, rival, rivalTrouble } from "./models";
import { Results } from "./results";
import { currentFits, isFitted, isRunning, runFits, stopFits } from "./search";
import { addFiles, isBeingRead, planReading, tables, usableReading } from "./tables";
import { Models } from "./unknowns";

function lacksModel(): boolean {
  return contenders.value.length < (rival.value ? 2 : 1);
}

// Whether an answer from the server is awaited, without which a fit cannot start.
function isLoading(): boolean {
  if (isDescribing.value) return true;
  return lacksModel() ? !modelTrouble.value && !rivalTrouble.value : tables.value.some(isBeingRead);
}

// What is still needed before a fit can start; empty if nothing is.
function obstacle(): string {
  const list = contenders.value;
  if (tables.value.length === 0) return "Choose a table first.";
  if (isLoading()) return "Reading…";
  if (lacksModel()) return "A model could not be read.";
  if (!tables.value.every(usableReading)) return "Settle the table's columns first.";
  const idle = list.find(({ free }) => free.length === 0);
  return idle ? `Tick what is free${list.length > 1 ? ` in model ${idle.letter}` : ""}.` : "";
}

function status(): string {
  if (isRunning.value) return "Fitting…";
  const ended = currentFits.value.filter((fit) => fit !== undefined);
  if (obstacle() || ended.length < currentFits.value.length) return obstacle();
  return ended.map((fit) => `${ended.length > 1 ? `${fit.contender.letter}: ` : ""}${!isFitted(fit) ? "No fit" : fit.result.warnings.length > 0 ? "Fitted, with warnings" : "Fitted"}.`).join(" ");
}

function Introduction(): JSX.Element {
  return (
    <section class="card introduction">
      <h2>Fit a model to your own measurements</h2>
      <ol>
        <li>Choose a table with a column of times, as Tracker, phyphox, Logger Pro, Capstone or a spreadsheet saves it.</li>
        <li>Choose the model, and check that each column has been understood.</li>
        <li>Tick the values that you want to find, and press <b>Fit</b>.</li>
      </ol>
      <p class="hint">The model's own equations of motion are fitted, so a swing need not be small. Several tables share the parameters, and each has its own start.</p>
    </section>
  );
}

export function FitView(): JSX.Element {
  const trouble = useSignal<Trouble | undefined>(undefined);
  useEffect(() => follow(trouble, planReading), [trouble]);
  useEffect(() => follow(rivalTrouble, planRival), []);
  useEffect(() => follow(trouble, planGuesses), [trouble]);
  useEffect(() => stopFits, []);
  const refusals = useSignal<string[]>([]);
  const isDragging = useSignal(false);
  const chosen = useSignal(0);
  const shown = useComputed(() => Math.max(0, Math.min(chosen.value, tables.value.length - 1)));
  const output = useRef<HTMLDivElement>(null);

  const add = (files: File[]): void => void addFiles(files).then((refused) => (refusals.value = refused));
  // The whole page takes a file, since the browser would otherwise leave the page to open it.
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isDragging.value = event.type === "dragover";
      if (event.type === "drop") add([...event.dataTransfer.files]);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  // A click on Fit also enters the field that was being typed in, and so may have to wait for a new reading.
  const isWanted = useSignal(false);
  useSignalEffect(() => {
    if (!isWanted.value || isLoading()) return;
    isWanted.value = false;
    untracked(() => {
      if (obstacle()) return;
      void runFits();
      output.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
    });
  });
  const press = (): void => (isRunning.peek() ? stopFits() : void (isWanted.value = true));
  return (
    <main class={`fit-view ${isDragging.value ? "dragging" : ""}`}>
      <div class="inputs">
        <Measurements refusals={refusals.value} onFiles={add} />
        <Notice trouble={trouble.value} />
        <Models />
        <div class="card row tight starting">
          <button class="primary" aria-label={isRunning.value ? "Stop the fit" : "Fit the model"} aria-disabled={!isRunning.value && !isLoading() && obstacle() !== ""} onClick={press}>
            {isRunning.value ? "Stop" : "Fit"}
          </button>
          <p class="hint" role="status">{status()}</p>
        </div>
      </div>
      <div class="outputs" ref={output}>
        {tables.value.length === 0 ? <Introduction /> : <Chart shown={shown} chosen={chosen} />}
        {tables.value.length > 0 && <Results table={shown.value} />}
      </div>
    </main>
  );
}
