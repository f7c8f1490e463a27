// The panel in which a run is set up.

import type { JSX } from "preact";
import type { DescribeModelResponse } from "atwood/v1/simulation_pb";
import { spaced } from "../numbers";
import { methods, usualStep } from "../state/requests";
import { durationOf, model, trouble, usualModel } from "../state/runs";
import { change, parseSetting, setup, setValues } from "../state/setup";
import { seconds, shownUnit } from "../state/shown_units";
import { Amount, isBare } from "./amount";
import { Choice, Menu, type Options, TextBox } from "./fields";
import { Slider } from "./sliders";

const methodOptions: Options = [...methods].map(([name, { label }]) => [name, label]);
const tolerances: Options = [["1e-3", "10⁻³"], ["1e-6", "10⁻⁶"], ["1e-9", "10⁻⁹"], ["0", "not estimated"]];

// A bare number is in the unit of its slider, as it is beside that slider.
function withSliderUnit(text: string): string {
  const { name, value } = parseSetting(text);
  return isBare(value) ? `${name} = ${value} ${shownUnit({ name, unit: "" }).unit}`.trim() : text;
}

function Versus({ usual }: { usual: DescribeModelResponse }): JSX.Element {
  const { versus } = setup.value;
  const isValue = versus.startsWith("value:");
  const options: Options = [
    ["", "nothing"],
    ["nearby", "a nearby start"],
    ["value:", "another value…"],
    ...usual.presets.map(({ name }): Options[0] => [`preset:${name}`, spaced(name)]),
    ...methodOptions.map(([name, label]): Options[0] => [`method:${name}`, label]),
  ];
  const [example] = usual.parameters;
  return (
    <>
      <Choice field="versus" label="Compare with" options={options} value={isValue ? "value:" : versus} />
      {isValue && (
        <label class="field">
          <span>Other value</span>
          <TextBox
            label="Other value"
            value={versus.slice("value:".length)}
            placeholder={example ? `${example.name} = ${example.text}` : ""}
            onEnter={(text) => change({ versus: `value:${withSliderUnit(text)}` })}
          />
        </label>
      )}
    </>
  );
}

function Sliders({ usual, list }: { usual: DescribeModelResponse; list: "parameters" | "initialValues" }): JSX.Element {
  return (
    <>
      {usual[list].map((quantity) => (
        <Slider
          key={quantity.name}
          usual={quantity}
          current={model.value?.[list].find(({ name }) => name === quantity.name)}
          isParameter={list === "parameters"}
          isSize={usual.sizes.includes(quantity.name)}
        />
      ))}
    </>
  );
}

// `withMethods` adds what only a single run takes.
export function Controls({ withMethods }: { withMethods: boolean }): JSX.Element | null {
  const usual = usualModel.value;
  const { preset, settings, method, step, versus } = setup.value;
  if (!usual) {
    return preset && trouble.value ? (
      <aside class="card controls" aria-label="Set-up">
        <button onClick={() => change({ preset: "" })}>Leave out the preset</button>
      </aside>
    ) : null;
  }
  const presets: Options = [["", "default"], ...usual.presets.map(({ name }): Options[0] => [name, spaced(name)])];
  const hasStep = method !== "auto" || (versus.startsWith("method:") && versus !== "method:auto");
  const duration = settings.find(({ name }) => name === "duration")?.value ?? `${durationOf(usual)} s`;
  return (
    <aside class="card controls" aria-label="Set-up">
      <Menu label="Preset" options={presets} value={preset} onPick={(name) => change({ preset: name, settings: [] })} />
      {withMethods && <Versus usual={usual} />}
      {usual.parameters.length > 0 && <h2>Parameters</h2>}
      <Sliders usual={usual} list="parameters" />
      <h2>Start</h2>
      <Sliders usual={usual} list="initialValues" />
      <h2>Run</h2>
      <label class="field">
        <span>Duration</span>
        <TextBox label="Duration" value={Number.isNaN(Number(duration)) ? duration : `${duration} s`} onEnter={(text) => setValues([{ name: "duration", value: text || `${durationOf(usual)} s` }])} />
      </label>
      {withMethods && <Choice field="method" label="Method" options={methodOptions} />}
      {withMethods && hasStep && <Amount field="step" label="Step" value={step || usualStep} unit={seconds} />}
      {withMethods && <Choice field="trust" label="Trust to" options={tolerances} />}
      <button disabled={settings.length === 0} onClick={() => change({ settings: [] })}>
        Reset the values
      </button>
    </aside>
  );
}
