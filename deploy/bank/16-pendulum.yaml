# topic: Lagrangian mechanics
title: The pendulum, beyond small swings
description: >-
  A bob of mass $m$ swings in a vertical plane on a light rod of length $l$ = {{l}}. Its angle from
  the downward vertical is $\theta$, and it is let go from rest at $\theta_0$ = {{theta0}}.
model:
  parameters: {m: 0.5 kg, l: 90 cm, theta0: 40 deg, g: 9.81 m/s^2}
  coordinates: [theta]
  particles:
    bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}
  gravity: [0, -g]
  initial: {theta: theta0}
  duration: 5 s
  events:
    lowest: theta = 0
  drawing:
    ceiling: {kind: surface, through: [[l/3, 0], [-l/3, 0]]}
    hinge: {kind: pivot, at: [0, 0]}
    rod: {kind: rod, through: [hinge, bob]}
figure: drawing
seed: change-this-each-term
vary:
  l: {from: 60 cm, to: 140 cm, step: 5 cm}
  theta0: {from: 30 deg, to: 45 deg, step: 1 deg}
parts:
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian.
    samples:
      - {answer: "m l^2 theta'^2/2 - m g l (1 - cos(theta))", verdict: correct}
      - {answer: "m l^2 theta'^2/2 - m g l cos(theta)", verdict: partial}  # the potential's sign
  motion:
    kind: equations
    follow_through: lagrangian
    ask: Derive the equation of motion.
    samples:
      - {answer: "theta'' + (g/l) sin(theta) = 0", verdict: correct}
      - {answer: "theta'' - (g/l) sin(theta) = 0", verdict: partial}
  period:
    kind: formula
    about: {theta: 0}
    answer: 2*pi/omega_1
    using: []
    ask: Find the period of very small swings.
    samples:
      - {answer: "2 pi sqrt(l/g)", verdict: correct}
      - {answer: "sqrt(g/l)", verdict: incorrect}  # the angular frequency
  potential:
    kind: formula
    answer: m*g*l*(1 - cos(theta))
    order: {theta: 4}
    using: [theta]
    ask: Take the potential energy to be zero at the bottom, and expand it through $\theta^4$.
    samples:
      - {answer: "m g l (theta^2/2 - theta^4/24)", verdict: correct}
      - {answer: "m g l (theta^2/2 + theta^4/24)", verdict: incorrect}
  correction:
    kind: formula
    points: 2
    answer: 2*pi*sqrt(l/g)*(1 + theta0^2/16 + 11*theta0^4/3072 + 173*theta0^6/737280)
    order: {theta0: 2}
    using: []
    ask: Find the period with its first correction, of order $\theta_0^2$.
    samples:
      - {answer: "2 pi sqrt(l/g) (1 + theta0^2/16)", verdict: correct}
      - answer: "2 pi sqrt(l/g) (1 - theta0^2/16)"
        verdict: incorrect  # the frequency's correction
  seconds:
    kind: number
    answer: 4*t
    at: lowest
    unit: s
    tolerance: 0.3%
    ask: What is the period with your values? Give four figures.
    samples:
      - {answer: "1.963 s", verdict: correct}  # the elliptic integral
      - {answer: "1.961 s", verdict: correct}  # the first correction
      - {answer: "1.903 s", verdict: incorrect}  # small swings
solution: |
  **Lagrangian and equation.** The bob has the speed $l\dot\theta$ and the height
  $l(1 - \cos\theta)$, so

  $$L = \tfrac{1}{2}ml^2\dot\theta^2 - mgl(1 - \cos\theta),
  \qquad \ddot\theta = -\frac{g}{l}\sin\theta.$$

  **Small swings.** With $\sin\theta \approx \theta$ this is an oscillator, of period
  $T_0 = 2\pi\sqrt{l/g}$.

  **The next term.** The potential is $mgl(\theta^2/2 - \theta^4/24 + \dots)$, which is softer than
  a spring's. So the equation becomes $\ddot\theta + (g/l)(\theta - \theta^3/6) = 0$.

  **Correction.** Try $\theta = \theta_0\cos\omega t$, and use
  $\cos^3 x = (3\cos x + \cos 3x)/4$. The terms in $\cos\omega t$ cancel if
  $\omega^2 = (g/l)(1 - \theta_0^2/8)$, and the rest only adds a small overtone. Hence

  $$T \approx T_0\left(1 + \frac{\theta_0^2}{16}\right),$$

  with $\theta_0$ in radians. This is good to 0.15% up to 45°.

  **With your values,** the exact period is {{seconds}}.
