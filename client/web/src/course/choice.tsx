// The options of a choice. Its answer is the labels of those that are chosen, between commas.

import type { JSX } from "preact";
import type { ProblemPart } from "atwood/v1/grading_pb";
import { Passage } from "./passage";

// The answer that no option is right, where the part's instructions allow it.
const none = "none";

interface Props {
  part: ProblemPart;
  answer?: string | undefined;
  onChoose?: ((answer: string) => void) | undefined; // Without it, nothing can be chosen.
}

export function Choices({ part: { name, options, several, instructions }, answer = "", onChoose }: Props): JSX.Element | null {
  if (options.length === 0) return null;
  const chosen = answer.split(", ");
  const choose = (label: string, isOn: boolean): void =>
    onChoose?.(options.map((each) => each.label).filter((each) => (each === label ? isOn : several && chosen.includes(each))).join(", "));
  return (
    <fieldset class="choices" aria-label={`Options of ${name}`} disabled={!onChoose}>
      {options.map(({ label, html }) => (
        <label key={label}>
          <input type={several ? "checkbox" : "radio"} name={name} checked={chosen.includes(label)} onChange={(event) => choose(label, event.currentTarget.checked)} />
          <b>{label}</b>
          <Passage html={html} />
        </label>
      ))}
      {several && instructions.includes(`\`${none}\``) && (
        <label>
          <input type="checkbox" checked={answer === none} onChange={(event) => onChoose?.(event.currentTarget.checked ? none : "")} />
          None of these
        </label>
      )}
    </fieldset>
  );
}
