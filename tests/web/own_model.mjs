// A model that is not in the catalogue, with measurements of it and a sheet about it.

export const model = `title: A bent spring
description: A bob on a spring that stiffens as it is stretched.
parameters: {m: 250 g, k: 4 N/m, b: 30 N/m^3}
coordinates: [x, y]
particles: {bob: {mass: m, position: [x, y]}}
potential: k*(x^2 + 2*y^2)/2 + b*x^2*y^2
initial: {x: 10 cm, y: 5 cm}
duration: 4 s
`;

// With y = 0 the motion is harmonic, and these are its values for k = 4.41 N/m.
export const measurements = `t,x\n${Array.from({ length: 60 }, (_, i) => `${i / 25},${(0.1 * Math.cos((4.2 * i) / 25)).toFixed(4)}\n`).join("")}`;

export const sheet = `title: A bent spring
model:
${model.replace(/^(?=.)/gm, "  ")}parts:
  motion: {kind: equations, ask: "Find $\\\\ddot x$ and $\\\\ddot y$."}
  energy: {kind: formula, answer: k*x^2/2, ask: What is the potential where **y** is 0?}
  height: {kind: number, answer: y, at: 0 s, unit: m}
  table: {kind: trajectory, columns: [x], until: 1 s}
`;
