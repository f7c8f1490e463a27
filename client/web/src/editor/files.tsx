// Opens a file's text in an editor, and saves it as one.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { save } from "../download";

// The server's limit on a model or a sheet.
const mostKibibytes = 256;

async function textOf(file: File): Promise<string> {
  if (file.size > 1024 * mostKibibytes) throw new RangeError(`is larger than ${mostKibibytes} KiB`);
  const text = await file.text();
  if (/[\ufffd\0]/.test(text)) throw new RangeError("is not plain text in UTF-8");
  if (text.trim() === "") throw new RangeError("is empty");
  return text.replace(/\r\n?/g, "\n");
}

interface Props {
  name: string; // To save under, without its ending, unless a file has been opened.
  text: string;
  onOpen: (text: string, name: string) => void;
}

export function FileButtons({ name, text, onOpen }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const opened = useSignal("");
  const refusal = useSignal("");
  const open = async (picker: HTMLInputElement): Promise<void> => {
    const file = picker.files?.[0];
    picker.value = ""; // The same file may be opened again.
    if (!file) return;
    try {
      onOpen(await textOf(file), file.name.replace(/\.\w+$/, ""));
      [opened.value, refusal.value] = [file.name, ""];
    } catch (failure) {
      refusal.value = `${file.name} ${failure instanceof RangeError ? failure.message : "cannot be read"}.`;
    }
  };
  return (
    <span class="row">
      <button type="button" class="quiet" onClick={() => input.current?.click()}>Open…</button>
      <input ref={input} type="file" hidden aria-label="File to open" onChange={(event) => void open(event.currentTarget)} />
      <button type="button" class="quiet" disabled={!text} onClick={() => save(opened.value || `${name}.yaml`, text, "application/yaml")}>Save</button>
      {refusal.value && <span class="caution" role="alert">{refusal.value}</span>}
    </span>
  );
}
