# topic: Lagrangian mechanics
title: One cylinder inside a pipe, and one on top
description: |
  A thin pipe of radius $R$ = {{R}} is fixed with its axis level. Two uniform solid cylinders, each
  of mass $m$ and radius $a$ = {{a}}, roll on it without slipping.

  One is inside, with its centre at the angle $\psi$ from the downward vertical. The other is on
  top. Its centre is at the distance $r$ from the axis and the angle $\theta$ from the upward
  vertical, and it has turned through $\phi$ in the same sense. It starts from rest at $\theta_0$ =
  {{theta0}}.
model:
  parameters: {m: 1.5 kg, R: 40 cm, a: 10 cm, theta0: 25 deg, g: 9.81 m/s^2}
  coordinates: [psi, r, theta, phi]
  bodies:
    inner:
      mass: m
      inertia: m*a^2/2
      position: [(R - a)*sin(psi), -(R - a)*cos(psi)]
      angle: -(R - a)*psi/a
    outer: {mass: m, inertia: m*a^2/2, position: [r*sin(theta), r*cos(theta)], angle: -phi}
  gravity: [0, -g]
  constraints:
    N: r >= R + a
    F: (R + a)*theta' = a*phi'
  initial: {psi: 35 deg, r: R + a, theta: theta0, phi: 0 rad}
  duration: 5 s
  stop: {fallen: theta > pi/2}
  drawing:
    pipe: {kind: curve, at: [R*cos(s), R*sin(s)], along: s, from: 0, to: 2*pi}
    inner: {kind: disc, radius: a}
    outer: {kind: disc, radius: a}
figure: drawing
seed: change-this-each-term
vary:
  R: {from: 35 cm, to: 50 cm, step: 1 cm}
  a: {from: 8 cm, to: 13 cm, step: 1 cm}
  theta0: {from: 15 deg, to: 35 deg, step: 1 deg}
assume: [a < R, theta0 > 0, theta0 < pi/2]
parts:
  inside:
    kind: formula
    points: 2
    answer: psi''
    using: [psi]
    ask: Find $\ddot\psi$ for the cylinder inside.
    samples:
      - {answer: "-2 g sin(psi)/(3 (R - a))", verdict: correct}
      - {answer: "-g sin(psi)/(R - a)", verdict: incorrect}  # sliding
      - {answer: "-g (R - a) sin(psi)/((R - a)^2 + R^2/2)", verdict: incorrect}  # a spin of R ψ'/a
  period:
    kind: number
    answer: 2*pi*sqrt(-sin(psi)/psi'')
    unit: s
    ask: With your values, what is the period of its small oscillations?
    samples:
      - {answer: "1.346 s", verdict: correct}
      - {answer: "1.099 s", verdict: incorrect}  # sliding
  multipliers:
    kind: equations
    points: 3
    multipliers: true
    ask: >-
      Write Lagrange's equations for all four coordinates, while the upper cylinder is on the
      pipe. Use the multiplier $N$ for the constraint $r - R - a = 0$, and $F$ for
      $(R + a)\dot\theta - a\dot\phi = 0$.
    samples:
      - answer: "3 (R - a) psi'' = -2 g sin(psi); m r'' = m r theta'^2 - m g cos(theta) + N; d/dt(m r^2 theta') = m g r sin(theta) + (R + a) F; m a^2 phi''/2 = -a F"
        verdict: correct
      - answer: "3 (R - a) psi'' = -2 g sin(psi); m r'' = -m g cos(theta) + N; d/dt(m r^2 theta') = m g r sin(theta) + (R + a) F; m a^2 phi''/2 = -a F"
        verdict: partial  # no centrifugal term
  normal:
    kind: formula
    points: 2
    answer: N
    over: motion
    using: [theta]
    ask: Find $N$ as a function of $\theta$.
    samples:
      - {answer: "m g (7 cos(theta) - 4 cos(theta0))/3", verdict: correct}
      - {answer: "m g (3 cos(theta) - 2 cos(theta0))", verdict: incorrect}  # sliding
  leaves:
    kind: formula
    answer: theta
    at: N.release
    using: []
    ask: At what angle does the upper cylinder leave the pipe, if it never slips?
    samples:
      - {answer: "acos(4 cos(theta0)/7)", verdict: correct}
      - {answer: "acos(2 cos(theta0)/3)", verdict: incorrect}  # sliding
solution: |
  **Inside.** The centre moves at $v = (R - a)\dot\psi$, and a rolling cylinder spins at $v/a$. So
  $L = \frac{3}{4}m(R - a)^2\dot\psi^2 + mg(R - a)\cos\psi$, and

  $$\ddot\psi = -\frac{2g\sin\psi}{3(R - a)}.$$

  Small oscillations have the period $2\pi\sqrt{3(R - a)/(2g)}$.

  **On top.** Keep all three coordinates in $L = \frac{1}{2}m(\dot r^2 + r^2\dot\theta^2) + \frac{1}{4}ma^2\dot\phi^2 - mgr\cos\theta$. Each
  multiplier enters an equation times the coefficient of that coordinate in its constraint:

  $$m\ddot r = mr\dot\theta^2 - mg\cos\theta + N,
  \qquad \frac{d}{dt}(mr^2\dot\theta) = mgr\sin\theta + (R + a)F,
  \qquad \tfrac{1}{2}ma^2\ddot\phi = -aF.$$

  **Normal force.** Now use the constraints. The last two equations give
  $(R + a)\ddot\theta = \frac{2}{3}g\sin\theta$, whose integral is
  $(R + a)\dot\theta^2 = \frac{4}{3}g(\cos\theta_0 - \cos\theta)$. The first then gives

  $$N = \tfrac{1}{3}mg(7\cos\theta - 4\cos\theta_0).$$

  **Leaving.** $N$ vanishes at $\cos\theta = \frac{4}{7}\cos\theta_0$. A real cylinder slips a
  little before that, since $F$ stays finite as $N$ goes to zero.

  **With your values,** the inner cylinder's period is {{period}}.
