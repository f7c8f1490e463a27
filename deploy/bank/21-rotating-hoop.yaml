# topic: Fields and rotating frames
title: A bead on a rotating hoop
description: >-
  A motor turns a hoop of radius $R$ = {{R}} about its vertical diameter, at the steady rate
  $\Omega$ = {{Omega}}. A bead of mass $m$ slides on it without friction, at the angle $\theta$ from
  the lowest point.
model:
  parameters: {m: 0.02 kg, R: 25 cm, Omega: 9 rad/s, g: 9.81 m/s^2}
  coordinates: [theta]
  kinetic: m*R^2*(theta'^2 + Omega^2*sin(theta)^2)/2
  potential: -m*g*R*cos(theta)
  initial: {theta: 40 deg}
  duration: 5 s
  drawing:
    hoop: {kind: curve, at: [R*sin(s), -R*cos(s)], along: s, from: 0, to: 2*pi}
    spindle: {kind: rod, through: [[0, -R], [0, -1.3*R]]}
    spin: {kind: force, at: [0, R], vector: [0, 1], label: Omega}
    bead: {kind: body, at: [R*sin(theta), -R*cos(theta)], mass: m, radius: R/14}
figure: drawing
seed: change-this-each-term
vary:
  R: {from: 20 cm, to: 30 cm, step: 1 cm}
  Omega: {from: 8 rad/s, to: 12 rad/s, step: 0.2 rad/s}
parts:
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian.
    samples:
      - answer: "m R^2 theta'^2/2 + m R^2 Omega^2 sin(theta)^2/2 + m g R cos(theta)"
        verdict: correct
      - answer: "m R^2 theta'^2/2 - m R^2 Omega^2 sin(theta)^2/2 + m g R cos(theta)"
        verdict: partial
  motion:
    kind: equations
    follow_through: lagrangian
    ask: Derive the equation of motion.
    samples:
      - {answer: "theta'' = (Omega^2 cos(theta) - g/R) sin(theta)", verdict: correct}
      - {answer: "theta'' = -(Omega^2 cos(theta) + g/R) sin(theta)", verdict: partial}
  critical:
    kind: condition
    about: {theta: 0}
    answer: stable
    using: []
    ask: At what rates is the lowest point a stable equilibrium?
    samples:
      - {answer: "Omega < sqrt(g/R)", verdict: correct}
      - {answer: "Omega > sqrt(g/R)", verdict: incorrect}
  slow:
    kind: formula
    about: {theta: 0}
    answer: omega_1
    using: []
    ask: At such a rate, find the angular frequency of small oscillations about it.
    samples:
      - {answer: "sqrt(g/R - Omega^2)", verdict: correct}
      - {answer: "sqrt(g/R)", verdict: incorrect}  # a hoop at rest
  resting:
    kind: number
    answer: acos(g/(R*Omega^2))
    unit: deg
    ask: On your hoop the bead can also rest off the axis. At what angle between 0 and 180°?
    samples:
      - {answer: "61.02 deg", verdict: correct}
      - {answer: "28.98 deg", verdict: incorrect}
  fast:
    kind: formula
    points: 2
    about: {theta: acos(g/(R*Omega^2))}
    answer: omega_1
    using: []
    ask: Find a formula for the angular frequency of small oscillations about that angle.
    samples:
      - {answer: "sqrt(Omega^2 - (g/(R Omega))^2)", verdict: correct}
      - {answer: "sqrt(Omega^2 - g/R)", verdict: incorrect}
  jacobi:
    kind: formula
    answer: energy
    up_to: constant
    using: [theta, theta']
    ask: Write out $h = \dot\theta\,\partial L/\partial\dot\theta - L$.
    samples:
      - {answer: "m R^2 (theta'^2 - Omega^2 sin(theta)^2)/2 - m g R cos(theta)", verdict: correct}
      - answer: "m R^2 (theta'^2 + Omega^2 sin(theta)^2)/2 - m g R cos(theta)"
        verdict: incorrect  # T + V
  conserved:
    kind: choice
    answer: jacobi
    ask: As the bead slides, which of $h$ and its energy $E = T + V$ is conserved?
    options:
      jacobi: Only $h$
      energy: Only $E$
      both: Both
      neither: Neither
    samples:
      - {answer: "jacobi", verdict: correct}
      - {answer: "both", verdict: incorrect}
solution: |
  **Lagrangian and equation.** The bead moves at $R\dot\theta$ along the hoop, and is carried round
  at $\Omega R\sin\theta$:

  $$L = \tfrac{1}{2}mR^2(\dot\theta^2 + \Omega^2\sin^2\theta) + mgR\cos\theta,
  \qquad \ddot\theta = \left(\Omega^2\cos\theta - \frac{g}{R}\right)\sin\theta.$$

  **The lowest point.** Near it $\ddot\theta = -(g/R - \Omega^2)\theta$. It is stable for
  $\Omega < \sqrt{g/R}$, with $\omega = \sqrt{g/R - \Omega^2}$.

  **Faster.** Above that rate the bracket vanishes at $\cos\theta_0 = g/(R\Omega^2)$, on either
  side. There the slope of $\ddot\theta$ is $-\Omega^2\sin^2\theta_0$, so these equilibria are
  stable, with

  $$\omega = \Omega\sin\theta_0 = \sqrt{\Omega^2 - \frac{g^2}{R^2\Omega^2}}.$$

  **What is conserved.** $L$ does not contain $t$, so $h = \frac{1}{2}mR^2(\dot\theta^2 - \Omega^2\sin^2\theta) - mgR\cos\theta$
  is constant. The energy is $E = h + mR^2\Omega^2\sin^2\theta$, and changes, because the motor does
  work to keep the rate steady.

  **With your values,** the bead rests at {{resting}}.
