# topic: Energy and momentum
title: Sliding off a sphere
description: >-
  A small bead of mass $m$ is let go from rest on a smooth, fixed sphere of radius $R$ = {{R}}, at
  the angle $\theta_0$ = {{theta0}} from the top. It is at the distance $r$ from the centre, and the
  angle $\theta$ from the upward vertical.
model:
  parameters: {m: 0.05 kg, R: 80 cm, theta0: 25 deg, g: 9.81 m/s^2}
  coordinates: [r, theta]
  particles:
    bead: {mass: m, position: [r*sin(theta), r*cos(theta)]}
  gravity: [0, -g]
  constraints: {sphere: r >= R}
  initial: {r: R, theta: theta0}
  duration: 5 s
  stop: {ground: r*cos(theta) < -R}
  drawing:
    outline: {kind: curve, at: [R*cos(s), R*sin(s)], along: s, from: 0, to: 2*pi}
    floor: {kind: surface, through: [[-1.3*R, -R], [1.6*R, -R]]}
    bead: {kind: body, radius: R/14}
figure: {labels: [R, theta, m, g]}
seed: change-this-each-term
vary:
  R: {from: 50 cm, to: 120 cm, step: 5 cm}
  theta0: {from: 15 deg, to: 35 deg, step: 1 deg}
assume: [theta0 > 0, theta0 < pi/2]
parts:
  speed:
    kind: formula
    answer: R*theta'
    over: motion
    using: [theta]
    ask: Find the bead's speed at the angle $\theta$, while it is on the sphere.
    samples:
      - {answer: "sqrt(2 g R (cos(theta0) - cos(theta)))", verdict: correct}
      - {answer: "sqrt(2 g R (1 - cos(theta)))", verdict: incorrect}  # a start from the top
  normal:
    kind: formula
    points: 2
    answer: sphere
    over: motion
    using: [theta]
    ask: Find the force with which the sphere pushes on it there.
    samples:
      - {answer: "m g (3 cos(theta) - 2 cos(theta0))", verdict: correct}
      - {answer: "m g cos(theta)", verdict: incorrect}  # no centripetal acceleration
  leaves:
    kind: formula
    answer: theta
    at: sphere.release
    using: []
    ask: At what angle does it leave the sphere?
    samples:
      - {answer: "acos(2 cos(theta0)/3)", verdict: correct}
      - {answer: "pi/2", verdict: incorrect}
      - {answer: "acos(2/3)", verdict: incorrect}  # a start from the top
  parting:
    kind: number
    answer: R*theta'
    at: sphere.release
    unit: m/s
    ask: With your values, how fast is it moving as it leaves?
    samples:
      - {answer: "2.178 m/s", verdict: correct}
      - {answer: "3.772 m/s", verdict: incorrect}  # at the equator
  heavier:
    kind: choice
    answer: same
    ask: On the Moon, where would the same bead leave the same sphere, from the same start?
    options:
      higher: Higher up
      same: At the same place
      lower: Lower down
    samples:
      - {answer: "same", verdict: correct}
      - {answer: "higher", verdict: incorrect}
solution: |
  **Speed.** The normal force does no work, so $mv^2/2 = mgR(\cos\theta_0 - \cos\theta)$.

  **Normal force.** The bead moves in a circle, and the net force towards the centre is
  $mg\cos\theta - N = mv^2/R$. Hence

  $$N = mg(3\cos\theta - 2\cos\theta_0).$$

  **Leaving.** The sphere cannot pull, so the bead leaves when $N$ reaches zero, at
  $\cos\theta = \frac{2}{3}\cos\theta_0$. It has then lost a third of its height above the centre,
  and its speed is $\sqrt{\frac{2}{3}gR\cos\theta_0}$.

  **On the Moon.** The angle depends on none of $m$, $g$ and $R$, so the bead leaves at the same
  place, only more slowly.

  **With your values,** the bead leaves at {{parting}}.
