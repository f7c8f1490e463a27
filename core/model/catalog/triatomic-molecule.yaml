title: Triatomic molecule
description: >-
  Three atoms in a line, as in carbon dioxide, with springs for bonds. Its modes are a drift, a
  symmetric stretch at sqrt(k/m) in which the middle atom rests, and a faster one in which that
  atom moves against the other two. It starts in a mixture of the two stretches.
parameters:
  m: 160 g
  M: 120 g
  k: 4 N/m
  b: 30 cm
  A: 4 cm
indices: {i: 1..3, j: 1..2}
coordinates: [x_i]
particles:
  atom_i: {mass: m, position: [(i - 2)*b + x_i, 0]}
  atom_2: {mass: M, position: [x_2, 0]}
potential: sum_j(k*(x_(j+1) - x_j)^2/2)
initial: {x_i: 0 m, x_1: -A}
duration: 10 s
invariants:
  momentum: m*(x_1' + x_3') + M*x_2'
presets:
  symmetric: {x_3: A}
  antisymmetric: {x_2: 2*m*A/M, x_3: -A}
drawing:
  bond_j: {kind: spring, through: [atom_j, atom_(j+1)]}
  atom_i: {kind: body, label: O, trail: false}
  atom_2: {kind: body, label: C, trail: false}
