title: Damped, driven pendulum
description: >-
  A pendulum with viscous damping and a periodic torque. Its energy changes, but the drift is
  taken net of the work done, so it still shows the integrator's error alone.
parameters:
  m: 1 kg
  l: 1 m
  g: 9.81 m/s^2
  b: 0.5 N m s
  torque: 6 N m
  Omega: 2 rad/s
coordinates: [theta]
particles:
  bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}
gravity: [0, -g]
dissipation: b*theta'^2/2
forces:
  theta: torque*cos(Omega*t)
initial: {theta: 10 deg}
duration: 10 s
presets:
  undriven: {torque: 0 N m, theta: 120 deg}
  gentle: {torque: 1 N m, duration: 40 s}
