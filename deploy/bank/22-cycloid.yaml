# topic: Lagrangian mechanics
title: A bead on a cycloid
description: >-
  A bead of mass $m$ slides on a smooth wire in a vertical plane. The wire is the cycloid
  $x = a(\phi + \sin\phi)$, $y = a(1 - \cos\phi)$, with $-\pi < \phi < \pi$ and $a$ = {{a}}, and $y$
  points up. The bead is let go from rest at $\phi = \phi_0$ = {{phi0}}.
model:
  parameters: {m: 0.02 kg, a: 20 cm, phi0: 100 deg, g: 9.81 m/s^2}
  coordinates: [phi]
  particles:
    bead: {mass: m, position: [a*(phi + sin(phi)), a*(1 - cos(phi))]}
  gravity: [0, -g]
  initial: {phi: phi0}
  duration: 10 s
  events:
    lowest: phi = 0
  drawing:
    wire: {kind: curve, at: [a*(s + sin(s)), a*(1 - cos(s))], along: s, from: -pi, to: pi}
    bead: {kind: body, radius: a/8}
    across: {kind: force, at: [0, 0], vector: [1, 0], label: x}
    up: {kind: force, at: [0, 0], vector: [0, 1], label: y}
figure: drawing
seed: change-this-each-term
vary:
  a: {from: 12 cm, to: 30 cm, step: 1 cm}
  phi0: {from: 60 deg, to: 130 deg, step: 5 deg}
assume: [phi > -pi, phi < pi, phi0 > 0, phi0 < pi]
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian in $\phi$.
    samples:
      - {answer: "m a^2 (1 + cos(phi)) phi'^2 - m g a (1 - cos(phi))", verdict: correct}
      - {answer: "m a^2 (1 - cos(phi)) phi'^2 - m g a (1 - cos(phi))", verdict: partial}
  motion:
    kind: equations
    follow_through: lagrangian
    ask: Derive the equation of motion.
    samples:
      - {answer: "2 a (1 + cos(phi)) phi'' - a sin(phi) phi'^2 + g sin(phi) = 0", verdict: correct}
      - answer: "2 a (1 + cos(phi)) phi'' - 2 a sin(phi) phi'^2 + g sin(phi) = 0"
        verdict: partial  # ∂T/∂φ is left out
  arc:
    kind: formula
    answer: 4*a*sin(phi/2)
    using: [phi]
    ask: Find the distance $s$ along the wire from the lowest point, with the sign of $\phi$.
    samples:
      - {answer: "2 a sin(phi)/cos(phi/2)", verdict: correct}
      - {answer: "2 a phi", verdict: incorrect}  # true only near the bottom
  time:
    kind: formula
    points: 2
    answer: t
    at: lowest
    using: []
    ask: >-
      Rewrite the Lagrangian in $s$, and so find how long the bead takes to reach the lowest point.
    samples:
      - {answer: "pi sqrt(a/g)", verdict: correct}
      - {answer: "(pi/2) sqrt(a/g)", verdict: incorrect}  # a pendulum of length a
  period:
    kind: number
    answer: 4*t
    at: lowest
    unit: s
    ask: With your values, what is the period?
    samples:
      - {answer: "1.794 s", verdict: correct}
      - {answer: "0.8971 s", verdict: incorrect}
solution: |
  **Lagrangian.** Here $\dot x^2 + \dot y^2 = 2a^2(1 + \cos\phi)\dot\phi^2$, so

  $$L = ma^2(1 + \cos\phi)\dot\phi^2 - mga(1 - \cos\phi).$$

  **Equation.** The kinetic energy depends on $\phi$, and so appears on both sides of Lagrange's
  equation. The result is

  $$2a(1 + \cos\phi)\ddot\phi - a\dot\phi^2\sin\phi + g\sin\phi = 0.$$

  **Arc length.** Since $1 + \cos\phi = 2\cos^2(\phi/2)$, $ds = 2a\cos(\phi/2)\,d\phi$, and
  $s = 4a\sin(\phi/2)$.

  **Time.** The height is $y = 2a\sin^2(\phi/2) = s^2/(8a)$. So $L = m\dot s^2/2 - mgs^2/(8a)$,
  which is exactly a harmonic oscillator, with $\omega^2 = g/(4a)$. Its period is $4\pi\sqrt{a/g}$,
  and the bead reaches the bottom in a quarter of that, $\pi\sqrt{a/g}$, wherever it starts.

  **With your values,** the period is {{period}}.
