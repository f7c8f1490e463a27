// A fit's results in words, as settings, and as a table to save.

import type { Quantity } from "atwood/v1/model_pb";
import { numberText, powerOfTen, symbol, unitText } from "../numbers";
import type { Setting } from "../state/setup";
import { numberWithUnit, type Scale, scaleOf } from "../units";
import type { Cell } from "../views/csv";
import { type Fit, isFitted } from "./search";

// The error has two figures, and the value ends at the same place: "9.812 ± 0.023 m/s²".
export function withError(value: number, error: number, unit: string): string {
  if (!(error > 0 && Number.isFinite(error))) return `${numberText(value, 10)} ± ${numberText(error)} ${unitText(unit)}`.trim();
  const exponentOf = (number: number): number => Number(number.toExponential(1).split("e")[1]);
  const lead = Math.floor(Math.log10(Math.max(Math.abs(value), error)));
  const last = Math.max(exponentOf(error) - 1, lead - 14);
  const power = lead < -3 || lead > 4 || last > 0 ? lead : 0;
  const [first, second] = [value, error].map((each) => (each / 10 ** power).toFixed(Math.max(0, power - last)));
  const pair = `${first?.replace(/^-(?=[0.]*$)/, "").replace("-", "−")} ± ${Number(second) > 0 ? second : numberText(error / 10 ** power, 2)}`;
  return `${power === 0 ? pair : `(${pair})×${powerOfTen(power)}`} ${unitText(unit)}`.trim();
}

export interface Finding {
  name: string;
  label: string; // With its table's number, if there are several.
  table: number | undefined;
  scale: Pick<Scale, "unit" | "size">; // The unit in which the model writes it.
  value: number | undefined;
  error: number | undefined;
}

// One for each unknown. During the search they have its present values, and no errors.
export function findingsOf({ contender, header, progress, result }: Fit): Finding[] {
  const quantities: Quantity[] = [...contender.usual.parameters, ...contender.usual.initialValues];
  return (header?.unknowns ?? []).map(({ name, table, unit }, i) => {
    const usual = quantities.find((each) => each.name === name);
    const written = usual && scaleOf(usual, table === undefined);
    const suffix = table === undefined ? "" : header?.tables.length === 1 ? "(0)" : `(0), table ${table + 1}`;
    return {
      name,
      label: symbol(name) + suffix,
      table,
      scale: written?.unit ? written : { unit, size: 1 },
      value: result ? result.values[i]?.value : progress?.values[i],
      error: result?.values[i]?.uncertainty,
    };
  });
}

export function findingText({ value, error, scale: { unit, size } }: Finding): string {
  if (value === undefined) return "not determined";
  return error === undefined ? `${numberText(value / size, 5)} ${unitText(unit)}` : withError(value / size, error / size, unit);
}

// The initial values are those of one table. Each value is rounded to a thousandth of its error.
export function settingsOf(fit: Fit, table: number): Setting[] {
  return findingsOf(fit).flatMap(({ name, table: own = table, value, error = 0, scale }) => {
    if (value === undefined || own !== table) return [];
    const digits = Math.min(15, Math.max(4, Math.ceil(Math.log10(Math.abs(value) / error)) + 4 || 15));
    return [{ name, value: `${Number((value / scale.size).toPrecision(digits))} ${scale.unit}`.trim() }];
  });
}

// Criteria can be compared only if they are of the same numbers, with the same weights.
function haveSameData(a: Fit, b: Fit): boolean {
  const [first, second] = [a, b].map(({ header }) =>
    (header?.tables ?? []).flatMap(({ series }, i) => series.map(({ values, sigmas }) => [i, values.length, values[0], values.at(-1), sigmas[0]].join())).sort().join(";"),
  );
  return first === second;
}

// The steps are Burnham and Anderson's rule of thumb for differences in Akaike's criterion.
export function verdictOn(a: Fit, b: Fit): string {
  if (!isFitted(a) || !isFitted(b)) {
    const fitted = [a, b].find(isFitted);
    return fitted ? `Only model ${fitted.contender.letter} was fitted, so there are no criteria to compare.` : "Neither model was fitted.";
  }
  if (!haveSameData(a, b)) return "The models were not fitted to the same measurements, so their criteria cannot be compared. Ignore the columns that only one of them has.";
  const gap = a.result.informationCriterion - b.result.informationCriterion;
  const [better, size] = [(gap < 0 ? a : b).contender.letter, Math.abs(gap)];
  if (!(size >= 2)) return `The measurements do not tell the models apart: their criteria differ by ${(size || 0).toFixed(1)}.`;
  return `The measurements ${size < 10 ? "lean towards" : "clearly favour"} model ${better}: its criterion is lower by ${size.toFixed(1)}.`;
}

// Everything is in SI units. A row's `kind` says what it holds.
export function rowsOf(list: Fit[]): Cell[][] {
  const rows: Cell[][] = [["model", "kind", "name", "table", "value", "uncertainty", "unit", "note"]];
  for (const fit of list) {
    const { contender, header, result } = fit;
    if (!header || !result) continue;
    const add = (kind: string, ...cells: Cell[]): unknown => rows.push([contender.letter, kind, ...Array.from({ length: 6 }, (_, i) => cells[i])]);
    const note = (kind: string, text: string): unknown => add(kind, "", "", "", "", "", text);
    const tableName = (table: number | undefined): string | undefined => (table === undefined ? "" : header.tables[table]?.name);
    note("model", contender.label);
    if (!isFitted(fit)) {
      note("no fit", result.reason);
      continue;
    }
    header.unknowns.forEach(({ name, table, unit }, i) => {
      const { value, uncertainty } = result.values[i] ?? {};
      add("fitted", name, tableName(table), value, uncertainty, unit, value === undefined ? "not determined" : "");
    });
    for (const { formula, value, uncertainty, unit } of result.combinations) add("combination", formula, "", value, uncertainty, unit);
    for (const { name, value, unit, text } of [...contender.current.parameters, ...contender.current.initialValues]) {
      // A formula may depend on what was fitted, so its value at the guesses would mislead.
      if (!contender.free.includes(name)) add("not free", name, "", !text || numberWithUnit.test(text) ? value : "", "", unit, text);
    }
    const names = header.unknowns.map(({ name, table }) => (table === undefined || header.tables.length === 1 ? name : `${name} (table ${table + 1})`));
    result.values.forEach(({ correlations }, i) =>
      correlations.slice(0, i).forEach((each, j) => result.values[j]?.value !== undefined && add("correlation", `${names[j]} with ${names[i]}`, "", each)),
    );
    if (result.chiSquared !== undefined) add("statistic", "chi_squared", "", result.chiSquared);
    add("statistic", "degrees_of_freedom", "", Number(result.degreesOfFreedom));
    add("statistic", "information_criterion", "", result.informationCriterion);
    for (const { table, series, rms, strays } of result.residuals) {
      const column = header.tables[table]?.series[series]?.column;
      add("rms residual", column?.name, tableName(table), rms, "", column?.unit);
      for (const { line, time } of strays) add("stray row", column?.name, tableName(table), time, "", "s", `line ${line}`);
    }
    for (const { message } of result.warnings) note("warning", message);
  }
  return rows;
}
