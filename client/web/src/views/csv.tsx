// The button that saves a result as a CSV file, named after the model.

import type { JSX } from "preact";
import { save } from "../download";
import { setup } from "../state/setup";

export type Cell = string | number | undefined;

// A spreadsheet would run text that begins like a formula, unless an apostrophe comes first. Some
// also split a line at each semicolon or tab, whatever the quotes.
function cellText(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = cell.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function fileStem(): string {
  return setup.peek().text ? "model" : setup.peek().model;
}

// It is disabled while there are no `rows`.
export function CsvButton({ suffix, rows }: { suffix: string; rows: (() => Cell[][]) | false | undefined }): JSX.Element {
  const download = (table: Cell[][]): void => {
    const text = table.map((row) => `${row.map(cellText).join(",")}\n`).join("");
    // Excel reads UTF-8 only after a byte-order mark.
    save(`${fileStem()}${suffix}.csv`, /[\u0080-\uffff]/.test(text) ? `\ufeff${text}` : text);
  };
  return <button class="quiet" disabled={!rows} onClick={() => rows && download(rows())}>CSV</button>;
}
