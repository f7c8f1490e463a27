# topic: Energy and momentum
title: Collisions and the ballistic pendulum
description: >-
  A pellet of mass $m$ = {{m}} flies horizontally at the speed $u$, and hits head-on a small block
  of mass $M$ = {{M}}, which hangs at rest from a string of length $l$ = {{l}}. The collision is
  very brief. The coefficient of restitution $e$ is the speed at which the two part, divided by that
  at which they met. Count velocities as positive along the pellet's first motion.
model:
  parameters:
    {m: 0.02 kg, M: 1.5 kg, u: 90 m/s, l: 120 cm, e: 0.5, beta: 24 deg, g: 9.81 m/s^2}
  coordinates: [x, theta]
  particles:
    pellet: {mass: m, position: [x, -l]}
    block: {mass: M, position: [l*sin(theta), -l*cos(theta)]}
  gravity: [0, -g]
  constraints:
    hit: {holds: l*sin(theta) >= x, restitution: e}
  initial: {x: -0.8*l, x': u, theta: 0 rad}
  duration: 2 s
  drawing:
    ceiling: {kind: surface, through: [[l/3, 0], [-l/3, 0]]}
    hook: {kind: pivot, at: [0, 0]}
    block: {kind: block, radius: l/9}
    pellet: {kind: body, radius: l/35}
    string: {kind: string, through: [hook, block]}
    flight: {kind: force, at: pellet, vector: [1, 0], label: u}
figure: {labels: [m, M, l, g]}
seed: change-this-each-term
vary:
  m: {from: 0.01 kg, to: 0.03 kg, step: 0.002 kg}
  M: {from: 1 kg, to: 2 kg, step: 0.1 kg}
  beta: {from: 15 deg, to: 35 deg, step: 1 deg}
hide: [hit]
assume: [e <= 1]
parts:
  elastic:
    kind: formula
    given: {e: 1}
    answer: [x', l*theta']
    at: hit.rebound
    using: []
    ask: >-
      The collision is elastic. Find the velocities just after it, as a pair: the pellet's, and then
      the block's.
    samples:
      - {answer: "((m - M) u/(m + M), 2 m u/(m + M))", verdict: correct}
      - {answer: "(0, m u/M)", verdict: incorrect}  # the pellet stops
  inelastic:
    kind: formula
    points: 2
    answer: [x', l*theta']
    at: hit.rebound
    using: []
    ask: Find the same pair for any $e$.
    samples:
      - {answer: "((m - e M) u/(m + M), (1 + e) m u/(m + M))", verdict: correct}
      - {answer: "(-e u, (1 + e) m u/M)", verdict: incorrect}  # as if from a wall
  bounces:
    kind: condition
    answer: m < e*M
    using: []
    ask: Under what condition does the pellet bounce backwards?
    samples:
      - {answer: "e > m/M", verdict: correct}
      - {answer: "m < M", verdict: incorrect}  # elastic
  lost:
    kind: formula
    given: {e: 0}
    answer: 1 - (m*x'^2 + M*l^2*theta'^2)/(m*u^2)
    at: hit.rebound
    using: []
    ask: From now on the pellet sticks in the block. What fraction of the kinetic energy is lost?
    samples:
      - {answer: "M/(m + M)", verdict: correct}
      - {answer: "m/(m + M)", verdict: incorrect}  # what is left
  rise:
    kind: formula
    given: {e: 0}
    answer: (l*theta')^2/(2*g)
    at: hit.rebound
    using: []
    ask: How high does the block rise, if it stays below the hook?
    samples:
      - {answer: "(m u/(m + M))^2/(2 g)", verdict: correct}
      - {answer: "m u^2/(2 g (m + M))", verdict: incorrect}  # energy kept in the collision
  measured:
    kind: number
    answer: (m + M)/m*sqrt(2*g*l*(1 - cos(beta)))
    unit: m/s
    tolerance: 0.3%
    ask: >-
      Another such pellet sticks in the block, and swings it out to the angle $\beta$ =
      {{beta}}. How fast was that pellet? Give four figures.
    samples:
      - {answer: "108.4 m/s", verdict: correct}
      - {answer: "12.44 m/s", verdict: incorrect}  # energy kept in the collision
solution: |
  **The collision.** The string is vertical, so it gives no horizontal impulse. With the velocities
  $v$ of the pellet and $V$ of the block, $mv + MV = mu$ and $V - v = eu$. So

  $$v = \frac{m - eM}{m + M}\,u, \qquad V = \frac{(1 + e)\,m}{m + M}\,u.$$

  An elastic collision has $e = 1$. The pellet bounces back if $v < 0$, that is if $m < eM$.

  **Sticking.** With $e = 0$ both move at $V = mu/(m + M)$. Their kinetic energy is $m/(m + M)$ of
  what it was, and the fraction $M/(m + M)$ has gone into heat and damage.

  **The swing.** Now energy is conserved, and momentum is not. The block rises by

  $$\frac{V^2}{2g} = \frac{m^2u^2}{2g(m + M)^2}.$$

  **Measuring a speed.** A swing to $\beta$ is a rise of $l(1 - \cos\beta)$, so
  $u = \frac{m + M}{m}\sqrt{2gl(1 - \cos\beta)}$.

  **With your values,** the pellet's speed was {{measured}}.
