# topic: Rigid bodies
title: A ladder against a wall
description: >-
  A uniform ladder of mass $m$ and length $l$ = {{l}} leans on a smooth wall. Its angle to the floor
  is $\theta$, and it is set down at rest with $\theta = \alpha$ = {{alpha}}.
model:
  parameters: {m: 12 kg, l: 400 cm, alpha: 60 deg, mu: 0.4, g: 9.81 m/s^2}
  coordinates: [theta]
  define:
    across: l*cos(theta)/2
  kinetic: m*(across'^2 + (l*sin(theta)/2)'^2)/2 + m*l^2*theta'^2/24
  potential: m*g*l*sin(theta)/2
  initial: {theta: alpha}
  duration: 10 s
  events:
    leaves: across'' = 0
  stop: {flat: theta < 0}
  drawing:
    corner: {kind: surface, through: [[0, 1.1*l], [0, 0], [l, 0]]}
    ladder: {kind: rod, through: [[l*cos(theta), 0], [0, l*sin(theta)]]}
    centre: {kind: body, at: [across, l*sin(theta)/2], radius: l/70, label: m}
figure: drawing
seed: change-this-each-term
vary:
  l: {from: 300 cm, to: 500 cm, step: 20 cm}
  alpha: {from: 50 deg, to: 70 deg, step: 1 deg}
assume: [alpha > 0, alpha < pi/2]
parts:
  held:
    kind: formula
    answer: m*g/(2*tan(alpha))
    using: []
    ask: >-
      At first the floor is rough, and the ladder stands still. How hard does the wall push on it?
    samples:
      - {answer: "m g cos(alpha)/(2 sin(alpha))", verdict: correct}
      - {answer: "m g/tan(alpha)", verdict: incorrect}  # the weight put at the top
  stands:
    kind: condition
    answer: m*g/(2*tan(alpha)) <= mu*m*g
    using: []
    ask: >-
      The coefficient of static friction at the floor is $\mu$. At what angles $\alpha$ can the
      ladder stand?
    samples:
      - {answer: "tan(alpha) >= 1/(2 mu)", verdict: correct}
      - {answer: "tan(alpha) >= 1/mu", verdict: incorrect}
  turning:
    kind: formula
    answer: theta'^2
    over: motion
    using: [theta]
    ask: >-
      From now on the floor is smooth too. Find $\dot\theta^2$ as a function of $\theta$, while the
      ladder touches the wall.
    samples:
      - {answer: "3 g (sin(alpha) - sin(theta))/l", verdict: correct}
      - {answer: "4 g (sin(alpha) - sin(theta))/l", verdict: incorrect}  # no energy of rotation
  wall:
    kind: formula
    points: 2
    answer: m*across''
    over: motion
    using: [theta]
    ask: Find the force from the wall as a function of $\theta$.
    samples:
      - {answer: "(3/4) m g cos(theta) (3 sin(theta) - 2 sin(alpha))", verdict: correct}
      - answer: "(3/4) m g cos(theta) sin(theta)"
        verdict: incorrect  # the term in θ'² is left out
  leaves:
    kind: formula
    answer: theta
    at: leaves
    using: []
    ask: At what angle does the ladder leave the wall?
    samples:
      - {answer: "asin(2 sin(alpha)/3)", verdict: correct}
      - {answer: "2 alpha/3", verdict: incorrect}
  drift:
    kind: number
    answer: across'
    at: leaves
    unit: m/s
    ask: With your values, how fast does its centre move horizontally after that?
    samples:
      - {answer: "1.683 m/s", verdict: correct}
      - {answer: "2.915 m/s", verdict: incorrect}  # the whole speed of the centre
solution: |
  **Standing.** Take torques about the foot: $N l\sin\alpha = mg\,(l/2)\cos\alpha$, so the wall
  pushes with $N = mg/(2\tan\alpha)$. Friction must balance this, and the floor carries all the
  weight. So $N \le \mu mg$, or $\tan\alpha \ge 1/(2\mu)$.

  **Sliding.** The centre is at $(l/2)(\cos\theta, \sin\theta)$, on a circle about the corner. With
  the moment of inertia $ml^2/12$, the kinetic energy is $ml^2\dot\theta^2/8 + ml^2\dot\theta^2/24 = ml^2\dot\theta^2/6$. Energy
  is conserved, so

  $$\dot\theta^2 = \frac{3g}{l}(\sin\alpha - \sin\theta),
  \qquad \ddot\theta = -\frac{3g}{2l}\cos\theta.$$

  **The wall** gives the only horizontal force, and so

  $$N = -\frac{ml}{2}\left(\ddot\theta\sin\theta + \dot\theta^2\cos\theta\right)
  = \frac{3}{4}mg\cos\theta\,(3\sin\theta - 2\sin\alpha).$$

  **Leaving.** $N$ vanishes at $\sin\theta = \frac{2}{3}\sin\alpha$, when the top has lost a third
  of its height. The centre keeps the horizontal velocity that it has then,
  $(l/2)|\dot\theta|\sin\theta = \frac{1}{3}\sqrt{gl\sin^3\alpha}$.

  **With your values,** the centre moves on at {{drift}}.
