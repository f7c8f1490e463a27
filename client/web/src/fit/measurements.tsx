// Where files are chosen, and where the user confirms how each is read.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { ReadTableResponse } from "atwood/v1/fit_pb";
import { type ColumnChoice, headingOptions } from "../course/columns";
import { numberText, symbol } from "../numbers";
import { diagnosticText, sentence } from "../server/trouble";
import { Menu, type Options, TextBox } from "../views/fields";
import { Notice, Prose } from "../views/notice";
import { changeTable, isBeingRead, readings, setSigma, setTables, type Table, tables } from "./tables";

// The end of a message that tells of a flag of `atwood fit`, for which this page has a field.
const commandLineAdvice = /(: in the lab, or)? with `--.*$/;

function Box({ caption, ...box }: { caption: string } & Parameters<typeof TextBox>[0]): JSX.Element {
  return (
    <label class="field">
      <span>{caption}</span>
      <TextBox {...box} />
    </label>
  );
}

// Which column holds one quantity, in what unit, and how uncertain it is.
function QuantityFields({ table, response, name }: { table: Table; response: ReadTableResponse; name: string }): JSX.Element {
  const series = response.reading?.series.find(({ column }) => column?.name === name);
  const headings = headingOptions(response.reading?.headings ?? []);
  const choiceOf = (wanted: string): ColumnChoice => table.columns.find((each) => each.name === wanted) ?? { name: wanted, column: "", unit: "" };
  const [choice, sigmaChoice] = [choiceOf(name), choiceOf(`sigma_${name}`)];
  const [isTime, isIgnored] = [name === "t", table.ignored.includes(name)];
  const sigma = table.sigmas.find((each) => each.name === name)?.value ?? "";
  const choose = (changed: ColumnChoice): void =>
    changeTable(table.id, {
      columns: [...table.columns.filter((each) => each.name !== changed.name), changed].filter(({ column, unit }) => column || unit),
      ignored: table.ignored.filter((each) => each !== name),
    });
  const pick = (column: string): void => (column === "ignore" ? changeTable(table.id, { ignored: [...table.ignored, name] }) : choose({ ...choice, column }));
  const automatic = series?.heading && !choice.column ? series.heading : "automatic";
  const columns: Options = [["", automatic], ...headings, ...(isTime ? [] : [["ignore", "ignore"] as Options[0]])];
  const siUnit = isTime ? "s" : (response.candidates.find((each) => each.name === name)?.unit ?? "");
  const sigmaColumns: Options = [["", series?.sigmas.length && !sigmaChoice.column ? "as headed" : "none"], ...headings];
  return (
    <div class="quantity" role="group" aria-label={isTime ? "Time" : name}>
      <b>{symbol(name)}</b>
      <Menu caption="column" label={`Column for ${name}`} options={columns} value={isIgnored ? "ignore" : choice.column} onPick={pick} />
      {!isIgnored && <Box caption="unit" label={`Unit of ${name}`} placeholder={isTime ? "as headed" : series?.tableUnit || siUnit || "SI"} value={choice.unit} onEnter={(unit) => choose({ ...choice, unit })} />}
      {!isIgnored && !isTime && (
        <>
          <Menu caption="uncertainties" label={`Column of uncertainties for ${name}`} options={sigmaColumns} value={sigmaChoice.column} onPick={(column) => choose({ ...sigmaChoice, column })} />
          <Box caption="or one for all" label={`Uncertainty of ${name}`} placeholder={`± ${siUnit}`} value={sigma} onEnter={(value) => setSigma(name, value.replace(/^(±|\+-)\s*/, ""))} />
        </>
      )}
    </div>
  );
}

function Columns({ table, response }: { table: Table; response: ReadTableResponse }): JSX.Element {
  const { runs = [], series = [] } = response.reading ?? {};
  const candidates = response.candidates.map(({ name }) => name).filter((name) => name !== "t");
  // A quantity stays once it has been shown, so that a wrong choice can be taken back.
  const seen = useSignal(new Set<string>());
  for (const name of [...series.map(({ column }) => column?.name ?? ""), ...table.columns.map((each) => each.name), ...table.ignored]) seen.value.add(name);
  const listed = candidates.filter((name) => seen.value.has(name));
  const shown = listed.length > 0 ? listed : candidates.slice(0, 1);
  const others = candidates.filter((name) => !shown.includes(name));
  const time = (field: "from" | "to" | "zero", caption: string, placeholder: string): JSX.Element => (
    <Box caption={caption} label={caption} placeholder={placeholder} value={table[field]} onEnter={(text) => changeTable(table.id, { [field]: text })} />
  );
  return (
    <>
      {(runs.length > 0 || table.run) && (
        <Menu label="Run" options={[["", "automatic"], ...runs.map((name, i): Options[0] => [runs.indexOf(name) === i && name ? name : String(i + 1), name || `run ${i + 1}`])]} value={table.run} onPick={(run) => changeTable(table.id, { run })} />
      )}
      {["t", ...shown].map((name) => <QuantityFields key={name} table={table} response={response} name={name} />)}
      {others.length > 0 && (
        <Menu label="Also measured" options={[["", "choose…"], ...others.map((name): Options[0] => [name, symbol(name)])]} value="" onPick={(name) => (seen.value = new Set([...seen.value, ...shown, name]))} />
      )}
      <div class="times">
        {time("from", "From (s)", "start")}
        {time("to", "To (s)", "end")}
        {time("zero", "t = 0 at (s)", "0")}
      </div>
    </>
  );
}

function TableCard({ table, title, onRemove }: { table: Table; title: string; onRemove: () => void }): JSX.Element {
  const { response, trouble } = readings.value.get(table.id) ?? {};
  const { series = [], notes = [] } = response?.reading ?? {};
  const [first] = series;
  const isBusy = isBeingRead(table);
  const fault = trouble ?? (response?.fault && { text: diagnosticText(response.fault).replace(commandLineAdvice, " below."), mayPass: false, diagnostic: response.fault });
  const rows = Math.max(0, ...series.map(({ times }) => times.length));
  const summary = first && !fault ? `${rows.toLocaleString("en")} ${rows === 1 ? "row" : "rows"}, from t = ${numberText(first.times[0] ?? 0, 4)} to ${numberText(first.times.at(-1) ?? 0, 4)} s.` : "";
  return (
    <section class="table" aria-label={title} aria-busy={isBusy}>
      <div class="row tight">
        <h3>{title}</h3>
        <button class="quiet" aria-label={`Remove ${title}`} onClick={onRemove}>Remove</button>
      </div>
      <p class="hint" role="status">{isBusy ? "Reading…" : summary}</p>
      <Notice trouble={fault} />
      {response && <Columns table={table} response={response} />}
      {notes.length > 0 && <p class="hint"><Prose text={notes.map(sentence).join(" ")} /></p>}
    </section>
  );
}

export function Measurements({ refusals, onFiles }: { refusals: string[]; onFiles: (files: File[]) => void }): JSX.Element {
  const list = tables.value;
  const choose = (input: HTMLInputElement): void => {
    onFiles([...(input.files ?? [])]);
    input.value = ""; // So that the same file can be chosen again.
  };
  return (
    <section class="card" aria-label="Measurements">
      <h2>Measurements</h2>
      {list.map((table, i) => (
        <TableCard key={table.id} table={table} title={list.length > 1 ? `${i + 1}: ${table.name}` : table.name} onRemove={() => setTables(list.filter((each) => each !== table))} />
      ))}
      <label class={`drop ${list.length > 0 ? "small" : ""}`}>
        <input type="file" multiple aria-label="Tables of measurements" onChange={(event) => choose(event.currentTarget)} />
        <b>{list.length > 0 ? "Add another table" : "Choose a table, or drop it here"}</b>
        {list.length === 0 && <small>Text, CSV, xlsx or phyphox's zip</small>}
      </label>
      {refusals.map((text, i) => <p key={i} class="notice" role="alert">{text}</p>)}
    </section>
  );
}
