// The solids that rigid bodies are drawn as.

import { SolidForm } from "atwood/v1/drawing_pb";
import { along, dot, norm, origin, type Place } from "./places";

export interface Solid {
  form: SolidForm;
  axes: Place[];
  sizes: number[];
}

// Axes that were interpolated between two frames are made perpendicular and of unit length again.
// The third goes first, since a spin about it leaves it as it was. Gives nothing if a number is not
// finite.
export function solidOf(form: SolidForm, rough: Place[], sizes: number[]): Solid | undefined {
  const axes: Place[] = [];
  for (const axis of [...rough].reverse()) {
    const rest = axes.reduce((left, other) => along(left, other, -dot(left, other)), axis);
    axes.unshift(along(origin, rest, 1 / norm(rest)));
  }
  return [...axes.map(norm), ...sizes].every(Number.isFinite) ? { form, axes, sizes: sizes.map(Math.abs) } : undefined;
}

// How far it reaches from its centre of mass along a unit vector.
export function support({ form, axes, sizes }: Solid, way: Place): number {
  const [a = 0, b = 0, c = 0] = axes.map((axis, i) => (dot(axis, way) * (sizes[i] ?? 0)) / 2);
  if (form === SolidForm.BALL) return Math.hypot(a, b, c);
  if (form === SolidForm.CYLINDER) return Math.hypot(a, b) + Math.abs(c);
  if (form === SolidForm.CONE) return Math.max(Math.hypot(a, b) + c / 2, -1.5 * c);
  return Math.abs(a) + Math.abs(b) + Math.abs(c);
}

// Its corners go anticlockwise as seen from outside, and are fractions of the solid's sizes.
export interface Facet {
  corners: number[][];
  colour: string;
}

// Each quarter turn about the third axis has a colour, and the first is like no other. The end at
// the back of that axis is darker. So every turn of a solid can be seen.
const quarters = ["#e69f00", "#0072b2", "#56b4e9", "#0072b2"];
const backQuarters = ["#a36f00", "#004a75", "#3a7fa6", "#004a75"];

// Pairs of a radius and a height, from the back of the third axis to its front.
function profileOf(form: SolidForm): number[][] {
  const bands = 12;
  if (form === SolidForm.CONE) return [[0, -0.75], [0.5, 0.25], [0, 0.25]];
  if (form !== SolidForm.BALL) return [[0, -0.5], [0.5, -0.5], [0.5, 0.5], [0, 0.5]];
  return Array.from({ length: bands + 1 }, (_, i) => [Math.sin((Math.PI * i) / bands) / 2, -Math.cos((Math.PI * i) / bands) / 2]);
}

export function facetsOf(form: SolidForm): Facet[] {
  const isRound = [SolidForm.BALL, SolidForm.CYLINDER, SolidForm.CONE].includes(form);
  const sides = isRound ? 40 : 8;
  const corner = ([radius = 0, height = 0]: number[], side: number): number[] => {
    const [x, y] = [Math.cos((2 * Math.PI * side) / sides), Math.sin((2 * Math.PI * side) / sides)];
    const stretch = isRound ? radius : radius / Math.max(Math.abs(x), Math.abs(y));
    return [stretch * x, stretch * y, height];
  };
  const profile = profileOf(form);
  return profile.slice(1).flatMap((front, band) => {
    const back = profile[band] ?? front;
    const colours = band === 0 && form !== SolidForm.CONE ? backQuarters : quarters;
    return Array.from({ length: sides }, (_, side) => ({
      corners: [corner(back, side), corner(back, side + 1), corner(front, side + 1), corner(front, side)],
      colour: colours[Math.floor((4 * side) / sides)] ?? "",
    }));
  });
}
