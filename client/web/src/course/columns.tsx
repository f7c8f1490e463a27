// Where a student says which column of a table is which.

import type { JSX } from "preact";
import { Menu, type Options, TextBox } from "../views/fields";

export interface ColumnChoice {
  name: string;
  column: string;
  unit: string;
}

interface Props {
  names: string[]; // The quantities that the part asks for.
  headings: string[];
  choices: ColumnChoice[];
  isNeeded: boolean; // Whether the table could not be read.
  disabled: boolean;
  onChange: (choices: ColumnChoice[]) => void;
}

// Enter in a field would send the form, and so spend an attempt on a reading that has not been seen.
function holdBackEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  event.target.blur();
}

// A column goes by its place, since headings may be empty or repeated.
export function headingOptions(headings: string[]): Options {
  return headings.map((heading, i) => [String(i + 1), `${i + 1}: ${heading || "(no heading)"}`]);
}

export function ColumnChooser({ names, headings, choices, isNeeded, disabled, onChange }: Props): JSX.Element | null {
  if (headings.length === 0) return null;
  const options: Options = [["", "by its heading"], ...headingOptions(headings)];
  const choose = (choice: ColumnChoice): void => onChange([...choices.filter(({ name }) => name !== choice.name), choice].filter(({ column }) => column));
  return (
    <details open={isNeeded || choices.length > 0}>
      <summary>Say which column is which</summary>
      <fieldset class="columns" disabled={disabled} onKeyDown={holdBackEnter}>
        {names.map((name) => {
          const choice = choices.find((each) => each.name === name) ?? { name, column: "", unit: "" };
          return (
            <div key={name} class="row">
              <Menu label={`Column for ${name}`} options={options} value={choice.column} onPick={(column) => choose({ ...choice, column })} />
              {choice.column && <TextBox label={`Unit of ${name}`} placeholder="unit, if not as headed" value={choice.unit} onEnter={(unit) => choose({ ...choice, unit })} />}
            </div>
          );
        })}
      </fieldset>
    </details>
  );
}
