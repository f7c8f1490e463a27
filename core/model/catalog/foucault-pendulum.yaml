title: Foucault's pendulum
description: >-
  Seen from the turning Earth, a pendulum's plane of swing turns clockwise at Omega sin(latitude).
  Here the Earth turns once a minute; the preset pantheon has the true rate and Foucault's 67 m
  wire. x is east and y north, and the centrifugal force is counted in g.
parameters:
  m: 28 kg
  l: 2 m
  g: 9.81 m/s^2
  Omega: 0.105 rad/s
  latitude: 48.85 deg
coordinates: [x, y]
define:
  z: -sqrt(l^2 - x^2 - y^2)
particles:
  bob: {mass: m, position: [x, y, z]}
gravity: [0, 0, -g]
potential: -m*Omega*(sin(latitude)*(x*y' - y*x') + cos(latitude)*(z*x' - x*z'))
initial: {x: 0.8 m, y: 0 m}
duration: 30 s
presets:
  pole: {latitude: 90 deg}
  equator: {latitude: 0 deg}
  pantheon: {l: 67 m, x: 3 m, Omega: 7.2921e-5 rad/s, duration: 600 s}
drawing:
  support: {kind: pivot, at: [0, 0, 0]}
  wire: {kind: string, through: [support, bob]}
  bob: {kind: body, radius: l/30}
  coriolis:
    kind: force
    at: bob
    vector:
      - 2*m*Omega*(y'*sin(latitude) - z'*cos(latitude))
      - -2*m*Omega*x'*sin(latitude)
      - 2*m*Omega*x'*cos(latitude)
    label: Coriolis
