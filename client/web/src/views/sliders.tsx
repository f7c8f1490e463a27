// A slider and a box for each value, in the unit that the model writes it in.

import type { JSX } from "preact";
import type { Quantity } from "atwood/v1/model_pb";
import { symbol } from "../numbers";
import { adjust, pending, restore } from "../state/adjusting";
import { setup } from "../state/setup";
import { numberWithUnit, scaleOf, valueText } from "../units";
import { TextBox } from "./fields";

interface Props {
  usual: Quantity;
  current: Quantity | undefined; // As the server last saw it.
  isParameter: boolean;
  isSize: boolean; // Of a family, and so a whole number.
}

export function Slider({ usual, current = usual, isParameter, isSize }: Props): JSX.Element {
  const { name } = usual;
  const scale = scaleOf(usual, isParameter);
  const set = [...pending.value, ...setup.value.settings].find((each) => each.name === name)?.value;
  const [, number, unit = ""] = numberWithUnit.exec(set ?? "") ?? [];
  const value = number !== undefined && unit === scale.unit ? Number(number) : (number !== undefined && set === number ? Number(number) : current.value) / scale.size;
  // What was dragged or clicked is in SI units, with all its digits.
  const text = set !== undefined && (number === undefined || unit !== "") ? set : valueText(value, scale);
  const [low, high] = scale.range;
  const enter = (typed: string): void => {
    if (typed === "") return restore(name, usual.text);
    adjust({ name, value: Number.isNaN(Number(typed)) ? typed : `${typed} ${scale.unit}`.trim() });
  };
  return (
    <div class={set === undefined ? "slider" : "slider changed"}>
      <span title={`${name} = ${usual.text || "0"}`}>{symbol(name)}</span>
      <input
        type="range"
        aria-label={name}
        aria-valuetext={text}
        min={isSize ? Math.min(1, usual.value) : low}
        max={high}
        step={isSize ? 1 : Number(`1e${Math.floor(Math.log10((high - low) / 100))}`)}
        value={value}
        onInput={(event) => adjust({ name, value: valueText(event.currentTarget.valueAsNumber, scale) })}
      />
      <TextBox label={`${name}, with its unit`} value={text} onEnter={enter} />
    </div>
  );
}
