title: Rolling coin
description: >-
  A leaning coin rolls round a circle of radius R, at the rate Omega that keeps it from falling. A
  nudge makes it wobble, but it stays up. x and y locate the point of contact; psi is the heading,
  theta the lean to the right and phi the spin.
parameters:
  m: 8 g
  r: 1.3 cm
  g: 9.81 m/s^2
  R: 5 cm
  lean: 20 deg
  Omega: sqrt(4*g*tan(lean)/(6*R - 5*r*sin(lean)))
coordinates: [theta, psi, phi, x, y]
bodies:
  coin:
    mass: m
    inertia: [m*r^2/4, m*r^2/2, m*r^2/4]
    position: [x + r*sin(theta)*sin(psi), y - r*sin(theta)*cos(psi), r*cos(theta)]
    turns: [z: psi, x: theta, y: phi]
gravity: [0, 0, -g]
constraints:
  friction_x: x' = r*phi'*cos(psi)
  friction_y: y' = r*phi'*sin(psi)
initial:
  {theta: lean, psi: 0 deg, phi: 0 deg, x: 0 m, y: R,
   theta': 2 rad/s, psi': -Omega, phi': R*Omega/r, x': R*Omega}
duration: 3 s
stop:
  fallen: cos(theta) < 0.02
presets:
  steady: {theta': 0 rad/s}
  nearly_flat: {lean: 70 deg, R: r*sin(lean), theta': 0 rad/s, duration: 1 s}
drawing:
  coin: {kind: disc, length: r/8, trail: false}
  contact: {kind: point, at: [x, y, 0], trail: true}
  grip: {kind: force, at: contact, vector: [friction_x, friction_y, 0], label: friction}
