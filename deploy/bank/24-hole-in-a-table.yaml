# topic: Orbits and steady motions
title: Two masses and a hole in a table
description: >-
  A puck of mass $m$ = {{m}} slides on a smooth table, at the polar coordinates $r$ and $\phi$ from
  a small hole. A light string runs from it through the hole to a mass $M$ = {{M}}, which hangs
  straight down. The puck starts at $r_0$ = {{r0}}, with the speed $v_0$ = {{v0}} at right angles to
  the string.
model:
  parameters: {m: 0.4 kg, M: 0.6 kg, r0: 50 cm, v0: 1.5 m/s, g: 9.81 m/s^2}
  coordinates: [r, phi]
  particles:
    puck: {mass: m, position: [r*cos(phi), r*sin(phi), 0]}
    weight: {mass: M, position: [0, 0, r - 2.3*r0]}
  gravity: [0, 0, -g]
  initial: {r: r0, phi: 0 rad, phi': v0/r0}
  duration: 10 s
  events:
    turns: r' = 0
  drawing:
    table: {kind: curve, at: [1.4*r0*cos(s), 1.4*r0*sin(s), 0], along: s, from: 0, to: 2*pi}
    hole: {kind: pivot, at: [0, 0, 0]}
    weight: {kind: block}
    string: {kind: string, through: [puck, hole, weight]}
figure: drawing
seed: change-this-each-term
vary:
  M: {from: 0.5 kg, to: 0.8 kg, step: 0.05 kg}
  r0: {from: 40 cm, to: 60 cm, step: 2 cm}
  v0: {from: 1 m/s, to: 1.6 m/s, step: 0.1 m/s}
assume: [r > 0]
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - {answer: "(m + M) r'^2/2 + m r^2 phi'^2/2 - M g r", verdict: correct}
      - answer: "(m + M) r'^2/2 + m r^2 phi'^2/2 + M g r"
        verdict: partial  # the potential's sign
  effective:
    kind: formula
    answer: p_phi^2/(2*m*r^2) + M*g*r
    up_to: constant
    using: [r, p_phi]
    ask: Find the effective potential for $r$, in terms of the momentum $p_\phi$.
    samples:
      - {answer: "M g (r - r0) + p_phi^2/(2 m r^2)", verdict: correct}
      - {answer: "M g r - p_phi^2/(2 m r^2)", verdict: incorrect}  # the momentum put into L
  circle:
    kind: condition
    answer: m*v0^2/r0 = M*g
    using: []
    ask: Under what condition does the puck keep to a circle?
    samples:
      - {answer: "v0 = sqrt(M g r0/m)", verdict: correct}
      - {answer: "v0 = sqrt(g r0)", verdict: incorrect}
  turning:
    kind: formula
    points: 2
    answer: r
    at: turns
    using: []
    ask: Otherwise $r$ moves between $r_0$ and one other turning point. Find that one.
    samples:
      - {answer: "b = m v0^2/(4 M g); b + sqrt(b^2 + 2 b r0)", verdict: correct}
      - {answer: "r0 + m v0^2/(2 M g)", verdict: incorrect}  # the puck taken to stop
  closest:
    kind: number
    answer: r
    at: turns
    unit: cm
    ask: With your values, how close does the puck come to the hole?
    samples:
      - {answer: "23.74 cm", verdict: correct}
      - {answer: "33.69 cm", verdict: incorrect}  # the least of the effective potential
  wobble:
    kind: formula
    points: 2
    about: {r: r0, phi': sqrt(M*g/(m*r0))}
    answer: omega_1
    using: []
    ask: >-
      The puck circles at the radius $r_0$, and the hanging mass is given a small tug. Find the
      angular frequency of the wobble, without using $v_0$.
    samples:
      - {answer: "sqrt(3 M g/((m + M) r0))", verdict: correct}
      - {answer: "sqrt(3 M g/(m r0))", verdict: incorrect}  # the hanging mass has no inertia
solution: |
  **Lagrangian.** The hanging mass moves at $\dot r$, and rises as $r$ grows:

  $$L = \tfrac{1}{2}(m + M)\dot r^2 + \tfrac{1}{2}mr^2\dot\phi^2 - Mgr.$$

  **Effective potential.** The momentum $p_\phi = mr^2\dot\phi$ is conserved. Put it into the
  energy, and not into $L$, to get $E = (m + M)\dot r^2/2 + U$, with

  $$U = \frac{p_\phi^2}{2mr^2} + Mgr.$$

  **Circle.** Here $p_\phi = mr_0v_0$, and $U'(r_0) = 0$ if $mv_0^2 = Mgr_0$.

  **Turning points.** They have $U(r) = U(r_0)$. Dividing out the root $r = r_0$ leaves
  $2Mgr^2 = mv_0^2(r + r_0)$. With $b = mv_0^2/(4Mg)$, its positive root is
  $r = b + \sqrt{b^2 + 2br_0}$.

  **Wobble.** On a circle $U''(r_0) = 3p_\phi^2/(mr_0^4) = 3Mg/r_0$. Both masses move with $r$, so
  $\omega^2 = 3Mg/((m + M)r_0)$.

  **With your values,** the puck comes in to {{closest}}.
