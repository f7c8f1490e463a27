# topic: Lagrangian mechanics
title: A rope slides off a table
description: >-
  A uniform rope of mass $m$ and length $l$ = {{l}} lies straight on a smooth table, with the length
  $x$ hanging over the edge. A smooth guide there turns it downwards. It is let go from rest with
  $x = x_0$ = {{x0}}.
model:
  parameters: {m: 0.3 kg, l: 150 cm, x0: 40 cm, mu: 0.3, g: 9.81 m/s^2}
  coordinates: [x]
  kinetic: m*x'^2/2
  potential: -m*g*x^2/(2*l)
  initial: {x: x0}
  duration: 20 s
  stop: {gone: x > l}
  drawing:
    table: {kind: surface, through: [[-0.8*l, -l/50], [-l/50, -l/50], [-l/50, -l/2]]}
    rope: {kind: string, through: [[x - l, 0], [0, 0], [0, -x]], label: m}
figure: {at: {x0: 0.35*l}}
seed: change-this-each-term
vary:
  l: {from: 120 cm, to: 200 cm, step: 10 cm}
  x0: {from: 20 cm, to: 45 cm, step: 1 cm}
assume: [x0 < l, x > 0]
parts:
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian, for as long as some rope is on the table.
    samples:
      - {answer: "m x'^2/2 + m g x^2/(2 l)", verdict: correct}
      - {answer: "m x'^2/2 + m g x^2/l", verdict: partial}  # the weight put at the end
  position:
    kind: formula
    points: 2
    answer: x
    over: motion
    using: [t]
    ask: Find $x(t)$.
    samples:
      - {answer: "x0 cosh(t sqrt(g/l))", verdict: correct}
      - {answer: "x0 exp(t sqrt(g/l))", verdict: incorrect}  # it would not start from rest
  speed:
    kind: formula
    answer: x'
    at: gone
    using: []
    ask: How fast is the rope moving as its end leaves the table?
    samples:
      - {answer: "sqrt(g (l^2 - x0^2)/l)", verdict: correct}
      - {answer: "sqrt(2 g (l - x0))", verdict: incorrect}  # free fall
  time:
    kind: number
    answer: t
    at: gone
    unit: s
    ask: With your values, when is that?
    samples:
      - {answer: "0.7807 s", verdict: correct}
      - {answer: "0.5168 s", verdict: incorrect}  # an exponential
  tension:
    kind: formula
    answer: m*(l - x)/l*x''
    using: [x]
    ask: Find the tension at the edge, as a function of $x$.
    samples:
      - {answer: "m g x (l - x)/l^2", verdict: correct}
      - {answer: "m g x/l", verdict: incorrect}  # the hanging weight
  rough:
    kind: condition
    answer: m*g*x0/l > mu*m*g*(l - x0)/l
    using: []
    ask: >-
      If the table top had the coefficient of static friction $\mu$, for what $x_0$ would the rope
      start to slide?
    samples:
      - {answer: "x0 > mu l/(1 + mu)", verdict: correct}
      - {answer: "x0 > mu l", verdict: incorrect}  # friction on the whole rope
solution: |
  **Lagrangian.** The whole rope moves at $\dot x$. The hanging part has the mass $mx/l$, and its
  centre is $x/2$ below the table. So $L = m\dot x^2/2 + mgx^2/(2l)$.

  **Motion.** The equation is $\ddot x = (g/l)x$, and its solution from rest is
  $x = x_0\cosh(t\sqrt{g/l})$. The end leaves at $t = \sqrt{l/g}\operatorname{arcosh}(l/x_0)$.

  **Speed.** Energy is conserved, so $\dot x^2 = g(x^2 - x_0^2)/l$. At the end
  $\dot x = \sqrt{g(l^2 - x_0^2)/l}$.

  **Tension.** It alone accelerates the part on the table, so $T = m(1 - x/l)\ddot x = mgx(l - x)/l^2$.

  **Friction.** The hanging weight $mgx_0/l$ must beat $\mu mg(l - x_0)/l$, which needs
  $x_0 > \mu l/(1 + \mu)$.

  **With your values,** the end leaves after {{time}}.
