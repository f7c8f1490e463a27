# topic: Rigid bodies
title: The heavy top
description: >-
  A symmetric top of mass $m$ = {{m}} spins on a fixed tip, with its centre of mass at the distance
  $l$ = {{l}} along its axis. About the tip, its moments of inertia are $I_3$ = {{I3}} along the
  axis and $I_1$ = {{I1}} across it. Euler's angles are the precession $\phi$, the tilt $\theta$
  from the upward vertical, and the spin $\psi$.
model:
  parameters:
    {m: 0.2 kg, l: 4 cm, I1: 4e-4 kg m^2, I3: 1.2e-4 kg m^2, omega: 300 rad/s, g: 9.81 m/s^2}
  coordinates: [phi, theta, psi]
  bodies:
    top:
      mass: m
      inertia: [I1 - m*l^2, I1 - m*l^2, I3]
      position: [0, 0, 0]
      centre: [0, 0, l]
      turns: [z: phi, x: theta, z: psi]
  gravity: [0, 0, -g]
  initial: {phi: 90 deg, theta: 30 deg, psi: 0 rad, psi': omega}
  duration: 1 s
  drawing:
    floor: {kind: curve, at: [0.5*l*cos(s), 0.5*l*sin(s), 0], along: s, from: 0, to: 2*pi}
    tip: {kind: pivot, at: [0, 0, 0]}
    top: {kind: disc, radius: 0.45*l, length: l/9}
    spindle: {kind: rod, through: [tip, top]}
figure: drawing
seed: change-this-each-term
vary:
  m: {from: 0.16 kg, to: 0.2 kg, step: 0.005 kg}
  omega: {from: 300 rad/s, to: 400 rad/s, step: 10 rad/s}
assume: [theta > 0, theta < pi]
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - answer: "I1 (theta'^2 + phi'^2 sin(theta)^2)/2 + I3 (psi' + phi' cos(theta))^2/2 - m g l cos(theta)"
        verdict: correct
      - answer: "I1 (theta'^2 + phi'^2 sin(theta)^2)/2 + I3 psi'^2/2 - m g l cos(theta)"
        verdict: incorrect  # precession adds to the spin
  momenta:
    kind: formula
    points: 2
    answer: [p_phi, p_psi]
    using: [theta, phi', psi']
    ask: Find the two conserved momenta, as the pair $(p_\phi, p_\psi)$.
    samples:
      - answer: "S = I3 (psi' + phi' cos(theta)); (I1 phi' sin(theta)^2 + S cos(theta), S)"
        verdict: correct
      - {answer: "(I1 phi' sin(theta)^2, I3 psi')", verdict: incorrect}
  steady:
    kind: condition
    points: 2
    answer: theta'' = 0
    using: [theta, phi', psi']
    ask: >-
      How must $\theta$, $\dot\phi$ and $\dot\psi$ be related for the top to precess steadily, at a
      constant tilt?
    samples:
      - answer: "I3 (psi' + phi' cos(theta)) phi' - I1 phi'^2 cos(theta) = m g l"
        verdict: correct
      - {answer: "I3 psi' phi' = m g l", verdict: incorrect}  # a fast top only
  slow:
    kind: number
    answer: m*g*l/(I3*omega)
    unit: rad/s
    tolerance: 3%
    ask: >-
      The angular velocity along the axis is $\omega$ = {{omega}}, which is fast. About how quickly
      does the top precess, in the slower of its two steady motions?
    samples:
      - {answer: "2.228 rad/s", verdict: correct}  # the exact root at 30°
      - {answer: "0.6540 rad/s", verdict: incorrect}  # the wrong moment
  sleeps:
    kind: condition
    points: 2
    answer: (I3*omega)^2/(4*I1) > m*g*l
    using: []
    ask: For what $\omega$ is the top stable when it spins upright?
    samples:
      - {answer: "omega > 2 sqrt(I1 m g l)/I3", verdict: correct}
      - {answer: "omega > sqrt(I1 m g l)/I3", verdict: incorrect}
solution: |
  **Lagrangian.** The angular velocity is $\omega = \dot\psi + \dot\phi\cos\theta$ along the axis,
  and has the parts $\dot\theta$ and $\dot\phi\sin\theta$ across it:

  $$L = \tfrac{1}{2}I_1(\dot\theta^2 + \dot\phi^2\sin^2\theta) + \tfrac{1}{2}I_3(\dot\psi +
  \dot\phi\cos\theta)^2 - mgl\cos\theta.$$

  **Momenta.** Both $\psi$ and $\phi$ are cyclic, with $p_\psi = I_3\omega$ and
  $p_\phi = I_1\dot\phi\sin^2\theta + I_3\omega\cos\theta$.

  **Steady precession.** The equation for the tilt is $I_1\ddot\theta = (I_1\dot\phi^2\cos\theta - I_3\omega\dot\phi + mgl)\sin\theta$. So
  the tilt stays constant if

  $$I_3\omega\dot\phi - I_1\dot\phi^2\cos\theta = mgl.$$

  For a fast top the smaller root makes the second term negligible, and
  $\dot\phi \approx mgl/(I_3\omega)$.

  **Sleeping.** An upright top has $p_\phi = p_\psi$. Its effective potential is then

  $$U = \frac{I_3^2\omega^2}{2I_1}\tan^2\frac{\theta}{2} + mgl\cos\theta
  \approx mgl + \left(\frac{I_3^2\omega^2}{4I_1} - mgl\right)\frac{\theta^2}{2},$$

  which has a minimum at $\theta = 0$ if $I_3^2\omega^2 > 4I_1mgl$.

  **With your values,** the top precesses at about {{slow}}.
