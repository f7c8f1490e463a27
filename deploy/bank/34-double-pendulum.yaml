# topic: Oscillations
title: The modes of a double pendulum
description: >-
  A bob of mass $m$ hangs on a light rod of length $l$ = {{l}}, and an equal bob hangs from it on an
  equal rod. They swing in one vertical plane. The upper rod is at the angle $\theta_1$ from the
  downward vertical, and the lower at $\theta_2$.
model:
  parameters: {m: 0.4 kg, l: 60 cm, g: 9.81 m/s^2}
  coordinates: [theta1, theta2]
  particles:
    upper: {mass: m, position: [l*sin(theta1), -l*cos(theta1)]}
    lower: {mass: m, position: [l*(sin(theta1) + sin(theta2)), -l*(cos(theta1) + cos(theta2))]}
  gravity: [0, -g]
  initial: {theta1: 5 deg, theta2: 0 deg}
  duration: 5 s
  drawing:
    ceiling: {kind: surface, through: [[l/2, 0], [-l/2, 0]]}
    hinge: {kind: pivot, at: [0, 0]}
    rods: {kind: rod, through: [hinge, upper, lower]}
figure: drawing
seed: change-this-each-term
vary:
  l: {from: 30 cm, to: 90 cm, step: 2 cm}
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian, for angles of any size.
    samples:
      - answer: "m l^2 (theta1'^2 + theta2'^2/2 + theta1' theta2' cos(theta1 - theta2)) + m g l (2 cos(theta1) + cos(theta2))"
        verdict: correct
      - answer: "m l^2 (theta1'^2 + theta2'^2/2) + m g l (2 cos(theta1) + cos(theta2))"
        verdict: partial  # no cross term
  small:
    kind: equations
    points: 2
    about: {theta1: 0, theta2: 0}
    ask: Write the linear equations of small swings.
    samples:
      - answer: "2 theta1'' + theta2'' = -2 g theta1/l; theta1'' + theta2'' = -g theta2/l"
        verdict: correct
      - answer: "2 theta1'' + theta2'' = -g theta1/l; theta1'' + theta2'' = -g theta2/l"
        verdict: partial  # the upper rod carries both weights
  frequencies:
    kind: formula
    points: 2
    about: {theta1: 0, theta2: 0}
    answer: [omega_1, omega_2]
    using: []
    ask: Find the two normal angular frequencies, as a pair with the lower first.
    samples:
      - {answer: "(sqrt((2 - sqrt(2)) g/l), sqrt((2 + sqrt(2)) g/l))", verdict: correct}
      - {answer: "(sqrt(g/(2 l)), sqrt(g/l))", verdict: incorrect}  # two simple pendulums
  slow:
    kind: mode
    about: {theta1: 0, theta2: 0}
    mode: 1
    ask: Find the shape of the slower mode.
    samples:
      - {answer: "(1, sqrt(2))", verdict: correct}
      - {answer: "(1, 1)", verdict: incorrect}  # as one stiff rod
  fast:
    kind: mode
    about: {theta1: 0, theta2: 0}
    mode: 2
    ask: Find the shape of the faster mode.
    samples:
      - {answer: "(1, -sqrt(2))", verdict: correct}
      - {answer: "(sqrt(2), -1)", verdict: incorrect}  # the ratio upside down
  period:
    kind: number
    about: {theta1: 0, theta2: 0}
    answer: 2*pi/omega_1
    unit: s
    ask: With your values, what is the period of the slower mode?
    samples:
      - {answer: "2.030 s", verdict: correct}
      - {answer: "2.198 s", verdict: incorrect}  # a simple pendulum of length 2 l
solution: |
  **Lagrangian.** The lower bob's velocity is the sum of two, of sizes $l\dot\theta_1$ and
  $l\dot\theta_2$, with the angle $\theta_1 - \theta_2$ between them. So

  $$L = ml^2\left(\dot\theta_1^2 + \tfrac{1}{2}\dot\theta_2^2 +
  \dot\theta_1\dot\theta_2\cos(\theta_1 - \theta_2)\right) + mgl(2\cos\theta_1 + \cos\theta_2).$$

  **Small swings.** Keep $L$ to second order, in which the cosine of the cross term is 1:

  $$2\ddot\theta_1 + \ddot\theta_2 = -\frac{2g}{l}\theta_1,
  \qquad \ddot\theta_1 + \ddot\theta_2 = -\frac{g}{l}\theta_2.$$

  **Frequencies.** Try $\theta_j = A_j\cos\omega t$, and write $u = \omega^2l/g$. Then
  $2(1 - u)A_1 = uA_2$ and $uA_1 = (1 - u)A_2$. These agree if $2(1 - u)^2 = u^2$, so
  $\omega^2 = (2 \mp \sqrt{2})\,g/l$.

  **Shapes.** The ratio $A_2/A_1 = u/(1 - u)$ is $\sqrt{2}$ in the slow mode, and $-\sqrt{2}$ in the
  fast one. The slow period is $2\pi\sqrt{l/((2 - \sqrt{2})g)}$.

  **With your values,** the slow period is {{period}}.
