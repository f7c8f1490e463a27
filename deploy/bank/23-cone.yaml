# topic: Orbits and steady motions
title: A particle in a cone
description: >-
  A particle of mass $m$ slides inside a smooth cone, which has its tip down and its axis
  vertical. The wall makes the angle $\alpha$ = {{alpha}} with the axis. The particle is at the
  distance $r$ from the axis, and the angle $\phi$ round it.
model:
  parameters: {m: 0.1 kg, alpha: 30 deg, r0: 20 cm, g: 9.81 m/s^2}
  coordinates: [r, phi]
  particles:
    ball: {mass: m, position: [r*cos(phi), r*sin(phi), r/tan(alpha)]}
  gravity: [0, 0, -g]
  initial: {r: r0, phi: 0 rad, phi': 8 rad/s}
  duration: 5 s
  drawing:
    rim: {kind: curve, at: [1.5*r0*cos(s), 1.5*r0*sin(s), 1.5*r0/tan(alpha)], along: s, from: 0, to: 2*pi}
    ball: {kind: body, radius: r0/14}
    left: {kind: rod, through: [[0, 0, 0], [-1.4*r0, -0.54*r0, 1.5*r0/tan(alpha)]]}
    right:
      kind: rod
      through: [[0, 0, 0], [1.5*r0*cos(0.37), 1.5*r0*sin(0.37), 1.5*r0/tan(alpha)]]
figure: {at: {phi: 40 deg, r: 0.8*r0}}
seed: change-this-each-term
vary:
  alpha: {from: 22 deg, to: 42 deg, step: 1 deg}
  r0: {from: 15 cm, to: 30 cm, step: 1 cm}
assume: [alpha > 0, alpha < pi/2, r > 0]
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - {answer: "m (r'^2/sin(alpha)^2 + r^2 phi'^2)/2 - m g r/tan(alpha)", verdict: correct}
      - answer: "m (r'^2 + r^2 phi'^2)/2 - m g r/tan(alpha)"
        verdict: partial  # no vertical velocity
  motion:
    kind: equations
    points: 2
    follow_through: lagrangian
    ask: Derive the equations of motion.
    samples:
      - answer: "r'' = r phi'^2 sin(alpha)^2 - g sin(alpha) cos(alpha); d/dt(r^2 phi') = 0"
        verdict: correct
      - answer: "r'' = r phi'^2 sin(alpha)^2 - g sin(alpha) cos(alpha); phi'' = 0"
        verdict: partial  # r held constant
  circle:
    kind: condition
    assume: [phi' > 0]
    answer: r'' = 0
    using: [r, phi']
    ask: >-
      How must $r$ and $\dot\phi$ be related for the particle to go round a level circle? Take
      $\dot\phi > 0$.
    samples:
      - {answer: "r phi'^2 = g/tan(alpha)", verdict: correct}
      - {answer: "phi' = sqrt(g cot(alpha)/r)", verdict: correct}
      - {answer: "r phi'^2 = g tan(alpha)", verdict: incorrect}  # the angle from the horizontal
  wobble:
    kind: formula
    points: 2
    about: {r: r0, phi': sqrt(g/(r0*tan(alpha)))}
    answer: omega_1
    using: []
    ask: >-
      The particle goes round the circle of radius $r_0$, and is nudged along the wall towards the
      tip. Find the angular frequency at which $r$ wobbles.
    samples:
      - {answer: "sqrt(3 g sin(alpha) cos(alpha)/r0)", verdict: correct}
      - answer: "sqrt(3 g/(r0 tan(alpha)))"
        verdict: incorrect  # the vertical velocity is left out
  ratio:
    kind: number
    about: {r: r0, phi': sqrt(g/(r0*tan(alpha)))}
    answer: omega_1/sqrt(g/(r0*tan(alpha)))
    ask: With your values, how many wobbles are there in one turn?
    samples:
      - {answer: "0.8660", verdict: correct}
      - {answer: "1.500", verdict: incorrect}
solution: |
  **Lagrangian.** The height is $r\cot\alpha$, so the speed along the wall is $\dot r/\sin\alpha$:

  $$L = \tfrac{1}{2}m\left(\frac{\dot r^2}{\sin^2\alpha} + r^2\dot\phi^2\right) - mgr\cot\alpha.$$

  **Equations.** The angle $\phi$ is cyclic, so $J = mr^2\dot\phi$ is constant. The other equation
  is $\ddot r = r\dot\phi^2\sin^2\alpha - g\sin\alpha\cos\alpha$.

  **Circles.** These have $\ddot r = 0$, or $r\dot\phi^2 = g\cot\alpha$.

  **Wobble.** The nudge keeps $J$, and not $\dot\phi$. So write

  $$\ddot r = \frac{J^2\sin^2\alpha}{m^2r^3} - g\sin\alpha\cos\alpha,$$

  and expand about $r_0$. This gives $\omega^2 = 3\dot\phi^2\sin^2\alpha = 3g\sin\alpha\cos\alpha/r_0$. There
  are $\sqrt{3}\sin\alpha$ wobbles in a turn, whatever the radius.

  **With your values,** there are {{ratio}} wobbles in a turn.
