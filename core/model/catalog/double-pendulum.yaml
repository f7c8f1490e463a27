title: Double pendulum
description: >-
  One pendulum hangs from another; both angles are measured from the vertical. Small swings are a
  sum of two normal modes, and large ones are chaotic.
parameters:
  m1: 1 kg
  m2: 0.75 kg
  l1: 1 m
  l2: 0.8 m
  g: 9.81 m/s^2
coordinates: [theta1, theta2]
define:
  x1: l1*sin(theta1)
  y1: -l1*cos(theta1)
particles:
  upper: {mass: m1, position: [x1, y1]}
  lower: {mass: m2, position: [x1 + l2*sin(theta2), y1 - l2*cos(theta2)]}
gravity: [0, -g]
initial: {theta1: 120 deg, theta2: -10 deg}
duration: 5 s
presets:
  small_swing: {theta1: 5 deg, theta2: 0 deg, duration: 20 s}
  nudged: {theta1: 120.000001 deg}
