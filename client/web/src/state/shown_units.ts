// The units in which plots, sections and sweeps show a value, which are those of its slider.

import { type Scale, scaleOf } from "../units";
import { usualModel } from "./runs";

export type Unit = Pick<Scale, "unit" | "size">;

// What has no slider stays in its SI `unit`.
export function shownUnit({ name, unit }: { name: string; unit: string }): Unit {
  const { parameters = [], initialValues = [] } = usualModel.value ?? {};
  const quantity = [...parameters, ...initialValues].find((each) => each.name === name);
  return quantity ? scaleOf(quantity, parameters.includes(quantity)) : { unit, size: 1 };
}

export const seconds: Unit = { unit: "s", size: 1 };
