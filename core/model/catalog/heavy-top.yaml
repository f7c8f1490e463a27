title: Heavy top
description: >-
  A solid cone spins on its fixed tip. Let go with its axis at rest, it starts to fall, turns aside
  and rises again, so that it nods as it precesses and its axis traces cusps. A push forwards turns
  the cusps into waves, and a push backwards into loops.
parameters:
  m: 2 kg
  R: 12 cm
  h: 16 cm
  g: 9.81 m/s^2
  spin: 85 rad/s
define:
  I1: 3*m*(4*R^2 + h^2)/80
  I3: 3*m*R^2/10
  l: 3*h/4
coordinates: [theta, phi, psi]
bodies:
  top:
    mass: m
    inertia: [I1, I1, I3]
    position: [0, 0, 0]
    centre: [0, 0, l]
    turns: [z: phi, x: theta, z: psi]
    points: {crown: [0, 0, 1.8*h]}
gravity: [0, 0, -g]
initial: {theta: 25 deg, phi: 0 deg, psi: 0 deg, phi': 0 rad/s, psi': spin}
duration: 3 s
invariants:
  spin_momentum: I3*top_w3
  vertical_momentum: (I1 + m*l^2)*phi'*sin(theta)^2 + I3*top_w3*cos(theta)
presets:
  waves: {phi': 2 rad/s}
  loops: {phi': -2 rad/s}
  fast: {spin: 200 rad/s}
drawing:
  top: {kind: cone, radius: R, length: h, axis: z, trail: false}
  tip: {kind: pivot, at: [0, 0, 0]}
  stem: {kind: rod, through: [top, crown]}
  crown: {kind: point, trail: true}
