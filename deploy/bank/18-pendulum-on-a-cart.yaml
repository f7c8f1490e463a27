# topic: Lagrangian mechanics
title: A pendulum on a cart
description: >-
  A cart of mass $M$ = {{M}} runs freely along a level rail, and is at the position $x$. From it a
  bob of mass $m$ = {{m}} hangs on a light rod of length $l$ = {{l}}, at the angle $\theta$ from the
  downward vertical. Both start from rest, with $\theta = \theta_0$ = {{theta0}}.
model:
  parameters: {M: 2 kg, m: 0.8 kg, l: 60 cm, theta0: 40 deg, g: 9.81 m/s^2}
  coordinates: [x, theta]
  particles:
    cart: {mass: M, position: [x, 0]}
    bob: {mass: m, position: [x + l*sin(theta), -l*cos(theta)]}
  gravity: [0, -g]
  initial: {x: 0 m, theta: theta0}
  duration: 5 s
  events:
    lowest: theta = 0
  drawing:
    rail: {kind: surface, through: [[-0.8*l, -l/9], [0.9*l, -l/9]]}
    cart: {kind: block, radius: l/9}
    rod: {kind: rod, through: [cart, bob]}
figure: drawing
seed: change-this-each-term
vary:
  M: {from: 1.5 kg, to: 3 kg, step: 0.1 kg}
  m: {from: 0.5 kg, to: 1 kg, step: 0.05 kg}
  theta0: {from: 30 deg, to: 55 deg, step: 1 deg}
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - answer: "(M + m) x'^2/2 + m l x' theta' cos(theta) + m l^2 theta'^2/2 + m g l cos(theta)"
        verdict: correct
      - answer: "(M + m) x'^2/2 + m l^2 theta'^2/2 + m g l cos(theta)"
        verdict: partial  # no cross term
  motion:
    kind: equations
    points: 2
    follow_through: lagrangian
    ask: Derive the equations of motion.
    samples:
      - answer: "(M + m) x'' + m l (theta'' cos(theta) - theta'^2 sin(theta)) = 0; l theta'' + x'' cos(theta) + g sin(theta) = 0"
        verdict: correct
      - answer: "(M + m) x'' + m l theta'' cos(theta) = 0; l theta'' + x'' cos(theta) + g sin(theta) = 0"
        verdict: partial  # cos θ held constant
  conserved:
    kind: invariant
    besides: [energy]
    ask: Find a conserved quantity other than the energy.
    samples:
      - {answer: "(M + m) x' + m l theta' cos(theta)", verdict: correct}
      - {answer: "(M + m) x'", verdict: incorrect}  # the bob's own swing is left out
  frequency:
    kind: formula
    about: {x: 0, theta: 0}
    answer: omega_2
    using: []
    ask: Find the angular frequency of small swings.
    samples:
      - {answer: "sqrt((M + m) g/(M l))", verdict: correct}
      - {answer: "sqrt(g/l)", verdict: incorrect}  # a fixed cart
  shape:
    kind: mode
    about: {x: 0, theta: 0}
    mode: 2
    ask: Find the shape of that mode, as the amplitudes of $(x, \theta)$.
    samples:
      - {answer: "(-m l/(M + m), 1)", verdict: correct}
      - {answer: "(-m l/M, 1)", verdict: incorrect}
  recoil:
    kind: number
    answer: abs(x')
    at: lowest
    unit: m/s
    ask: With your values, how fast is the cart moving when the rod is vertical?
    samples:
      - {answer: "0.5610 m/s", verdict: correct}
      - {answer: "0.6638 m/s", verdict: incorrect}  # all the energy given to the bob
solution: |
  **Lagrangian.** The bob's velocity is $(\dot x + l\dot\theta\cos\theta,\ l\dot\theta\sin\theta)$. Squaring
  it gives a cross term:

  $$L = \tfrac{1}{2}(M + m)\dot x^2 + ml\dot x\dot\theta\cos\theta + \tfrac{1}{2}ml^2\dot\theta^2 +
  mgl\cos\theta.$$

  **Equations.** $L$ does not contain $x$, so the horizontal momentum
  $p = (M + m)\dot x + ml\dot\theta\cos\theta$ is conserved. The two equations are

  $$(M + m)\ddot x + ml(\ddot\theta\cos\theta - \dot\theta^2\sin\theta) = 0,
  \qquad l\ddot\theta + \ddot x\cos\theta + g\sin\theta = 0.$$

  **Small swings.** The first becomes $\ddot x = -ml\ddot\theta/(M + m)$, so the shape is
  $(-ml/(M + m),\ 1)$, in which the centre of mass stays put. The second then gives
  $\omega^2 = (M + m)g/(Ml)$.

  **Recoil.** At the bottom the cart has the speed $V$, and the bob has $MV/m$ the other way. Their
  kinetic energy is $mgl(1 - \cos\theta_0)$, so

  $$V = m\sqrt{\frac{2gl(1 - \cos\theta_0)}{M(M + m)}}.$$

  **With your values,** the cart moves at {{recoil}}.
