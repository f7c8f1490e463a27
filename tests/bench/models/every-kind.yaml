# The kinds of part that the swinging machine's assignment lacks, for the row `costliest`.
model:
  parameters: {m: 1.3 kg, M: 3 kg, g: 9.81 m/s^2, l: 1 m, k: 40 N/m}
  coordinates: [r, theta]
  lagrangian: (m + M)*r'^2/2 + m*r^2*theta'^2/2 + m*g*r*cos(theta) - k*(r - l)^2/2
  initial: {r: l, theta: 0 rad}
  events: {lowest: {when: r' = 0, direction: falling}}
  duration: 5 s
assume: [r > 0]
parts:
  condition: {kind: condition, answer: m*r*theta'^2 + m*g*cos(theta) > k*(r - l)}
  mode: {kind: mode, about: {r: l + m*g/k, theta: 0}, given: {M: 9*m, k: m*g/l}, mode: 1}
  hamilton: {kind: equations, form: hamilton}
  unknowns: {kind: equations}
  instant: {kind: formula, answer: r, at: lowest}
  series: {kind: formula, answer: m*g*r*cos(theta), order: {theta: 4}, up_to: constant}
  relation: {kind: formula, satisfies: "bracket(r^2, answer) = 1"}
  vector: {kind: formula, answer: [m*r', m*r*theta', m*g], up_to: factor}
  uncertain: {kind: number, answer: r, at: 1 s, uncertainty: 0.01*r}
