// The figure of the fits, with the controls that choose what it shows and save it.

import { type ReadonlySignal, type Signal, useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { save } from "../download";
import { symbol } from "../numbers";
import { CsvButton, fileStem } from "../views/csv";
import { Menu, type Options } from "../views/fields";
import { Surface, useSize } from "../views/surface";
import type { Sheet } from "../paint/canvas";
import { type Caption, figureFile, paintPanel, type Panel, tracesOf } from "./figure";
import { contenders } from "./models";
import { findingsOf, findingText, rowsOf, withError } from "./report";
import { currentFits, type Fit, isFitted, isRunning } from "./search";
import { readings, tables } from "./tables";

const zooms: Options = [["1", "all times"], ...[4, 16, 64, 256].map((factor): Options[0] => [String(factor), `×${factor}`])];

function legendOf(fit: Fit): string {
  const name = `${currentFits.value.length > 1 ? `${fit.contender.letter}: ` : ""}${fit.contender.label}`;
  return fit.result && !isFitted(fit) ? `${name}: no fit, only the nearest motion found` : name;
}

function captionsOf(table: number, hasStrays: boolean): Caption[] {
  const perLine = 3;
  const models = currentFits.peek().flatMap((fit, model): Caption[] => {
    if (!fit) return [{ text: `${contenders.peek()[model]?.label}: as guessed, not yet fitted`, mark: { model, state: "guess" } }];
    if (!fit.result) return [];
    const findings = isFitted(fit) ? findingsOf(fit).filter((each) => (each.table ?? table) === table) : [];
    const values = [
      ...findings.map((each) => `${each.label}${each.value === undefined ? "" : " ="} ${findingText(each)}`),
      ...fit.result.combinations.map(({ formula, value, uncertainty, unit }) => `${formula} = ${withError(value, uncertainty, unit)}`),
    ];
    const lines = Array.from({ length: Math.ceil(values.length / perLine) }, (_, i) => values.slice(perLine * i, perLine * (i + 1)).join(",   "));
    if (fit.result.warnings.length > 0) lines.push("This fit has warnings, which are in its results.");
    return [{ text: legendOf(fit), mark: { model, state: isFitted(fit) ? "fit" : "failed" } }, ...lines.map((text) => ({ text }))];
  });
  return [{ text: `Measurements: ${tables.peek()[table]?.name ?? ""}` }, ...models, ...(hasStrays ? [{ text: "stray row", mark: "stray" as const }] : [])];
}

function PanelView({ panels, index }: { panels: ReadonlySignal<Panel[]>; index: number }): JSX.Element {
  const size = useSize();
  const layers = useMemo(() => [(sheet: Sheet) => panels.value[index] && paintPanel(sheet, panels.value[index])], [panels, index]);
  return <Surface sized={size} layers={layers} aria-label={`Measured ${symbol(panels.value[index]?.series.column?.name ?? "")} against t, with the fit and its residuals`} />;
}

// `shown` is the index of the table in view.
export function Chart({ shown, chosen }: { shown: ReadonlySignal<number>; chosen: Signal<number> }): JSX.Element {
  const zoom = useSignal("1");
  const place = useSignal(0);
  const reading = useComputed(() => {
    const { response, trouble } = readings.value.get(tables.value[shown.value]?.id ?? "") ?? {};
    return trouble || response?.fault ? undefined : response?.reading;
  });
  const panels = useComputed(() =>
    (reading.value?.series ?? []).map((series): Panel => {
      const [first = 0, last = 0] = [series.times[0], series.times.at(-1)];
      const span = (last - first) / Number(zoom.value);
      const from = first + place.value * (last - first - span);
      return { series, window: zoom.value === "1" ? [first, last] : [from, from + span], traces: tracesOf(shown.value, series.column?.name ?? "") };
    }),
  );
  const hasStrays = panels.value.some(({ traces }) => traces.some(({ strays }) => strays.length > 0));
  const guessed = panels.value[0]?.traces.filter(({ state }) => state === "guess") ?? [];
  const ended = currentFits.value.filter((fit): fit is Fit => fit?.result !== undefined);
  const saveFigure = async (): Promise<void> => {
    const file = await figureFile(panels.peek(), captionsOf(shown.peek(), hasStrays));
    if (file) save(`${fileStem()}-fit.png`, file, "image/png");
  };
  return (
    <section class="card chart" aria-label="Figure">
      <div class="row">
        {tables.value.length > 1 && (
          <Menu label="Table" options={tables.value.map(({ name }, i) => [String(i), `${i + 1}: ${name}`])} value={String(shown.value)} onPick={(index) => (chosen.value = Number(index))} />
        )}
        <Menu label="Zoom" options={zooms} value={zoom.value} onPick={(factor) => (zoom.value = factor)} />
        <input type="range" aria-label="Times in view" min={0} max={1} step={0.25 / Number(zoom.value)} value={place.value} hidden={zoom.value === "1"} onInput={(event) => (place.value = Number(event.currentTarget.value))} />
        <span class="row saving">
          <button class="quiet" disabled={panels.value.length === 0 || isRunning.value} onClick={() => void saveFigure()}>PNG</button>
          <CsvButton suffix="-fit" rows={ended.length > 0 && !isRunning.value && (() => rowsOf(ended))} />
        </span>
      </div>
      {panels.value.map((_, i) => <PanelView key={i} panels={panels} index={i} />)}
      {panels.value.length === 0 ? (
        <p class="hint">The measurements will be here once the table has been read.</p>
      ) : (
        <ul class="row legend">
          <li class="measured">measured</li>
          {currentFits.value.map((fit, i) => fit?.header && <li key={i} class={fit.result && !isFitted(fit) ? "failed" : `model-${i}`}>{legendOf(fit)}</li>)}
          {guessed.map(({ model }) => <li key={`guess ${model}`} class={`model-${model} guess`}>{currentFits.value.length > 1 && `${"AB"[model]} `}as guessed, not yet fitted</li>)}
          {hasStrays && <li class="stray">stray row</li>}
        </ul>
      )}
    </section>
  );
}
