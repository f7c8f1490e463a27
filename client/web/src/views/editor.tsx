// The model's text, with its faults marked in place and its equations beside it. It is loaded only
// when it is first shown.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { marksFor, YamlEditor } from "../editor/code";
import { FileButtons } from "../editor/files";
import { spaced } from "../numbers";
import { simulation } from "../server/clients";
import { modelDrafts, textOf } from "../state/drafts";
import { discardModel, openModel, typeModel } from "../state/editing";
import { startOf } from "../state/requests";
import { trouble as runTrouble } from "../state/runs";
import { change, select, setup } from "../state/setup";
import { useFetched } from "../state/task";
import { Discard } from "./discard";
import { Equations } from "./equations";
import { Menu, type Options } from "./fields";
import { Notice } from "./notice";
import { Motion } from "./run";

const source = select((chosen) => startOf(chosen).model);

export function Editor(): JSX.Element {
  const catalogueText = useSignal("");
  const { result: derived, trouble: textTrouble } = useFetched(() => {
    const model = source.value;
    return async (ask) => {
      const described = await ask((call) => simulation.describeModel({ model }, call));
      if (model.source?.case === "catalogName") catalogueText.value = described.text;
      return described;
    };
  });
  const { draft, text, model, preset } = setup.value;
  const shown = draft ? (textOf(draft) ?? "") : text || catalogueText.value;
  const fault = textTrouble.value;
  const { derivation, derivationWithheld, title = "", presets = [] } = derived.value ?? {};
  const options: Options = [["", "default"], ...presets.map(({ name }): Options[0] => [name, spaced(name)])];
  return (
    <main class="edit-view">
      <section class="card editor" aria-label="Editor">
        <YamlEditor label="Model text" kind="model" text={shown} marks={(doc) => marksFor(fault?.diagnostic, fault?.text ?? "", doc)} onType={typeModel} />
        <Notice trouble={fault ?? runTrouble.value} />
        <p class="row draft">
          <FileButtons name={text ? title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "model" : model} text={shown} onOpen={openModel} />
          {presets.length > 0 && <Menu label="Preset" options={options} value={preset} onPick={(name) => change({ preset: name, settings: [] })} />}
          <small>Ctrl+Space lists what may be typed.</small>
          {modelDrafts().length > 0 && <small>{draft ? "This draft is" : "Your drafts are"} kept in the Gallery until you close this tab.</small>}
          <Discard key={model} hasDraft={draft !== null} onDiscard={discardModel} />
        </p>
      </section>
      <section class={textTrouble.value ? "card equations stale" : "card equations"} aria-label="Equations" tabIndex={0}>
        {derivation && <Equations derivation={derivation} />}
        {derivationWithheld && <p>On this server, the equations are left for you to derive.</p>}
      </section>
      <Motion />
    </main>
  );
}
