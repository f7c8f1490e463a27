title: Spherical pendulum
description: >-
  A bob on a rod that can swing in any direction. The angular momentum about the vertical is
  conserved, and keeps the bob away from theta = 0, where these coordinates are singular.
parameters:
  m: 1 kg
  l: 1.2 m
  g: 9.81 m/s^2
coordinates: [theta, phi]
particles:
  bob: {mass: m, position: [l*sin(theta)*cos(phi), l*sin(theta)*sin(phi), -l*cos(theta)]}
gravity: [0, 0, -g]
initial: {theta: 70 deg, phi: 0 deg, phi': 1.5 rad/s}
duration: 5 s
invariants:
  angular_momentum: m*l^2*sin(theta)^2*phi'
presets:
  conical: {theta: 60 deg, phi': sqrt(2*g/l)}
