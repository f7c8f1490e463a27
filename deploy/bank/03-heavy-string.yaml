# topic: Newton's laws
title: Atwood's machine with a heavy string
description: >-
  Blocks of masses $m_1$ = {{m1}} and $m_2$ = {{m2}} hang from a string of length $l$ = {{l}}, whose
  mass per length is $\lambda$ = {{lambda}}. The pulley is small, light and smooth. A length $x$ of
  the string hangs on the side of $m_1$. The machine starts from rest at $x = x_0$ = {{x0}}, and
  $m_1$ goes down.
model:
  parameters: {m1: 0.2 kg, m2: 0.1 kg, lambda: 0.02 kg/m, l: 4 m, x0: 0.9 m, g: 9.81 m/s^2}
  coordinates: [x]
  kinetic: (m1 + m2 + lambda*l)*x'^2/2
  potential: -m1*g*x - m2*g*(l - x) - lambda*g*(x^2 + (l - x)^2)/2
  initial: {x: x0}
  duration: 10 s
  stop: {end: x > l}
  drawing:
    ceiling: {kind: surface, through: [[l/5, l/7], [-l/5, l/7]]}
    pulley: {kind: pulley, at: [0, 0], radius: l/14}
    hanger: {kind: rod, through: [[0, l/7], pulley]}
    heavy: {kind: block, at: [-l/14, -x], mass: m1, label: m1}
    light: {kind: block, at: [l/14, x - l], mass: m2, label: m2}
    string: {kind: string, through: [heavy, pulley, light], label: lambda}
figure: {at: {x0: 0.35*l}}
seed: change-this-each-term
vary:
  m1: {from: 0.19 kg, to: 0.24 kg, step: 0.005 kg}
  lambda: {from: 0.016 kg/m, to: 0.024 kg/m, step: 0.001 kg/m}
  x0: {from: 0.7 m, to: 1.1 m, step: 0.05 m}
assume: [x0 < l, m1 + lambda*x0 > m2 + lambda*(l - x0)]
parts:
  motion:
    kind: equations
    ask: Write the equation of motion for $x$.
    samples:
      - {answer: "(m1 + m2 + lambda l) x'' = (m1 - m2) g + lambda g (2 x - l)", verdict: correct}
      - {answer: "(m1 + m2) x'' = (m1 - m2) g", verdict: incorrect}  # a light string
  position:
    kind: formula
    points: 2
    answer: x
    over: motion
    using: [t]
    ask: Solve it for $x(t)$.
    samples:
      - answer: "c = l/2 - (m1 - m2)/(2 lambda); b = sqrt(2 lambda g/(m1 + m2 + lambda l)); c + (x0 - c) cosh(b t)"
        verdict: correct
      - answer: "(x0 - l/2 + (m1 - m2)/(2 lambda)) (cosh(t sqrt(2 lambda g/(m1 + m2 + lambda l))) - 1) + x0"
        verdict: correct
      - answer: "x0 cosh(t sqrt(2 lambda g/(m1 + m2 + lambda l)))"
        verdict: incorrect  # no particular solution
  time:
    kind: number
    answer: t
    at: end
    unit: s
    tolerance: 0.2%
    ask: With your values, when does $m_2$ reach the pulley? Give four figures.
    samples:
      - {answer: "1.806 s", verdict: correct}
      - {answer: "2.071 s", verdict: incorrect}  # the first acceleration throughout
  massless:
    kind: number
    given: {lambda: 0}
    answer: t
    at: end
    unit: s
    tolerance: 0.2%
    ask: What time would you predict if you took the string to have no mass? Give four figures.
    samples:
      - {answer: "1.377 s", verdict: correct}
      - {answer: "1.564 s", verdict: incorrect}  # the whole length
  error:
    kind: number
    answer: t/sqrt(2*(l - x0)*(m1 + m2)/((m1 - m2)*g)) - 1
    at: end
    unit: "%"
    tolerance: 2%
    ask: By what percentage of that prediction is the true time longer?
    samples:
      - {answer: "31.19%", verdict: correct}
      - {answer: "23.77%", verdict: incorrect}  # as a share of the true time
solution: |
  **Equation.** All of the mass $M = m_1 + m_2 + \lambda l$ moves at one speed. It is driven by the
  weight on one side, $(m_1 + \lambda x)g$, less that on the other, $(m_2 + \lambda(l - x))g$:

  $$M\ddot x = (m_1 - m_2)g + \lambda g(2x - l).$$

  **Solution.** The right side vanishes at $c = l/2 - (m_1 - m_2)/(2\lambda)$. So $u = x - c$ obeys
  $\ddot u = b^2 u$, with $b^2 = 2\lambda g/M$. The sign is opposite to an oscillator's, and the
  solutions are hyperbolic. The one that starts from rest is

  $$x = c + (x_0 - c)\cosh bt.$$

  **Time.** Setting $x = l$ gives $t = \frac{1}{b}\operatorname{arcosh}\frac{l - c}{x_0 - c}$.

  **A light string.** The acceleration would be constant, and the time would be

  $$t_0 = \sqrt{\frac{2(l - x_0)(m_1 + m_2)}{(m_1 - m_2)g}}.$$

  The error is $t/t_0 - 1$. It is large because most of the string starts on the side of $m_2$, and
  holds the machine back while it is slow.

  **With your values,** the true time is {{time}} and the prediction is {{massless}}, so the error
  is {{error}}.
