# topic: Laboratory
title: The string's density from an Atwood machine
description: >-
  Hang two nearly equal masses $m_1 > m_2$ from a heavy cord over a pulley. Weigh them, and measure
  the length $l$ of cord that hangs on both sides together. Let them go, and record the length $x$
  on the side of $m_1$ over the whole fall. The cord's mass per length is $\lambda$, and the pulley
  with the cord on it adds $M$ to the inertia. To plan the experiment, take $m_1$ = {{m1}},
  $m_2$ = {{m2}}, $M$ = {{M}}, $l$ = {{l}} and $\lambda$ = {{lambda}}.
model:
  parameters: {m1: 0.105 kg, m2: 0.1 kg, M: 0.015 kg, lambda: 0.003 kg/m, l: 1.6 m, g: 9.81 m/s^2}
  coordinates: [x]
  kinetic: (m1 + m2 + M + lambda*l)*x'^2/2
  potential: -m1*g*x - m2*g*(l - x) - lambda*g*(x^2 + (l - x)^2)/2
  initial: {x: 0.3 m}
  duration: 2.5 s
  drawing:
    ceiling: {kind: surface, through: [[l/5, l/7], [-l/5, l/7]]}
    pulley: {kind: pulley, at: [0, 0], radius: l/14}
    hanger: {kind: rod, through: [[0, l/7], pulley]}
    heavy: {kind: block, at: [-l/14, -x], mass: m1, label: m1}
    light: {kind: block, at: [l/14, x - l], mass: m2, label: m2}
    string: {kind: string, through: [heavy, pulley, light], label: lambda}
figure: {at: {x: 0.35*l}}
seed: change-this-each-term
vary:
  m1: {from: 0.105 kg, to: 0.108 kg, step: 0.0005 kg}
  lambda: {from: 0.002 kg/m, to: 0.004 kg/m, step: 0.0002 kg/m}
parts:
  motion:
    kind: equations
    ask: Write the equation of motion that you will fit.
    samples:
      - answer: "(m1 + m2 + M + lambda l) x'' = (m1 - m2) g + lambda g (2 x - l)"
        verdict: correct
      - {answer: "(m1 + m2 + M) x'' = (m1 - m2) g", verdict: incorrect}  # a light string
  growth:
    kind: number
    answer: 2*lambda*g/(m1 + m2 + M + lambda*l)
    unit: 1/s^2
    ask: With the planned values, find $d\ddot x/dx$, the growth of the acceleration with $x$.
    samples:
      - {answer: "0.262 1/s^2", verdict: correct}
      - {answer: "0.131 1/s^2", verdict: incorrect}  # only one side of the cord
  density:
    kind: fit
    points: 3
    free: [lambda]
    also_free: [M, x, x']
    measured: [m1, m2, l]
    columns: [x]
    ask: >-
      Fit the motion to your table of $x$ against $t$. Give $\lambda$, and your own $m_1$, $m_2$
      and $l$.
    samples:
      - answer: "lambda = 3.512 ± 0.022 g/m; m1 = 105.0 g; m2 = 100.0 g; l = 1.60 m"
        verdict: correct
        table: |  # synthetic
          t,x
          0.00,0.2999
          0.10,0.3015
          0.20,0.3032
          0.30,0.3058
          0.40,0.3089
          0.50,0.3130
          0.60,0.3180
          0.70,0.3231
          0.80,0.3293
          0.90,0.3358
          1.00,0.3433
          1.10,0.3515
          1.20,0.3600
          1.30,0.3706
          1.40,0.3812
          1.50,0.3928
          1.60,0.4046
          1.70,0.4180
          1.80,0.4327
          1.90,0.4483
          2.00,0.4651
          2.10,0.4827
          2.20,0.5017
          2.30,0.5215
          2.40,0.5432
          2.50,0.5660
          2.60,0.5898
          2.70,0.6162
          2.80,0.6432
          2.90,0.6723
          3.00,0.7024
      - answer: "lambda = 3.5123 ± 0.0022 g/m; m1 = 105.0 g; m2 = 100.0 g; l = 1.60 m"
        verdict: partial  # an error that is far too small
      - answer: "lambda = 7.025 ± 0.044 g/m; m1 = 105.0 g; m2 = 100.0 g; l = 1.60 m"
        verdict: incorrect  # only one side of the cord
solution: |
  **Equation.** Everything moves at the same speed, and the cord's extra weight on the side of $m_1$
  is $\lambda g(2x - l)$. So

  $$(m_1 + m_2 + M + \lambda l)\,\ddot x = (m_1 - m_2)g + \lambda g(2x - l).$$

  **What shows the cord.** With a light string the acceleration is constant. Here it grows with $x$
  at the rate $2\lambda g/(m_1 + m_2 + M + \lambda l)$, which is {{growth}} with your values. A
  parabola therefore leaves residuals in the shape of a wave.

  **The fit.** The motion tells two numbers: that rate, and the acceleration at $x = l/2$, which is
  $(m_1 - m_2)g$ over the same inertia. Their ratio is $2\lambda/(m_1 - m_2)$, so $\lambda$ is found
  without knowing $M$. Leave $M$ free, and the position and velocity in the first frame too.

  **The error.** The density is in proportion to $m_1 - m_2$, so weigh the two against each other.
  Friction in the pulley acts as a smaller difference, and makes $\lambda$ come out too large. Check
  your result by weighing the cord.
