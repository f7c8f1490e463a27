# topic: Rigid bodies
title: A physical pendulum
description: >-
  A thin uniform rod of mass $m$ and length $l$ = {{l}} swings in a vertical plane, on a smooth pin
  at the distance $d$ = {{d}} from its centre. Its angle from the downward vertical is $\theta$.
model:
  parameters: {m: 0.4 kg, l: 100 cm, d: 40 cm, g: 9.81 m/s^2}
  coordinates: [theta]
  bodies:
    stick: {mass: m, inertia: m*l^2/12, position: [0, 0], centre: [0, -d], angle: theta}
  gravity: [0, -g]
  initial: {theta: 25 deg}
  duration: 5 s
  drawing:
    stick: {kind: rod, length: l, radius: l/50, axis: y}
    pin: {kind: pivot, at: [0, 0]}
    centre: {kind: body, at: stick, radius: l/90}
    axis: {kind: string, through: [pin, [(d + l/2)*sin(theta), -(d + l/2)*cos(theta)]]}
figure: drawing
seed: change-this-each-term
vary:
  l: {from: 90 cm, to: 130 cm, step: 5 cm}
  d: {from: 30 cm, to: 44 cm, step: 1 cm}
parts:
  inertia:
    kind: formula
    answer: p_theta/theta'
    using: []
    ask: Find the rod's moment of inertia about the pin.
    samples:
      - {answer: "m l^2/12 + m d^2", verdict: correct}
      - {answer: "m l^2/3 + m d^2", verdict: incorrect}  # shifted from the end
  motion:
    kind: equations
    ask: Write the equation of motion.
    samples:
      - {answer: "(l^2/12 + d^2) theta'' = -g d sin(theta)", verdict: correct}
      - {answer: "d^2 theta'' = -g d sin(theta)", verdict: partial}  # a simple pendulum
  period:
    kind: formula
    about: {theta: 0}
    answer: 2*pi/omega_1
    using: []
    ask: Find the period of small swings.
    samples:
      - {answer: "2 pi sqrt((l^2 + 12 d^2)/(12 g d))", verdict: correct}
      - {answer: "2 pi sqrt(d/g)", verdict: incorrect}  # a simple pendulum
  seconds:
    kind: number
    about: {theta: 0}
    answer: 2*pi/omega_1
    unit: s
    ask: What is that period with your values?
    samples:
      - {answer: "1.565 s", verdict: correct}
      - {answer: "1.269 s", verdict: incorrect}  # a simple pendulum
  quickest:
    kind: formula
    points: 2
    answer: l/sqrt(12)
    using: []
    ask: How far from the centre should the pin be, for the least period?
    samples:
      - {answer: "l/(2 sqrt(3))", verdict: correct}
      - {answer: "l/2", verdict: incorrect}  # at the end
solution: |
  **Inertia.** By the theorem of parallel axes, $I = ml^2/12 + md^2$.

  **Motion.** The weight acts at the centre, and the pin has no torque about itself. So
  $I\ddot\theta = -mgd\sin\theta$.

  **Period.** For small swings $\sin\theta \approx \theta$, and

  $$T = 2\pi\sqrt{\frac{I}{mgd}} = 2\pi\sqrt{\frac{1}{g}\left(\frac{l^2}{12d} + d\right)}.$$

  **The least period.** Near the centre there is little torque, and far from it there is much
  inertia. The bracket is least when its two terms are equal, at $d = l/\sqrt{12}$, which is the
  radius of gyration. There the period hardly changes as the pin wears.

  **With your values,** the period is {{seconds}}.
