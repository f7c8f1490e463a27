title: Pendulum at large amplitude
description: >-
  A bob on a rigid rod, released at 170°. Its period is 2.4 times that of small swings. The event
  bottom marks each pass through the lowest point.
parameters:
  m: 1 kg
  l: 1 m
  g: 9.81 m/s^2
coordinates: [theta]
particles:
  bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}
gravity: [0, -g]
initial: {theta: 170 deg}
duration: 10 s
events:
  bottom: theta = 0
presets:
  small_swing: {theta: 5 deg}
  over_the_top: {theta: 0 deg, theta': 6.5 rad/s}
