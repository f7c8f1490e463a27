title: Tennis racket
description: >-
  A tossed racket spins steadily about the axes of its least and greatest moments of inertia, but
  not about the one between. Spun about that, it turns its other face again and again. No torque
  acts in free fall, so the picture follows its centre of mass.
parameters:
  m: 0.32 kg
  I1: 0.0014 kg m^2
  I2: 0.0150 kg m^2
  I3: 0.0163 kg m^2
bodies:
  racket:
    mass: m
    inertia: [I1, I2, I3]
    position: [0, 0, 0]
    orientation: free
    points: {head: [0.2, 0, 0], grip: [-0.13, 0, 0], tip: [0.34, 0, 0]}
initial:
  {racket_phi: 0 deg, racket_theta: 0 deg, racket_psi: 0 deg,
   racket_w1: 0.05 rad/s, racket_w2: 4 rad/s, racket_w3: 0 rad/s}
duration: 12 s
invariants:
  angular_momentum: sqrt((I1*racket_w1)^2 + (I2*racket_w2)^2 + (I3*racket_w3)^2)
presets:
  about_the_handle: {racket_w1: 4 rad/s, racket_w2: 0.05 rad/s}
  in_its_plane: {racket_w2: 0 rad/s, racket_w3: 4 rad/s}
drawing:
  face: {kind: disc, of: racket, at: head, radius: 0.135, length: 0.02}
  handle: {kind: rod, of: racket, at: grip, radius: 0.016, length: 0.4}
  tip: {kind: point, trail: true}
