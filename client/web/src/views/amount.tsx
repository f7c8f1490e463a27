// A box for a value with a unit, which is bound to one field of the set-up.

import type { JSX } from "preact";
import { change, type Field } from "../state/setup";
import type { Unit } from "../state/shown_units";
import { TextBox } from "./fields";

interface Props {
  field: Field;
  label: string;
  value: string; // What is in effect, where the field may be empty.
  unit: Unit;
}

export const isBare = (text: string): boolean => text !== "" && Number.isFinite(Number(text));

// A bare number that is typed is in `unit`, as beside a slider. One in a link is in SI units.
export function Amount({ field, label, value, unit: { unit, size } }: Props): JSX.Element {
  const written = (number: string | number): string => `${number} ${unit}`.trim();
  return (
    <label class="field">
      <span>{label}</span>
      <TextBox
        label={label}
        value={isBare(value) ? written(Number((Number(value) / size).toPrecision(5))) : value}
        onEnter={(text) => change({ [field]: isBare(text) ? written(text) : text })}
      />
    </label>
  );
}
