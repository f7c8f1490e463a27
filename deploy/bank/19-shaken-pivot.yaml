# topic: Lagrangian mechanics
title: A pendulum on a shaken pivot
description: >-
  A bob of mass $m$ is fixed to a light rod of length $l$ = {{l}}, at the angle $\theta$ from the
  downward vertical. The pivot is shaken up and down, so that its height is $a\cos\Omega t$, with
  $a$ = {{a}} and $\Omega$ = {{Omega}}.
model:
  parameters: {m: 0.1 kg, l: 20 cm, a: 1.5 cm, Omega: 180 rad/s, g: 9.81 m/s^2}
  coordinates: [theta]
  particles:
    bob: {mass: m, position: [l*sin(theta), a*cos(Omega*t) - l*cos(theta)]}
  gravity: [0, -g]
  initial: {theta: 145 deg}
  duration: 2 s
  drawing:
    guide: {kind: surface, through: [[-l/14, a + l/4], [-l/14, a - l/3]]}
    hinge: {kind: pivot, at: [0, a*cos(Omega*t)]}
    rod: {kind: rod, through: [hinge, bob]}
    shake: {kind: force, at: hinge, vector: [0, 1], label: a cos Ωt}
figure: {labels: [theta, l, m, g]}
seed: change-this-each-term
vary:
  l: {from: 18 cm, to: 24 cm, step: 1 cm}
  Omega: {from: 90 rad/s, to: 210 rad/s, step: 30 rad/s}
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - answer: "m l^2 theta'^2/2 - m a l Omega sin(Omega t) theta' sin(theta) + m g l cos(theta)"
        verdict: correct
      - {answer: "m l^2 theta'^2/2 + m l (g - a Omega^2 cos(Omega t)) cos(theta)", verdict: correct}
      - {answer: "m l^2 theta'^2/2 + m g l cos(theta)", verdict: partial}  # a pivot at rest
  motion:
    kind: equations
    follow_through: lagrangian
    ask: Derive the equation of motion.
    samples:
      - {answer: "l theta'' + (g - a Omega^2 cos(Omega t)) sin(theta) = 0", verdict: correct}
      - answer: "l theta'' + (g + a Omega^2 cos(Omega t)) sin(theta) = 0"
        verdict: partial  # the inertial force's sign
  effective:
    kind: formula
    points: 2
    answer: -m*g*l*cos(theta) + m*(a*Omega*sin(theta))^2/4
    up_to: constant
    using: [theta]
    ask: >-
      From now on the shaking is small and fast. Split the angle into a slow part $\theta$ and a
      quick ripple, average over the ripple, and find the effective potential energy of the slow
      part.
    samples:
      - {answer: "m g l (1 - cos(theta)) - m a^2 Omega^2 cos(2 theta)/8", verdict: correct}
      - answer: "-m g l cos(theta) + m a^2 Omega^2 sin(theta)^2/2"
        verdict: incorrect  # the mean of cos² taken as 1
  upright:
    kind: condition
    answer: (a*Omega)^2/(2*l^2) > g/l
    using: []
    ask: Under what condition is the upright position stable?
    samples:
      - {answer: "a Omega > sqrt(2 g l)", verdict: correct}
      - {answer: "a Omega^2 > g", verdict: incorrect}  # the pivot outruns free fall
  outcome:
    kind: choice
    ask: Your pendulum is let go nearly upright. What does it do?
    options:
      stands:
        text: It rocks about the upright position.
        when: (a*Omega)^2 > 2*g*l
      falls:
        text: It falls over.
        when: (a*Omega)^2 < 2*g*l
    samples:
      - {answer: "stands", verdict: correct}
      - {answer: "falls", verdict: incorrect}
  rocking:
    kind: formula
    answer: sqrt((a*Omega)^2/(2*l^2) - g/l)
    using: []
    ask: Where it is stable, what is the angular frequency of the slow rocking about the upright?
    samples:
      - {answer: "sqrt(a^2 Omega^2 - 2 g l)/(sqrt(2) l)", verdict: correct}
      - answer: "sqrt(a^2 Omega^2/(2 l^2) + g/l)"
        verdict: incorrect  # about the hanging position
solution: |
  **Lagrangian.** The bob is at $(l\sin\theta,\ a\cos\Omega t - l\cos\theta)$. Leaving out terms
  that depend only on time,

  $$L = \tfrac{1}{2}ml^2\dot\theta^2 - mal\Omega\sin\Omega t\;\dot\theta\sin\theta +
  mgl\cos\theta.$$

  **Equation.** It is $l\ddot\theta = -(g - a\Omega^2\cos\Omega t)\sin\theta$, as if gravity had the
  pivot's acceleration added to it.

  **Averaging.** Write the angle as $\theta + \xi$. The quick part obeys
  $l\ddot\xi \approx a\Omega^2\cos\Omega t\sin\theta$, so $\xi = -(a/l)\cos\Omega t\sin\theta$. The
  ripple is in step with the shaking, and so their product has a mean:

  $$l\ddot\theta = -g\sin\theta - \frac{a^2\Omega^2}{2l}\sin\theta\cos\theta.$$

  This is the motion in the potential $U = -mgl\cos\theta + \frac{1}{4}ma^2\Omega^2\sin^2\theta$.

  **Upright.** At $\theta = \pi$, $U'' = ma^2\Omega^2/2 - mgl$. That is a minimum if
  $a^2\Omega^2 > 2gl$, and the pendulum then rocks at

  $$\omega = \sqrt{\frac{U''}{ml^2}} = \sqrt{\frac{a^2\Omega^2}{2l^2} - \frac{g}{l}}.$$
