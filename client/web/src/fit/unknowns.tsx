// Where the models are chosen, with what is free in each and the guesses.

import type { JSX } from "preact";
import type { Quantity } from "atwood/v1/model_pb";
import type { CatalogEntry } from "atwood/v1/simulation_pb";
import { spaced, symbol } from "../numbers";
import { simulation } from "../server/clients";
import { modelDrafts } from "../state/drafts";
import { blankSetup, change, setup } from "../state/setup";
import { useFetched } from "../state/task";
import { Menu, type Options, TextBox } from "../views/fields";
import { Notice } from "../views/notice";
import { changeRival, type Contender, contenders, draftKey, rival, rivalTrouble, setRival } from "./models";
import { tables, usableReading } from "./tables";

function sourceOptions(catalogue: CatalogEntry[]): Options {
  const drafts = modelDrafts().map((draft): Options[0] => [draftKey(draft), `Your draft: ${/^title: *(.+)/m.exec(draft.text)?.[1] ?? draft.model}`]);
  return [...drafts, ...catalogue.map(({ name, title }): Options[0] => [`catalog:${name}`, title])];
}

function presetOptions({ usual }: Contender, none: string): Options {
  return [["", none], ...usual.presets.map(({ name }): Options[0] => [name, spaced(name)])];
}

function Unknowns({ contender }: { contender: Contender }): JSX.Element {
  const { letter, usual, current, start, free, setFree, setValues, unset } = contender;
  const suffix = letter === "A" ? "" : ` in ${letter}`;
  const row = ({ name, text }: Quantity, isInitial: boolean): JSX.Element => {
    const isFree = free.includes(name);
    const written = start.settings.find((each) => each.name === name)?.value ?? [...current.parameters, ...current.initialValues].find((each) => each.name === name)?.text;
    return (
      <div key={name} class={`unknown ${isFree ? "free" : ""}`}>
        <label class="switch" title={name}>
          <input type="checkbox" aria-label={`${name} is free${suffix}`} checked={isFree} disabled={usual.sizes.includes(name)} onChange={() => setFree(isFree ? free.filter((each) => each !== name) : [...free, name])} />
          <span>{symbol(name)}{isInitial && "(0)"}</span>
        </label>
        <TextBox label={`Value of ${name}${suffix}`} value={written || text || "0"} onEnter={(value) => (value ? setValues([{ name, value }]) : unset(name))} />
        <small>{isFree ? "guess" : ""}</small>
      </div>
    );
  };
  return (
    <>
      {usual.parameters.map((each) => row(each, false))}
      {usual.initialValues.map((each) => row(each, true))}
    </>
  );
}

function FirstModel({ sources }: { sources: Options }): JSX.Element {
  const { model, text, draft, preset } = setup.value;
  const [first] = contenders.value;
  const pick = (source: string): void => {
    if (source === "text") return;
    const found = modelDrafts().find((each) => draftKey(each) === source);
    const chosen = found ? { model: found.model, text: found.text, draft: { owner: found.owner, model: found.model, branch: found.branch } } : { model: source.replace("catalog:", "") };
    change({ ...blankSetup, view: "fit", ...chosen });
    if (rival.peek()?.source === "same") setRival(undefined);
    changeRival({ names: {} });
  };
  const value = draft ? draftKey(draft) : text ? "text" : `catalog:${model}`;
  return (
    <section class="card" aria-label="Model A">
      <h2 class={rival.value && "model-0"}>{rival.value ? "Model A" : "Model"}</h2>
      <Menu caption="Model" label="Model to fit" options={value === "text" ? [["text", "The one in this link"], ...sources] : sources} value={value} onPick={pick} />
      {first && first.usual.presets.length > 0 && <Menu label="Preset" options={presetOptions(first, "default")} value={preset} onPick={(name) => change({ preset: name, settings: [] })} />}
      <p class="hint">Tick what the fit is to find, and give a rough guess. The rest keep their values.</p>
      {first && <Unknowns contender={first} />}
    </section>
  );
}

// For each measured quantity that the second model has no column for.
function Renaming({ second }: { second: Contender }): JSX.Element {
  const own = second.current.columns.slice(1).map(({ name }) => name);
  const measured = new Set(tables.value.flatMap((table) => usableReading(table)?.series.map(({ column }) => column?.name ?? "") ?? []));
  const options: Options = [["", "choose…"], ...own.map((name): Options[0] => [name, symbol(name)])];
  const rename = (name: string, other: string): void => changeRival({ names: { ...rival.peek()?.names, [name]: other } });
  return (
    <>
      {[...measured].filter((name) => !own.includes(name)).map((name) => (
        <Menu key={name} caption={`${symbol(name)} is its`} label={`Name of ${name} in B`} options={options} value={second.nameOf(name) === name ? "" : second.nameOf(name)} onPick={(other) => rename(name, other)} />
      ))}
    </>
  );
}

function SecondModel({ sources }: { sources: Options }): JSX.Element {
  const [chosen, second] = [rival.value, contenders.value[1]];
  const pick = (source: string): void => setRival(source ? { source, preset: "", settings: [], free: setup.peek().free.split(","), names: {} } : undefined);
  // A preset such as a massless string is a claim about its parameters, which a fit would undo if they stayed free.
  const pickPreset = (preset: string): void => {
    const set = second?.usual.presets.find(({ name }) => name === preset)?.settings.map(({ name }) => name) ?? [];
    const isClaimed = (name: string): boolean => set.includes(name) && !!second?.usual.parameters.some((each) => each.name === name);
    changeRival({ preset, settings: chosen?.settings.filter(({ name }) => !set.includes(name)), free: chosen?.free.filter((name) => !isClaimed(name)) });
  };
  return (
    <section class="card" aria-label="Model B">
      {chosen && <h2 class="model-1">Model B</h2>}
      <Menu label="Compare with" options={[["", "nothing"], ["same", "a variant of it"], ...sources]} value={chosen?.source ?? ""} onPick={pick} />
      {chosen && <Notice trouble={rivalTrouble.value} />}
      {chosen && second && (
        <>
          {second.usual.presets.length > 0 && <Menu caption="Preset" label="Preset of B" options={presetOptions(second, chosen.source === "same" ? "as in A" : "default")} value={chosen.preset} onPick={pickPreset} />}
          <Renaming second={second} />
          <Unknowns contender={second} />
        </>
      )}
    </section>
  );
}

export function Models(): JSX.Element {
  const catalogue = useFetched(() => async (ask) => (await ask((call) => simulation.listModels({}, call))).models);
  const sources = sourceOptions(catalogue.result.value ?? []);
  return (
    <>
      <FirstModel sources={sources} />
      <SecondModel sources={sources} />
    </>
  );
}
