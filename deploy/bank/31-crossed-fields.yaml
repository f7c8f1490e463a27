# topic: Fields and rotating frames
title: A charge in crossed fields
description: >-
  A particle of mass $m$ and positive charge $q$ moves in the plane of $x$ and $y$. There is a
  uniform electric field $E$ = {{E}} along $y$, and a uniform magnetic field $B$ = {{B}} along $z$,
  out of the page. Use the potentials $\Phi = -Ey$ and $\mathbf A = (-By, 0, 0)$. The particle
  starts from rest at the origin.
model:
  parameters: {m: 1.673e-27 kg, q: 1.602e-19 C, E: 20 kV/m, B: 0.1 T}
  coordinates: [x, y]
  particles:
    charge: {mass: m, position: [x, y]}
  lagrangian: q*E*y - q*B*y*x'
  initial: {x: 0 m, y: 0 m}
  duration: 2 us
  events:
    highest: {when: y' = 0, direction: falling}
  drawing:
    lower: {kind: surface, through: [[-0.06, -0.03], [0.12, -0.03]]}
    upper: {kind: surface, through: [[0.12, 0.09], [-0.06, 0.09]]}
    charge: {kind: body, radius: 0.004, label: q}
    electric: {kind: force, at: [-0.04, 0.01], vector: [0, E], label: E}
    ring: {kind: pulley, at: [0.09, 0.06], radius: 0.006, label: B}
figure: drawing
seed: change-this-each-term
vary:
  E: {from: 12 kV/m, to: 28 kV/m, step: 1 kV/m}
  B: {from: 0.08 T, to: 0.14 T, step: 0.01 T}
parts:
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian.
    samples:
      - {answer: "m (x'^2 + y'^2)/2 - q B y x' + q E y", verdict: correct}
      - {answer: "m (x'^2 + y'^2)/2 + q B y x' + q E y", verdict: partial}  # the sign of q v·A
  motion:
    kind: equations
    follow_through: lagrangian
    ask: Derive the equations of motion.
    samples:
      - {answer: "m x'' = q B y'; m y'' = q E - q B x'", verdict: correct}
      - {answer: "m x'' = q B y'; m y'' = q E + q B x'", verdict: partial}
  momentum:
    kind: formula
    answer: p_x
    using: [x, y, x', y']
    ask: Find the canonical momentum $p_x$, which is conserved.
    samples:
      - {answer: "m x' - q B y", verdict: correct}
      - {answer: "m x'", verdict: incorrect}  # the mechanical momentum
  path:
    kind: formula
    points: 2
    answer: [x, y]
    over: motion
    using: [t]
    ask: Find the position $(x, y)$ at the time $t$.
    samples:
      - {answer: "w = q B/m; ((E/B) (t - sin(w t)/w), E (1 - cos(w t))/(B w))", verdict: correct}
      - answer: "w = q B/m; (E t/B, E (1 - cos(w t))/(B w))"
        verdict: incorrect  # it would not start from rest
  drift:
    kind: formula
    answer: [x' + m*y''/(q*B), y' - m*x''/(q*B)]
    using: []
    ask: Find the drift velocity, which is the mean of $(\dot x, \dot y)$ over a long time.
    samples:
      - {answer: "(E/B, 0)", verdict: correct}
      - {answer: "(0, E/B)", verdict: incorrect}  # along the electric field
  height:
    kind: number
    answer: y
    at: highest
    unit: cm
    ask: The particle is a proton. With your values, what is the greatest $y$ that it reaches?
    samples:
      - {answer: "4.177 cm", verdict: correct}
      - {answer: "2.089 cm", verdict: incorrect}  # the radius
solution: |
  **Lagrangian.** For a charge, $L = mv^2/2 - q\Phi + q\,\mathbf v\cdot\mathbf A$. Here that is

  $$L = \tfrac{1}{2}m(\dot x^2 + \dot y^2) + qEy - qBy\dot x.$$

  **Equations.** They are $m\ddot x = qB\dot y$ and $m\ddot y = qE - qB\dot x$, which is the Lorentz
  force. The first says that $p_x = m\dot x - qBy$ is conserved, although $m\dot x$ is not.

  **Path.** This start has $p_x = 0$, so $\dot x = \omega y$ with $\omega = qB/m$. Then
  $\ddot y + \omega^2y = qE/m$, and

  $$y = \frac{E}{B\omega}(1 - \cos\omega t),
  \qquad x = \frac{E}{B}\left(t - \frac{\sin\omega t}{\omega}\right).$$

  This is a cycloid, of height $2mE/(qB^2)$.

  **Drift.** The mean velocity is $(E/B, 0)$, or $\mathbf E\times\mathbf B/B^2$. It is across both
  fields, and is the same for every mass and charge.

  **With your values,** the proton rises to {{height}}.
