# topic: Newton's laws
title: A block pulled across a rough table
description: >-
  A block of mass $m_1$ = {{m1}} lies on a level table, with the coefficients of static and kinetic
  friction $\mu_s$ = {{mu_s}} and $\mu_k$ = {{mu_k}}. A light string runs from it over a light
  pulley to a mass $m_2$ = {{m2}}, which hangs at the height $h$ = {{h}} above the floor. Both are
  let go from rest, and $x$ is how far they have moved.
model:
  parameters: {m1: 4 kg, m2: 2.45 kg, mu_s: 0.5, mu_k: 0.3, h: 0.6 m, g: 9.81 m/s^2}
  coordinates: [x]
  particles:
    block: {mass: m1, position: [x - 2*h, 2*h]}
    weight: {mass: m2, position: [0.3*h, h - x]}
  gravity: [0, -g]
  friction:
    rub: {slip: x', kinetic: mu_k*m1*g, static: mu_s*m1*g}
  initial: {x: 0 m}
  duration: 10 s
  stop: {floor: x > h}
  drawing:
    table: {kind: surface, through: [[-2.8*h, 1.8*h], [-0.1*h, 1.8*h], [-0.1*h, 0], [0.8*h, 0]]}
    pulley: {kind: pulley, at: [0.15*h, 1.85*h], radius: 0.15*h}
    arm: {kind: rod, through: [[-0.1*h, 1.7*h], pulley]}
    block: {kind: block, radius: h/5, label: m1}
    weight: {kind: block, radius: h/7, label: m2}
    below: {kind: point, at: [0.6*h, 0]}
    level: {kind: point, at: [0.6*h, h]}
    string: {kind: string, through: [block, pulley, weight]}
figure: drawing
seed: change-this-each-term
vary:
  m1: {from: 3 kg, to: 5 kg, step: 0.2 kg}
  m2: {from: 1.05 kg, to: 3.05 kg, step: 0.1 kg}
assume: [mu_s > mu_k]
parts:
  starts:
    kind: condition
    answer: m2*g > mu_s*m1*g
    using: []
    ask: Under what condition does the block start to move?
    samples:
      - {answer: "m2 > mu_s m1", verdict: correct}
      - {answer: "m2 > mu_k m1", verdict: incorrect}  # the wrong coefficient
  outcome:
    kind: choice
    ask: What happens with your values?
    options:
      rest:
        text: The block stays where it is.
        when: m2 < mu_s*m1
      faster:
        text: The block slides, faster and faster.
        when: m2 > mu_s*m1
      steady: The block slides at a steady speed.
    samples:
      - {answer: "faster", verdict: correct}
      - {answer: "rest", verdict: incorrect}
  friction:
    kind: number
    answer: -rub
    at: 0.1 s
    unit: N
    ask: With your values, how large is the friction on the block just after it is let go?
    samples:
      - {answer: "11.77 N", verdict: correct}
      - {answer: "19.62 N", verdict: incorrect}  # the limit of static friction
  acceleration:
    kind: formula
    assume: [x' > 0]
    answer: x''
    using: []
    ask: Suppose from now on that the block does slide. Find its acceleration.
    samples:
      - {answer: "(m2 - mu_k m1) g/(m1 + m2)", verdict: correct}
      - {answer: "(m2 - mu_k m1) g/m1", verdict: incorrect}  # the tension taken to be m2 g
  tension:
    kind: formula
    assume: [x' > 0]
    answer: m2*(g - x'')
    using: []
    ask: Find the tension in the string.
    samples:
      - {answer: "(1 + mu_k) m1 m2 g/(m1 + m2)", verdict: correct}
      - {answer: "m2 g", verdict: incorrect}
  coasting:
    kind: formula
    answer: x'^2/(2*mu_k*g)
    at: floor
    using: []
    ask: >-
      When $m_2$ lands, the string goes slack. How much further does the block slide, if the table
      is long enough?
    samples:
      - {answer: "h (m2 - mu_k m1)/(mu_k (m1 + m2))", verdict: correct}
      - answer: "h (m2 - mu_k m1)/(mu_k m1)"
        verdict: incorrect  # the energy that m2 loses on landing is counted
solution: |
  **Whether it moves.** At rest the tension is $m_2 g$. Static friction matches that up to the limit
  $\mu_s m_1 g$, so the block starts if $m_2 > \mu_s m_1$. Here $m_2$ = {{m2}}, $m_1$ = {{m1}} and
  $\mu_s$ = {{mu_s}}.

  **Friction.** If the block stays, friction is only what is needed to hold it, $m_2 g$. If it
  slides, friction is $\mu_k m_1 g$.

  **Sliding.** The equations of the two bodies are

  $$m_1\ddot x = T - \mu_k m_1 g, \qquad m_2\ddot x = m_2 g - T,$$

  and their solution is

  $$\ddot x = \frac{m_2 - \mu_k m_1}{m_1 + m_2}\,g,
  \qquad T = \frac{(1 + \mu_k)\,m_1 m_2}{m_1 + m_2}\,g.$$

  Since $\mu_k < \mu_s$, a block that starts always gains speed.

  **Coasting.** When $m_2$ lands, $v^2 = 2\ddot x h$. Friction alone then slows the block at the
  rate $\mu_k g$, so it goes a further

  $$\frac{v^2}{2\mu_k g} = \frac{(m_2 - \mu_k m_1)\,h}{\mu_k(m_1 + m_2)}.$$

  **With your values,** the friction is {{friction}}.
