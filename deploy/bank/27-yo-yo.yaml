# topic: Rigid bodies
title: A yo-yo
description: >-
  A yo-yo has the mass $m$ = {{m}} and the moment of inertia $I$ = {{I}}. Its light string is wound
  on an axle of radius $a$ = {{a}}, and hangs vertically from a fixed hand. The yo-yo starts from
  rest, and has turned through $\phi$ when it has dropped by $x$.
model:
  parameters: {m: 0.06 kg, I: 2.4e-5 kg m^2, a: 6 mm, l: 90 cm, g: 9.81 m/s^2}
  coordinates: [x, phi]
  bodies:
    yoyo: {mass: m, inertia: I, position: [0, -x], angle: -phi}
  gravity: [0, -g]
  constraints: {wound: x' = a*phi'}
  initial: {x: 0 m, phi: 0 rad}
  duration: 60 s
  stop: {unwound: x > l}
  drawing:
    hand: {kind: surface, through: [[3*a, 8*a], [-4*a, 8*a]]}
    yoyo: {kind: disc, radius: 3.5*a}
    axle: {kind: pulley, at: yoyo, radius: a}
    string: {kind: string, through: [[-a, 8*a], [-a, -x]]}
figure: drawing
seed: change-this-each-term
vary:
  m: {from: 0.05 kg, to: 0.07 kg, step: 0.002 kg}
  a: {from: 4 mm, to: 8 mm, step: 0.5 mm}
  l: {from: 70 cm, to: 100 cm, step: 5 cm}
hide: [wound]
parts:
  link:
    kind: condition
    answer: x' = a*phi'
    using: [x', phi']
    ask: Write the constraint between $\dot x$ and $\dot\phi$.
    samples:
      - {answer: "x' - a phi' = 0", verdict: correct}
      - {answer: "x' = 2 a phi'", verdict: incorrect}
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian.
    samples:
      - {answer: "m x'^2/2 + I phi'^2/2 + m g x", verdict: correct}
      - {answer: "m x'^2/2 + I phi'^2/2 - m g x", verdict: partial}  # x points down
  motion:
    kind: equations
    points: 2
    ask: >-
      Write the equations for $x$ and $\phi$, with a multiplier or a tension under a name of your
      own.
    samples:
      - {answer: "m x'' = m g - T; I phi'' = T a", verdict: correct}
      - {answer: "m x'' = m g + T; I phi'' = T a", verdict: partial}
  acceleration:
    kind: formula
    answer: x''
    using: []
    ask: Find the acceleration.
    samples:
      - {answer: "g/(1 + I/(m a^2))", verdict: correct}
      - {answer: "m g a^2/I", verdict: incorrect}  # the tension taken to be the weight
  tension:
    kind: formula
    answer: m*(g - x'')
    using: []
    ask: Find the tension.
    samples:
      - {answer: "m g I/(I + m a^2)", verdict: correct}
      - {answer: "m g", verdict: incorrect}
  spin:
    kind: number
    answer: phi'
    at: unwound
    unit: rad/s
    ask: With your values, how fast is it spinning when the length $l$ = {{l}} has unwound?
    samples:
      - {answer: "201.2 rad/s", verdict: correct}
      - {answer: "700.4 rad/s", verdict: incorrect}  # free fall
solution: |
  **Constraint.** The string unwinds from the axle, so $\dot x = a\dot\phi$.

  **Equations.** With $x$ downwards, $L = m\dot x^2/2 + I\dot\phi^2/2 + mgx$. A multiplier $T$ for
  the constraint $a\phi - x = 0$ gives

  $$m\ddot x = mg - T, \qquad I\ddot\phi = Ta,$$

  which are Newton's equations with the tension $T$.

  **Solution.** Using $\ddot x = a\ddot\phi$,

  $$\ddot x = \frac{g}{1 + I/(ma^2)}, \qquad T = \frac{mgI}{I + ma^2}.$$

  With a thin axle the yo-yo falls slowly, and the string carries nearly all its weight.

  **Spin.** The string does no work, so $mgl = (I + ma^2)\dot\phi^2/2$, and
  $\dot\phi = \sqrt{2mgl/(I + ma^2)}$.

  **With your values,** the spin is {{spin}}.
