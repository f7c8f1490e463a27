# topic: Newton's laws
title: Atwood's machine
description: >-
  Two blocks, of masses $m_1$ = {{m1}} and $m_2$ = {{m2}}, hang from a light string that runs over a
  light, smooth pulley. The heavier block, $m_1$, is let go from rest at the height $h$ = {{h}}
  above the floor. Let $x$ be the distance that it has dropped.
model:
  parameters: {m1: 3 kg, m2: 2 kg, h: 1.2 m, g: 9.81 m/s^2}
  coordinates: [x]
  particles:
    heavy: {mass: m1, position: [-h/4, h - x]}
    light: {mass: m2, position: [h/4, 0.35*h + x]}
  gravity: [0, -g]
  initial: {x: 0 m}
  duration: 20 s
  stop: {floor: x > h}
  drawing:
    ceiling: {kind: surface, through: [[0.4*h, 2.4*h], [-0.4*h, 2.4*h]]}
    ground: {kind: surface, through: [[-0.7*h, 0], [0.7*h, 0]]}
    pulley: {kind: pulley, at: [0, 1.95*h], radius: h/4, angle: 4*x/h}
    hanger: {kind: rod, through: [[0, 2.4*h], pulley]}
    heavy: {kind: block, label: m1}
    light: {kind: block, label: m2}
    below: {kind: point, at: [-0.55*h, 0]}
    level: {kind: point, at: [-0.55*h, h]}
    string: {kind: string, through: [heavy, pulley, light]}
figure: drawing
seed: change-this-each-term
vary:
  m1: {from: 2.6 kg, to: 4 kg, step: 0.1 kg}
  m2: {from: 1.2 kg, to: 2.2 kg, step: 0.1 kg}
  h: {from: 0.8 m, to: 1.6 m, step: 0.1 m}
assume: [m1 > m2]
parts:
  acceleration:
    kind: formula
    answer: x''
    using: []
    ask: Find the downward acceleration of $m_1$.
    samples:
      - {answer: "(m1 - m2) g/(m1 + m2)", verdict: correct}
      - {answer: "(m1 - m2) g/m1", verdict: incorrect}  # only one block is accelerated
  tension:
    kind: formula
    answer: m1*(g - x'')
    using: []
    ask: Find the tension in the string.
    samples:
      - {answer: "2 m1 m2 g/(m1 + m2)", verdict: correct}
      - {answer: "m2 g", verdict: incorrect}  # as if at rest
  speed:
    kind: formula
    answer: x'
    at: floor
    using: []
    ask: How fast is $m_1$ moving when it reaches the floor?
    samples:
      - {answer: "sqrt(2 g h (m1 - m2)/(m1 + m2))", verdict: correct}
      - {answer: "sqrt(2 g h)", verdict: incorrect}  # free fall
  time:
    kind: number
    answer: t
    at: floor
    unit: s
    ask: With your values, how long does the drop take?
    samples:
      - {answer: "1.106 s", verdict: correct}
      - {answer: "0.7821 s", verdict: incorrect}  # h = a t²
  support:
    kind: choice
    answer: less
    ask: While the blocks move, how hard does the pulley pull on the ceiling?
    options:
      less: With less than the weight of the two blocks
      equal: With just the weight of the two blocks
      more: With more than the weight of the two blocks
    samples:
      - {answer: "less", verdict: correct}
      - {answer: "equal", verdict: incorrect}
solution: |
  **Acceleration.** The string does not stretch, so $m_2$ rises as fast as $m_1$ falls. String and
  pulley are light, so the tension $T$ is the same on both sides. Newton's second law, along the
  motion of each block, is

  $$m_1 \ddot x = m_1 g - T, \qquad m_2 \ddot x = T - m_2 g.$$

  Adding these removes $T$, and leaves $\ddot x = \frac{m_1 - m_2}{m_1 + m_2}\,g$.

  **Tension.** Either equation now gives $T = \frac{2 m_1 m_2}{m_1 + m_2}\,g$. This lies between the
  two weights, as it must if it is to lift one block and let the other fall.

  **Speed and time.** The acceleration is constant, so $v^2 = 2 \ddot x h$ and $h = \ddot x t^2/2$:

  $$v = \sqrt{\frac{2 g h (m_1 - m_2)}{m_1 + m_2}},
  \qquad t = \sqrt{\frac{2 h (m_1 + m_2)}{(m_1 - m_2) g}}.$$

  **Support.** The ceiling holds $2T$, which falls short of the total weight by
  $(m_1 - m_2)^2 g/(m_1 + m_2)$. That shortfall is what accelerates the centre of mass downwards.

  **With your values,** the drop takes {{time}}.
