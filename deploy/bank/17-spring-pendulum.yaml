# topic: Lagrangian mechanics
title: A pendulum on a spring
description: >-
  A bob of mass $m$ = {{m}} hangs from a light spring of stiffness $k$ = {{k}} and natural length
  $l$ = {{l}}. The spring stays straight, and swings in a vertical plane. Its length is $r$, and its
  angle from the downward vertical is $\theta$.
model:
  parameters: {m: 0.3 kg, k: 25 N/m, l: 50 cm, g: 9.81 m/s^2}
  coordinates: [r, theta]
  particles:
    bob: {mass: m, position: [r*sin(theta), -r*cos(theta)]}
  gravity: [0, -g]
  potential: k*(r - l)^2/2
  initial: {r: 70 cm, theta: 30 deg}
  duration: 5 s
  drawing:
    ceiling: {kind: surface, through: [[l/3, 0], [-l/3, 0]]}
    hinge: {kind: pivot, at: [0, 0]}
    spring: {kind: spring, through: [hinge, bob]}
figure: drawing
seed: change-this-each-term
vary:
  m: {from: 0.2 kg, to: 0.5 kg, step: 0.02 kg}
  k: {from: 15 N/m, to: 35 N/m, step: 1 N/m}
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - {answer: "m (r'^2 + r^2 theta'^2)/2 + m g r cos(theta) - k (r - l)^2/2", verdict: correct}
      - answer: "m (r'^2 + r^2 theta'^2)/2 - m g r cos(theta) - k (r - l)^2/2"
        verdict: partial  # gravity's sign
  motion:
    kind: equations
    points: 2
    follow_through: lagrangian
    ask: Derive the equations of motion.
    samples:
      - answer: "m r'' = m r theta'^2 + m g cos(theta) - k (r - l); r theta'' + 2 r' theta' = -g sin(theta)"
        verdict: correct
      - answer: "m r'' = m r theta'^2 + m g cos(theta) - k (r - l); r theta'' = -g sin(theta)"
        verdict: partial  # no Coriolis term
  bounce:
    kind: formula
    about: {r: l + m*g/k, theta: 0}
    answer: omega_2
    using: []
    ask: Find the angular frequency of small vertical bounces about the equilibrium.
    samples:
      - {answer: "sqrt(k/m)", verdict: correct}
      - {answer: "sqrt(k/m + g/l)", verdict: incorrect}  # gravity only shifts the equilibrium
  swing:
    kind: formula
    about: {r: l + m*g/k, theta: 0}
    answer: omega_1
    using: []
    ask: Find that of small swings.
    samples:
      - {answer: "sqrt(g/(l + m g/k))", verdict: correct}
      - {answer: "sqrt(g/l)", verdict: incorrect}  # the natural length
  resonance:
    kind: condition
    about: {r: l + m*g/k, theta: 0}
    answer: omega_2 = 2*omega_1
    using: []
    ask: >-
      Bouncing turns into swinging, and back, when it has twice the frequency of the swing. For what
      parameters is that so?
    samples:
      - {answer: "k l = 3 m g", verdict: correct}
      - {answer: "k l = 4 m g", verdict: incorrect}  # the natural length
  period:
    kind: number
    about: {r: l + m*g/k, theta: 0}
    answer: 2*pi/omega_1
    unit: s
    ask: With your values, what is the period of small swings?
    samples:
      - {answer: "1.577 s", verdict: correct}
      - {answer: "1.419 s", verdict: incorrect}  # the natural length
solution: |
  **Lagrangian.** In polar coordinates, with the bob at the depth $r\cos\theta$,

  $$L = \tfrac{1}{2}m(\dot r^2 + r^2\dot\theta^2) + mgr\cos\theta - \tfrac{1}{2}k(r - l)^2.$$

  **Equations.** In differentiating $mr^2\dot\theta$, remember that $r$ changes too:

  $$m\ddot r = mr\dot\theta^2 + mg\cos\theta - k(r - l),
  \qquad r\ddot\theta + 2\dot r\dot\theta = -g\sin\theta.$$

  **Small motions.** The bob rests at $\theta = 0$ and $r_0 = l + mg/k$. To first order the
  equations separate, into $m\ddot r = -k(r - r_0)$ and $r_0\ddot\theta = -g\theta$. So it bounces
  at $\sqrt{k/m}$ and swings at $\sqrt{g/r_0}$, with the period $2\pi\sqrt{r_0/g}$.

  **Resonance.** Setting $k/m = 4g/r_0$ gives $kl = 3mg$, so the bob must stretch the spring by a
  third. The length then changes twice in each swing, as it does when a child pumps a swing.

  **With your values,** a swing takes {{period}}.
