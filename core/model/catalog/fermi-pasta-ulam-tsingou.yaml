title: Fermi-Pasta-Ulam-Tsingou chain
description: >-
  N masses between two walls, joined by springs that are slightly nonlinear, start in their lowest
  mode. The energy spreads to the next few modes, and then, instead of being shared among them all,
  nearly all of it comes back after 9.5 s, or after 51 s if N is 32. Plot E_1 to E_4. The
  displacements are drawn sideways.
parameters:
  N: 16
  m: 10 g
  k: 400 N/m
  alpha: 2.5 1/m
  A: 10 cm
  L: 1 m
indices: {i: 1..N, n: 1..4}
coordinates: [x_i]
define:
  x_0: 0
  x_(N+1): 0
  Q_n: sqrt(2/(N + 1))*sum_i(x_i*sin(pi*n*i/(N + 1)))
  omega_n: 2*sqrt(k/m)*sin(pi*n/(2*(N + 1)))
kinetic: sum_i(m*x_i'^2/2)
potential: sum(j = 0..N, k*((x_(j+1) - x_j)^2/2 + alpha*(x_(j+1) - x_j)^3/3))
initial:
  x_i: A*sin(pi*i/(N + 1))
duration: 20 s
outputs:
  E_n: m*(Q_n'^2 + omega_n^2*Q_n^2)/2
presets:
  linear: {alpha: 0 1/m, duration: 5 s}
drawing:
  left: {kind: pivot, at: [0, 0]}
  right: {kind: pivot, at: [L, 0]}
  mass_i: {kind: body, at: [i*L/(N + 1), x_i], radius: L/(4*(N + 1)), trail: false}
  chain: {kind: rod, through: [left, mass_i, right]}
