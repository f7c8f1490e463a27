# topic: Newton's laws
title: Atwood's machine with a heavy pulley
description: >-
  Blocks of masses $m_1$ = {{m1}} and $m_2$ = {{m2}} hang from a light string, which does not slip
  on its pulley. The pulley has the radius $R$ = {{R}} and the moment of inertia $I$ = {{I}}, and
  turns freely. When $m_1$ has dropped by $x$, the pulley has turned anticlockwise through $\phi$.
model:
  parameters: {m1: 3 kg, m2: 2 kg, R: 10 cm, I: 0.02 kg m^2, g: 9.81 m/s^2}
  coordinates: [x, phi]
  particles:
    heavy: {mass: m1, position: [-R, -4*R - x]}
    light: {mass: m2, position: [R, -3*R + x]}
  gravity: [0, -g]
  kinetic: I*phi'^2/2
  constraints: {grip: x' = R*phi'}
  initial: {x: 0 m, phi: 0 rad}
  duration: 2 s
  drawing:
    ceiling: {kind: surface, through: [[2*R, 1.8*R], [-2*R, 1.8*R]]}
    pulley: {kind: pulley, at: [0, 0], radius: R, angle: phi, label: I}
    hanger: {kind: rod, through: [[0, 1.8*R], pulley]}
    heavy: {kind: block, label: m1}
    light: {kind: block, label: m2}
    string: {kind: string, through: [heavy, pulley, light]}
figure: drawing
seed: change-this-each-term
vary:
  m1: {from: 2.6 kg, to: 4 kg, step: 0.1 kg}
  m2: {from: 1.2 kg, to: 2.2 kg, step: 0.1 kg}
  I: {from: 0.01 kg m^2, to: 0.03 kg m^2, step: 0.002 kg m^2}
hide: [grip]
parts:
  link:
    kind: condition
    answer: x' = R*phi'
    using: [x', phi']
    ask: The string does not slip. What does that say about $\dot x$ and $\dot\phi$?
    samples:
      - {answer: "phi' = x'/R", verdict: correct}
      - {answer: "x' = 2 pi R phi'", verdict: incorrect}  # turns in place of radians
  bodies:
    kind: equations
    points: 2
    ask: >-
      Draw a free-body diagram for each block and for the pulley, and write their three equations of
      motion. Give the tensions names of your own, such as `T1` and `T2`.
    samples:
      - {answer: "m1 x'' = m1 g - T1; m2 x'' = T2 - m2 g; I phi'' = (T1 - T2) R", verdict: correct}
      - answer: "m1 x'' = m1 g - T1; m2 x'' = T2 - m2 g; I phi'' = (T2 - T1) R"
        verdict: partial  # the torque's sign
  acceleration:
    kind: formula
    answer: x''
    using: []
    ask: Find the downward acceleration of $m_1$.
    samples:
      - {answer: "(m1 - m2) g/(m1 + m2 + I/R^2)", verdict: correct}
      - {answer: "(m1 - m2) g/(m1 + m2)", verdict: incorrect}  # a light pulley
  tension_1:
    kind: formula
    answer: m1*(g - x'')
    using: []
    ask: Find the tension in the string above $m_1$.
    samples:
      - {answer: "m1 g (2 m2 + I/R^2)/(m1 + m2 + I/R^2)", verdict: correct}
      - {answer: "2 m1 m2 g/(m1 + m2)", verdict: incorrect}  # a light pulley
  tension_2:
    kind: formula
    answer: m2*(g + x'')
    using: []
    ask: Find the tension in the string above $m_2$.
    samples:
      - {answer: "m2 g (2 m1 + I/R^2)/(m1 + m2 + I/R^2)", verdict: correct}
      - {answer: "m1 g (2 m2 + I/R^2)/(m1 + m2 + I/R^2)", verdict: incorrect}  # equal tensions
  torque:
    kind: number
    answer: I*phi''
    unit: N m
    ask: With your values, what net torque does the string exert on the pulley?
    samples:
      - {answer: "0.2803 N m", verdict: correct}
      - {answer: "0.9810 N m", verdict: incorrect}  # the weights in place of the tensions
solution: |
  **The link.** The rim moves with the string, so $\dot x = R\dot\phi$, and hence
  $\ddot x = R\ddot\phi$.

  **The three bodies.** It takes a torque to spin the pulley up, so the two tensions differ:

  $$m_1\ddot x = m_1 g - T_1, \qquad m_2\ddot x = T_2 - m_2 g, \qquad I\ddot\phi = (T_1 - T_2)R.$$

  **Acceleration.** Divide the last equation by $R$, and add all three. The tensions cancel, and the
  pulley counts as an extra mass $I/R^2$ that has no weight:

  $$\ddot x = \frac{(m_1 - m_2)\,g}{m_1 + m_2 + I/R^2}.$$

  **Tensions.** Put this back into the equations of the blocks:

  $$T_1 = m_1 g\,\frac{2m_2 + I/R^2}{m_1 + m_2 + I/R^2},
  \qquad T_2 = m_2 g\,\frac{2m_1 + I/R^2}{m_1 + m_2 + I/R^2}.$$

  They are equal for $I = 0$, and tend to the two weights when the pulley is very heavy.

  **Torque.** It is $(T_1 - T_2)R = I\ddot x/R$.

  **With your values,** the torque is {{torque}}.
