# topic: Energy and momentum
title: Loop the loop
description: >-
  A small car of mass $m$ = {{m}} starts from rest at the height $h$ = {{h}} on a smooth track,
  which leads into a vertical loop of radius $R$ = {{R}}. Nothing holds the car to the track. On the
  loop, its angle from the lowest point is $\theta$.
model:
  parameters: {m: 0.2 kg, h: 56.5 cm, R: 24 cm, g: 9.81 m/s^2}
  coordinates: [theta]
  define:
    push: m*(R*theta'^2 + g*cos(theta))
  kinetic: m*R^2*theta'^2/2
  potential: m*g*R*(1 - cos(theta))
  initial: {theta: 0 rad, theta': sqrt(2*g*h)/R}
  duration: 2 s
  events:
    top: theta = pi
    leaves: push = 0
  drawing:
    ground: {kind: surface, through: [[-4.4*R, 0], [2*R, 0]]}
    ramp: {kind: curve, at: [-R - 3*R*s, h*s^2], along: s, from: 0, to: 1}
    loop: {kind: curve, at: [R*sin(s), R - R*cos(s)], along: s, from: 0, to: 2*pi}
    start: {kind: body, at: [-4*R, h], radius: R/10, label: start}
    car: {kind: body, at: [R*sin(theta), R - R*cos(theta)], radius: R/10, label: m}
figure: drawing
seed: change-this-each-term
vary:
  h: {from: 41.5 cm, to: 81.5 cm, step: 1 cm}
  R: {from: 20 cm, to: 28 cm, step: 2 cm}
hide: [theta']
parts:
  speed:
    kind: formula
    answer: R*abs(theta')
    over: motion
    using: [theta]
    ask: Find the speed of the car at the angle $\theta$, while it is on the loop.
    samples:
      - {answer: "sqrt(2 g (h - R + R cos(theta)))", verdict: correct}
      - {answer: "sqrt(2 g (h - R cos(theta)))", verdict: incorrect}  # the height of the car
  normal:
    kind: formula
    points: 2
    answer: push
    over: motion
    using: [theta]
    ask: Find the force with which the track pushes on it there.
    samples:
      - {answer: "m g (2 h/R - 2 + 3 cos(theta))", verdict: correct}
      - {answer: "m g (2 h/R - 2 + 2 cos(theta))", verdict: incorrect}  # the weight is left out
  top:
    kind: formula
    answer: push
    at: top
    using: []
    ask: What is that force at the top, for a car that gets there?
    samples:
      - {answer: "m g (2 h/R - 5)", verdict: correct}
      - {answer: "m g (2 h/R - 3)", verdict: incorrect}  # the weight points outwards
  least:
    kind: condition
    answer: h >= 5*R/2
    using: []
    ask: From what heights does the car go right round without leaving the track?
    samples:
      - {answer: "2 g (h - 2 R)/R >= g", verdict: correct}
      - {answer: "h >= 2 R", verdict: incorrect}  # energy alone
  outcome:
    kind: choice
    ask: What happens with your values?
    options:
      round:
        text: The car goes right round.
        when: h > 5*R/2
      falls:
        text: The car leaves the track before the top.
        when: R < h < 5*R/2
      back:
        text: The car stops, and runs back along the track.
        when: h < R
    samples:
      - {answer: "falls", verdict: correct}
      - {answer: "round", verdict: incorrect}
  leaves:
    kind: formula
    answer: R*(1 - cos(theta))
    at: leaves
    using: []
    ask: A car that does leave the track does so at what height?
    samples:
      - {answer: "(2 h + R)/3", verdict: correct}
      - {answer: "h", verdict: incorrect}  # where it would stop
solution: |
  **Speed.** The track does no work, and the car is at the height $R(1 - \cos\theta)$. So
  $v^2 = 2g(h - R + R\cos\theta)$.

  **Normal force.** Towards the centre, Newton's law is $N - mg\cos\theta = mv^2/R$, which gives

  $$N = mg\left(\frac{2h}{R} - 2 + 3\cos\theta\right).$$

  This is least at the top, where $N = mg(2h/R - 5)$.

  **Least height.** The track can only push, so the car needs $N \ge 0$ at the top, or
  $h \ge 5R/2$. Enough energy to reach the top is not enough, for the car must still be moving
  there.

  **Lower starts.** If $h \le R$, the car stops in the lower half and runs back. For $R < h < 5R/2$,
  $N$ vanishes while the car is still moving, at $\cos\theta = -2(h - R)/(3R)$. That is at the
  height $(2h + R)/3$. You have $h$ = {{h}} and $R$ = {{R}}.
