// The files that each user has chosen, with what goes with them. They last as long as the page, and
// through a reload while there is room for them in the tab's storage.

import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { user } from "../server/clients";
import { recall, remember } from "../server/memory";

// No server reads a larger table, whatever it lets its users upload.
const largestTable = 20 << 20;

// The bytes that this user may upload at once, if the server has said.
export const uploadLimit = signal<number | undefined>(undefined);

const largestFile = computed(() => Math.min(largestTable, uploadLimit.value ?? Infinity));

function sizeText(bytes: number): string {
  const [unit, size] = bytes < 1 << 20 ? ["KiB", 1 << 10] : ["MiB", 1 << 20];
  return `${Math.floor((10 * bytes) / size) / 10} ${unit}`;
}

// Empty if the limit is not known.
export const largestFileText = computed(() => (uploadLimit.value ? sizeText(largestFile.value) : ""));

// In characters, for all uploads together. Browsers allow a tab 2.5 million or more, and typed drafts must still fit.
const room = 1_500_000;

function store(key: string, contents: unknown): void {
  const sizes = JSON.parse(recall("upload sizes") || "{}") as Record<string, number>;
  sizes[key] = 0;
  const left = room - Object.values(sizes).reduce((sum, size) => sum + size, 0);
  let bytes = 0;
  const encode = (_: string, value: unknown): unknown => {
    if (!(value instanceof Uint8Array)) return value;
    bytes += value.length;
    return bytes > left ? null : { base64: base64Encode(value) };
  };
  const text = contents === undefined ? "" : JSON.stringify(contents, encode);
  // If the new one cannot be stored, a reload must not bring back the old.
  remember(key, "");
  if (bytes <= left && text.length <= left) {
    remember(key, text);
    sizes[key] = text.length;
  }
  remember("upload sizes", JSON.stringify(sizes));
}

function load(key: string): unknown {
  const text = recall(key);
  const decode = (name: string, value: { base64: string }): unknown => (name === "bytes" ? base64Decode(value.base64) : value);
  return text ? JSON.parse(text, decode) : undefined;
}

export type Kept<T> = [ReadonlySignal<T | undefined>, (contents: T | undefined) => void];

const uploads = new Map<string, Kept<unknown>>();

// That of the present user. `T` is plain data, with each file's contents in a member named `bytes`.
export function uploadFor<T>(name: string): Kept<T> {
  const key = `upload ${user.value} ${name}`;
  if (!uploads.has(key)) {
    const held = signal(load(key));
    uploads.set(key, [held, (contents) => contents !== held.peek() && store(key, (held.value = contents))]);
  }
  return uploads.get(key) as Kept<T>;
}

// A file is read when it is chosen, since a browser cannot read one that has been written again.
export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > largestFile.peek()) throw new RangeError(`the file is larger than the ${largestFileText.peek() && `${largestFileText.peek()} that the `}server takes; write fewer rows`);
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new RangeError("the file could not be opened; it may be a folder, or have been moved");
  }
}
