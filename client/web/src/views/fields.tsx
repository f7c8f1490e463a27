// Labelled controls, most of them bound to one field of the set-up.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { change, type Field, setup } from "../state/setup";

export type Options = [value: string, label: string][];

interface MenuProps {
  label: string;
  caption?: string; // What is shown, if the label is too long for its place.
  options: Options;
  value: string;
  onPick: (value: string) => void;
}

export function Menu({ label, caption = label, options, value, onPick }: MenuProps): JSX.Element {
  // A link may hold a value that is not on offer.
  const all: Options = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <label class="field">
      <span>{caption}</span>
      <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
        {all.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

// `value` is what is in effect, where the field may be empty.
export function Choice({ field, value, ...menu }: { field: Field; label: string; options: Options; value?: string }): JSX.Element {
  return <Menu {...menu} value={value ?? setup.value[field]} onPick={(picked) => change({ [field]: picked })} />;
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  onEnter: (value: string) => void;
}

// What is being typed stays until it is entered, whatever else changes meanwhile.
export function TextBox({ label, value, placeholder = "", onEnter }: TextProps): JSX.Element {
  const draft = useSignal<string | undefined>(undefined);
  return (
    <input
      aria-label={label}
      value={draft.value ?? value}
      placeholder={placeholder}
      spellcheck={false}
      autocapitalize="off"
      onInput={(event) => (draft.value = event.currentTarget.value)}
      onChange={(event) => {
        onEnter(event.currentTarget.value.trim());
        draft.value = undefined;
      }}
    />
  );
}

export function Entry({ field, label, value }: { field: Field; label: string; value?: string }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <TextBox label={label} value={value ?? setup.value[field]} onEnter={(text) => change({ [field]: text })} />
    </label>
  );
}

export function Switch({ field, label }: { field: Field; label: string }): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={setup.value[field] === "on"}
        onChange={(event) => change({ [field]: event.currentTarget.checked ? "on" : "off" })}
      />
      {label}
    </label>
  );
}
