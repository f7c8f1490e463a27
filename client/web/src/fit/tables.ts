// The user's tables of measurements, and how the server reads them.

import { computed, signal } from "@preact/signals";
import type { DataTable, ReadTableResponse } from "atwood/v1/fit_pb";
import type { ColumnChoice } from "../course/columns";
import { withRetries } from "../server/calls";
import { analysis } from "../server/clients";
import { explain, type Trouble } from "../server/trouble";
import { startOf } from "../state/requests";
import { usualModel } from "../state/runs";
import { select } from "../state/setup";
import { bytesOf, uploadFor } from "../state/uploads";

// In milliseconds: the server's own limit for an upload.
const longestUpload = 360_000;
const mostTables = 16;

export interface Table {
  id: string;
  name: string;
  bytes: Uint8Array;
  columns: ColumnChoice[];
  sigmas: { name: string; value: string }[]; // The same in every table.
  ignored: string[];
  run: string;
  // In seconds, as they were typed.
  from: string;
  to: string;
  zero: string;
}

export const tables = computed(() => uploadFor<Table[]>("tables to fit")[0].value ?? []);

export function setTables(list: Table[]): void {
  uploadFor<Table[]>("tables to fit")[1](list);
}

export function changeTable(id: string, changes: Partial<Table>): void {
  setTables(tables.peek().map((table) => (table.id === id ? { ...table, ...changes } : table)));
}

export function setSigma(name: string, value: string): void {
  const others = (tables.peek()[0]?.sigmas ?? []).filter((each) => each.name !== name);
  setTables(tables.peek().map((table) => ({ ...table, sigmas: value ? [...others, { name, value }] : others })));
}

// Returns a sentence for each file that was refused.
export async function addFiles(files: File[]): Promise<string[]> {
  const refusals: string[] = [];
  const [list, setList] = uploadFor<Table[]>("tables to fit");
  for (const file of files) {
    try {
      const bytes = await bytesOf(file);
      const before = list.peek() ?? [];
      if (before.length >= mostTables) throw new RangeError(`the lab fits at most ${mostTables} tables at once`);
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      setList([...before, { id, name: file.name, bytes, columns: [], sigmas: before[0]?.sigmas ?? [], ignored: [], run: "", from: "", to: "", zero: "" }]);
    } catch (failure) {
      refusals.push(`${file.name}: ${explain(failure).text}`);
    }
  }
  return refusals;
}

function secondsIn(text: string, what: string): number | undefined {
  if (!text) return undefined;
  const number = text.replace(/\s*s$/, "").replace(",", ".").replace("−", "-");
  if (!number || !Number.isFinite(Number(number))) throw new RangeError(`${what} must be a number of seconds, and \`${text}\` is not`);
  return Number(number);
}

// The quantity that a choice is about: "x" for both "x" and "sigma_x".
export function subjectOf(name: string, names: string[]): string {
  return names.includes(name) ? name : name.replace(/^sigma_/, "");
}

export type TableRequest = Omit<DataTable, "$typeName" | "columns"> & { columns: ColumnChoice[] };

// Choices that were made for another model, whose columns are not among `names`, are left out.
export function requestFor({ name, bytes, columns, ignored, run, from, to, zero }: Table, names: string[]): TableRequest {
  const isUsed = (subject: string): boolean => names.includes(subject) && !ignored.includes(subject);
  return {
    name,
    file: bytes,
    columns: columns.filter((choice) => isUsed(subjectOf(choice.name, names))),
    ignored: ignored.filter((each) => names.includes(each)),
    run,
    fromTime: secondsIn(from, "the window's start"),
    toTime: secondsIn(to, "the window's end"),
    zeroTime: secondsIn(zero, "the zero of time") ?? 0,
  };
}

export const columnNames = computed(() => usualModel.value?.columns.map(({ name }) => name) ?? []);

// Of the settings, only a family's size changes which columns there are.
const subject = select((setup) => startOf({ ...setup, settings: setup.settings.filter(({ name }) => usualModel.value?.sizes.includes(name)) }));

// It changes whenever the table would be read differently.
export function keyOf(table: Table): string {
  return JSON.stringify([{ ...table, bytes: 0, sigmas: 0 }, subject.value, columnNames.value]);
}

interface Reading {
  key: string;
  response: ReadTableResponse | undefined; // With `trouble` it is the last one, so that its controls stay.
  trouble: Trouble | undefined;
}

// By the table's id.
export const readings = signal(new Map<string, Reading>());

export function isBeingRead(table: Table): boolean {
  return readings.value.get(table.id)?.key !== keyOf(table);
}

// Unset while the table is being read, and if it cannot be fitted.
export function usableReading(table: Table): ReadTableResponse["reading"] {
  const { response, trouble } = readings.value.get(table.id) ?? {};
  return !isBeingRead(table) && !trouble && !response?.fault ? response?.reading : undefined;
}

// Reads one table at a time, since the server limits how much a user may be uploading.
export function planReading(): ((stop: AbortSignal) => Promise<void>) | undefined {
  const [list, start, names] = [tables.value, subject.value, columnNames.value];
  if (names.length === 0) return undefined;
  return async (stop) => {
    readings.value = new Map([...readings.peek()].filter(([id]) => list.some((table) => table.id === id)));
    for (const table of list) {
      const [key, last] = [keyOf(table), readings.peek().get(table.id)];
      if (last?.key === key && !last.trouble) continue;
      const reading: Reading = { key, response: last?.response, trouble: undefined };
      try {
        const request = { ...start, table: requestFor(table, names) };
        reading.response = await withRetries(stop, (call) => analysis.readTable(request, call), longestUpload);
      } catch (failure) {
        stop.throwIfAborted();
        reading.trouble = explain(failure);
      }
      readings.value = new Map(readings.peek()).set(table.id, reading);
    }
  };
}
