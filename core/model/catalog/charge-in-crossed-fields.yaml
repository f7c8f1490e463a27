title: Charge in crossed fields, by Hamilton's equations
description: >-
  B points along z and E along y, and the vector potential is (-B y, 0, 0). x and z are then cyclic,
  so p_x is constant, though the velocity along x is not. Seen along B, a charge that starts from
  rest follows a cycloid, and drifts at E/B whatever its mass and sign.
parameters:
  m: 0.5 kg
  q: 1 C
  B: 2 T
  E: 1.5 V/m
coordinates: [x, y, z]
hamiltonian: ((p_x + q*B*y)^2 + p_y^2 + p_z^2)/(2*m) - q*E*y
initial: {x: 0 m, y: 0 m, z: 0 m, p_x: 0 kg m/s, p_y: 0 kg m/s, p_z: 0.1 kg m/s}
duration: 5 s
presets:
  negative: {q: -1 C}
  loops: {p_x: -m*E/B}
  undeflected: {p_x: m*E/B}
drawing:
  charge: {kind: body, at: [x, y, z], label: q}
  electric: {kind: force, at: charge, vector: [0, q*E, 0], label: electric}
  magnetic: {kind: force, at: charge, vector: [q*B*y', -q*B*x', 0], label: magnetic}
