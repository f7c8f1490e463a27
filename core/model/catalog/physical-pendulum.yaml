title: Physical pendulum
description: >-
  A uniform stick swings on a nail at a distance d from its centre. Small swings keep time with a
  simple pendulum of length d + l²/12d, and are quickest when d is the radius of gyration, l/√12.
  Hung at d = l/6, it has the same period as hung from its end.
parameters:
  m: 0.4 kg
  l: 1 m
  d: 0.4 m
  g: 9.81 m/s^2
coordinates: [theta]
bodies:
  stick:
    mass: m
    inertia: m*l^2/12
    position: [0, 0]
    centre: [0, -d]
    angle: theta
    points: {end: [0, -d - l/2]}
gravity: [0, -g]
initial: {theta: 50 deg}
duration: 10 s
presets:
  from_its_end: {d: l/2}
  conjugate_point: {d: l/6}
  quickest: {d: l/sqrt(12)}
