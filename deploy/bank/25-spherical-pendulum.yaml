# topic: Orbits and steady motions
title: The spherical pendulum
description: >-
  A bob of mass $m$ hangs on a light rod of length $l$ = {{l}}, which can swing in any
  direction. The rod is at the angle $\theta$ from the downward vertical, and has turned through
  $\phi$ about it.
model:
  parameters: {m: 0.3 kg, l: 80 cm, theta0: 35 deg, g: 9.81 m/s^2}
  coordinates: [theta, phi]
  particles:
    bob: {mass: m, position: [l*sin(theta)*cos(phi), l*sin(theta)*sin(phi), -l*cos(theta)]}
  gravity: [0, 0, -g]
  initial: {theta: theta0, phi: 0 rad, phi': 3 rad/s}
  duration: 5 s
  drawing:
    hinge: {kind: pivot, at: [0, 0, 0]}
    rod: {kind: rod, through: [hinge, bob]}
    circle: {kind: curve, at: [l*sin(theta0)*cos(s), l*sin(theta0)*sin(s), -l*cos(theta0)], along: s, from: 0, to: 2*pi}
figure: drawing
seed: change-this-each-term
vary:
  l: {from: 60 cm, to: 120 cm, step: 5 cm}
  theta0: {from: 25 deg, to: 50 deg, step: 1 deg}
assume: [theta0 > 0, theta0 < pi/2]
parts:
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian.
    samples:
      - {answer: "m l^2 (theta'^2 + sin(theta)^2 phi'^2)/2 + m g l cos(theta)", verdict: correct}
      - answer: "m l^2 (theta'^2 + phi'^2)/2 + m g l cos(theta)"
        verdict: partial  # the radius of the circle is l sin θ
  motion:
    kind: equations
    points: 2
    follow_through: lagrangian
    ask: Derive the equations of motion.
    samples:
      - answer: "theta'' = phi'^2 sin(theta) cos(theta) - (g/l) sin(theta); d/dt(sin(theta)^2 phi') = 0"
        verdict: correct
      - answer: "theta'' = -(g/l) sin(theta); d/dt(sin(theta)^2 phi') = 0"
        verdict: partial  # no centrifugal term
  conserved:
    kind: invariant
    besides: [energy]
    ask: Find a conserved quantity other than the energy.
    samples:
      - {answer: "m l^2 sin(theta)^2 phi'", verdict: correct}
      - {answer: "m l^2 phi'", verdict: incorrect}
  effective:
    kind: formula
    answer: energy - m*l^2*theta'^2/2
    up_to: constant
    using: [theta, p_phi]
    ask: Find the effective potential for $\theta$, in terms of the momentum $p_\phi$.
    samples:
      - {answer: "p_phi^2/(2 m l^2 sin(theta)^2) - m g l cos(theta)", verdict: correct}
      - answer: "-p_phi^2/(2 m l^2 sin(theta)^2) - m g l cos(theta)"
        verdict: incorrect  # the momentum put into L
  conical:
    kind: number
    answer: 2*pi*sqrt(l*cos(theta0)/g)
    unit: s
    ask: >-
      The bob goes round a level circle, with $\theta = \theta_0$ = {{theta0}}. How long does one
      turn take?
    samples:
      - {answer: "1.624 s", verdict: correct}
      - {answer: "1.794 s", verdict: incorrect}  # small swings
  wobble:
    kind: formula
    points: 2
    about: {theta: theta0, phi': sqrt(g/(l*cos(theta0)))}
    answer: omega_1
    using: []
    ask: Find a formula for the angular frequency of small wobbles in $\theta$ about that circle.
    samples:
      - {answer: "sqrt(g (1 + 3 cos(theta0)^2)/(l cos(theta0)))", verdict: correct}
      - answer: "sin(theta0) sqrt(g/(l cos(theta0)))"
        verdict: incorrect  # the rate held fixed, and not the momentum
solution: |
  **Lagrangian.** The bob moves at $l\dot\theta$ along a meridian, and at $l\dot\phi\sin\theta$
  round the axis:

  $$L = \tfrac{1}{2}ml^2(\dot\theta^2 + \dot\phi^2\sin^2\theta) + mgl\cos\theta.$$

  **Equations.** The angle $\phi$ is cyclic, so $p_\phi = ml^2\dot\phi\sin^2\theta$ is conserved. It
  is the angular momentum about the vertical. The other equation is
  $\ddot\theta = \dot\phi^2\sin\theta\cos\theta - (g/l)\sin\theta$.

  **Effective potential.** The energy is $ml^2\dot\theta^2/2 + U$, with

  $$U = \frac{p_\phi^2}{2ml^2\sin^2\theta} - mgl\cos\theta.$$

  **The circle.** Setting $\ddot\theta = 0$ gives $\dot\phi^2 = g/(l\cos\theta_0)$, so a turn takes
  $2\pi\sqrt{l\cos\theta_0/g}$.

  **Wobble.** Differentiate $U$ twice at fixed $p_\phi$, and only then put in its value on the
  circle:

  $$\omega^2 = \frac{U''(\theta_0)}{ml^2} = \frac{g\,(1 + 3\cos^2\theta_0)}{l\cos\theta_0}.$$

  For a narrow cone $\omega \approx 2\dot\phi$, as it must be for an ellipse about the centre.

  **With your values,** a turn takes {{conical}}.
