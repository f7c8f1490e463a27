// A field for a time, in the reader's own zone.

import { type Timestamp, timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { zone } from "../times";

export function fieldOfTime(time: Timestamp | undefined): string {
  const date = time && timestampDate(time);
  return date ? new Date(date.getTime() - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 16) : "";
}

// What opens does so as its minute begins, and what is due has all of its minute.
export function timeOfField(text: string, end: "first second" | "last second"): Timestamp | undefined {
  return text ? timestampFromDate(new Date(`${text}:${end === "first second" ? "00" : "59"}`)) : undefined;
}

interface Props {
  label: string;
  value: string;
  required?: boolean;
  onInput: (value: string) => void;
}

export function TimeField({ label, value, required = false, onInput }: Props): JSX.Element {
  const zoneId = useId();
  return (
    <span class="row time">
      <label class="field">
        {label} <input type="datetime-local" max="9999-12-30T23:59" required={required} aria-describedby={zoneId} value={value} onInput={(event) => onInput(event.currentTarget.value)} />
      </label>
      <small id={zoneId}>{zone.replaceAll("_", " ")} time</small>
    </span>
  );
}
