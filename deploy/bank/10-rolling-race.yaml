# topic: Rigid bodies
title: A race of hoop, disc and ball
description: >-
  A round body of mass $m$ and radius $a$ has the moment of inertia $kma^2$ about its axis. It rolls
  from rest, without slipping, down a slope of angle $\alpha$ = {{alpha}}, until it has dropped
  through the height $h$ = {{h}}. Its centre has moved $x$ down the slope when it has turned through
  $\phi$. The coefficient of static friction is $\mu$.
model:
  parameters: {m: 2 kg, a: 12 cm, k: 0.7, alpha: 25 deg, h: 80 cm, mu: 0.6, g: 9.81 m/s^2}
  coordinates: [x, phi]
  bodies:
    wheel:
      mass: m
      inertia: k*m*a^2
      position: [x*cos(alpha) + a*sin(alpha), h - x*sin(alpha) + a*cos(alpha)]
      angle: -phi
  gravity: [0, -g]
  constraints: {roll: x' = a*phi'}
  initial: {x: 0 m, phi: 0 rad}
  duration: 30 s
  stop: {foot: x*sin(alpha) > h}
  drawing:
    slope: {kind: surface, through: [[0, h], [h/tan(alpha), 0]]}
    floor: {kind: surface, through: [[h/tan(alpha), 0], [h/tan(alpha) + h/2, 0]]}
    wheel: {kind: disc, radius: a}
figure: drawing
seed: change-this-each-term
vary:
  alpha: {from: 18 deg, to: 32 deg, step: 1 deg}
  h: {from: 60 cm, to: 100 cm, step: 5 cm}
hide: [roll]
assume: [alpha > 0, alpha < pi/2]
parts:
  bodies:
    kind: equations
    points: 2
    ask: >-
      Write Newton's law along the slope, and the equation for the turning about the centre. Give
      the friction a name of your own.
    samples:
      - {answer: "m x'' = m g sin(alpha) - F; k m a^2 phi'' = F a", verdict: correct}
      - answer: "m x'' = m g sin(alpha) + F; k m a^2 phi'' = F a"
        verdict: partial  # friction helps both
  acceleration:
    kind: formula
    answer: x''
    using: []
    ask: Find the acceleration of the centre.
    samples:
      - {answer: "g sin(alpha)/(1 + k)", verdict: correct}
      - {answer: "g sin(alpha)", verdict: incorrect}  # sliding
  speed:
    kind: formula
    answer: x'
    at: foot
    using: []
    ask: Find its speed at the foot.
    samples:
      - {answer: "sqrt(2 g h/(1 + k))", verdict: correct}
      - {answer: "sqrt(2 g h)", verdict: incorrect}  # no energy of rotation
  winner:
    kind: choice
    answer: ball
    ask: >-
      A thin hoop, a uniform disc and a uniform solid ball start together. Which reaches the foot
      first?
    options:
      hoop: The hoop
      disc: The disc
      ball: The ball
      depends: That depends on their masses and radii.
    samples:
      - {answer: "ball", verdict: correct}
      - {answer: "depends", verdict: incorrect}
  grips:
    kind: condition
    points: 2
    answer: abs(roll) <= mu*m*g*cos(alpha)
    using: []
    ask: Under what condition is there enough friction for the body to roll?
    samples:
      - {answer: "mu >= k tan(alpha)/(1 + k)", verdict: correct}
      - {answer: "mu >= tan(alpha)", verdict: incorrect}  # a block at rest
  hoop:
    kind: number
    given: {k: 1}
    answer: t
    at: foot
    unit: s
    figures: 3
    ask: With your values, how long does the hoop take?
    samples:
      - {answer: "1.35 s", verdict: correct}
      - {answer: "0.956 s", verdict: incorrect}  # sliding
solution: |
  **Equations.** Let the friction $F$ point up the slope. It alone has a torque about the centre, so

  $$m\ddot x = mg\sin\alpha - F, \qquad kma^2\ddot\phi = Fa.$$

  **Acceleration.** Rolling means $\ddot x = a\ddot\phi$. Then $F = km\ddot x$, and
  $\ddot x = g\sin\alpha/(1 + k)$.

  **Speed.** Static friction does no work, so $mgh = (1 + k)mv^2/2$, and $v = \sqrt{2gh/(1 + k)}$.

  **The race.** Mass and radius have dropped out. The ball ($k = 2/5$) beats the disc ($k = 1/2$),
  which beats the hoop ($k = 1$). The slope is $h/\sin\alpha$ long, so the time is
  $\sqrt{2(1 + k)h/g}\,/\sin\alpha$.

  **Friction.** Rolling needs $F = kmg\sin\alpha/(1 + k)$, and the slope can give up to
  $\mu mg\cos\alpha$. So $\mu \ge k\tan\alpha/(1 + k)$, and the hoop is the first to slip.

  **With your values,** the hoop takes {{hoop}}.
