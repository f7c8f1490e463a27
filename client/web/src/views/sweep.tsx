// A map of many runs over two values, or a curve over one, which fills in as they finish.

import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useEffect } from "preact/hooks";
import { interpolateViridis } from "d3-scale-chromatic";
import { Outcome } from "atwood/v1/run_pb";
import { numberText, symbol } from "../numbers";
import { Axes } from "../paint/axes";
import { colours, type Sheet } from "../paint/canvas";
import { sentence } from "../server/trouble";
import { usualModel } from "../state/runs";
import { change } from "../state/setup";
import { seconds, shownUnit } from "../state/shown_units";
import { colour, noAxis, planSweep, runTime, sides, type Sweep, sweep, trouble, sweptParameters } from "../state/sweep";
import { follow } from "../state/task";
import { Amount } from "./amount";
import { Controls } from "./controls";
import { type Cell, CsvButton } from "./csv";
import { Choice, Menu, type Options } from "./fields";
import { FurtherNotice, Prose } from "./notice";
import { Picker } from "./picker";
import { useSize } from "./surface";
import { axisOf, measure, paintPoints, picks, range, roundOffColour } from "./sweep_map";

const gradient = `linear-gradient(to right, ${[0, 0.2, 0.4, 0.6, 0.8, 1].map(interpolateViridis).join(", ")})`;

function rowsOf({ header, points }: Sweep): Cell[][] {
  const finals = header.columns.map(({ name }) => `final_${name}`);
  const names = [...header.axes.map(({ name }) => name), "outcome", "end_time", "lyapunov", ...finals, "lyapunov_uncertainty", "lyapunov_estimate", "round_off"];
  const rows = [...points]
    .sort((a, b) => Number(a.index - b.index))
    .map((point) => [
      ...point.values,
      Outcome[point.outcome].toLowerCase(),
      point.endTime,
      point.lyapunovExponent,
      ...header.columns.map((_, i) => point.finalValues[i]),
      point.lyapunovUncertainty,
      point.lyapunovEstimate,
      point.decidedByRoundOff ? "decided" : undefined,
    ]);
  return [names, ...rows];
}

// A curve has only gaps where runs could not start, so this says why.
function refusalText({ points }: Sweep): string {
  const refused = points.filter(({ outcome }) => outcome === Outcome.BAD_START);
  return refused[0] ? `${refused.length} could not start; for one of them, ${refused[0].reason}` : "";
}

function Side({ field, label }: { field: "across" | "up"; label: string }): JSX.Element {
  const names: Options = [...sweptParameters.value, ...(usualModel.value?.initialValues ?? [])].map(({ name }) => [name, symbol(name)]);
  const side = sides.value[field === "across" ? 0 : 1];
  const unit = shownUnit({ name: side?.name ?? "", unit: "" });
  return (
    <div class="row">
      <Menu
        label={label}
        options={field === "up" ? [[noAxis, "nothing"], ...names] : names}
        value={side?.name ?? noAxis}
        onPick={(name) => change({ [field]: name, [`${field}_from`]: "", [`${field}_to`]: "" })}
      />
      {side && <Amount field={`${field}_from`} label="from" value={side.first} unit={unit} />}
      {side && <Amount field={`${field}_to`} label="to" value={side.last} unit={unit} />}
    </div>
  );
}

function Key(): JSX.Element | null {
  const isMap = sweep.value?.header.axes.length === 2;
  const [low, high] = range.value;
  const decided = picks.value.filter(({ isRoundOff }) => isRoundOff).length;
  if (!isMap && decided === 0) return null;
  return (
    <p class="key">
      {isMap && (
        <>
          {measure.value.title} <b>{numberText(low)}</b> <i style={{ background: low === high ? interpolateViridis(0) : gradient }} />{" "}
          {low === high ? "throughout" : <b>{numberText(high)}</b>}
        </>
      )}
      {isMap && picks.value.some(({ value }) => Number.isNaN(value)) && (
        <>
          <i class="none" style={{ background: colours.metal }} /> could not start, or ended early
        </>
      )}
      {decided > 0 && (
        <>
          <i class="none" style={{ background: roundOffColour }} /> decided by round-off in {decided === 1 ? "one run" : `${decided} runs`}
        </>
      )}
    </p>
  );
}

export function SweepView(): JSX.Element {
  useEffect(() => follow(trouble, planSweep), []);
  const size = useSize();
  const axes = useComputed(() => new Axes(size.value, axisOf(0, { title: "", range: [0, 1] }), axisOf(1, { title: measure.value.title, range: range.value })));
  const paint = useCallback(
    (sheet: Sheet) => {
      axes.value.paint(sheet);
      paintPoints(sheet, axes.value);
    },
    [axes],
  );
  const found = sweep.value;
  const measures: Options = [
    ["lyapunov", "Lyapunov exponent"],
    ["end_time", "end time"],
    ["energy_drift", "energy drift"],
    ...(usualModel.value?.columns.slice(1) ?? []).map(({ name }): Options[0] => [`final:${name}`, `final ${symbol(name)}`]),
  ];
  const isExponent = colour.value === "lyapunov";
  const caution = isExponent ? "an exponent that cannot be told from zero is shown as zero; longer runs find weaker chaos" : "";
  const progress = found ? [`${found.points.length} of ${found.header.points} runs`, refusalText(found), caution, ...found.remarks].filter(Boolean).map(sentence) : [];
  return (
    <main class="analysis-view">
      <section class="card plot" aria-label="Sweep">
        <div class="row">
          <Side field="across" label="Across" />
          <Side field="up" label="Up" />
          <Choice field="colour" label="Show" options={measures} value={colour.value} />
          {isExponent && (
            <div class="row">
              <Amount field="follow" label="over" value={runTime.value ?? ""} unit={seconds} />
            </div>
          )}
          <Choice field="points" label="Grid" options={[["16", "coarse"], ["48", "medium"], ["128", "fine"]]} />
          <CsvButton suffix="-sweep" rows={found?.isOver && (() => rowsOf(found))} />
        </div>
        <FurtherNotice trouble={trouble.value} />
        <Picker label="Sweep map" subject={found?.header} sized={size} axes={axes} picks={picks} paint={paint} />
        <Key />
        <p class="progress" aria-live="polite" aria-busy={!found?.isOver}>
          <Prose text={progress.join(" ")} />
        </p>
      </section>
      <Controls withMethods={false} />
    </main>
  );
}
