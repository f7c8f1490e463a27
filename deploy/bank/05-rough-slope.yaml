# topic: Newton's laws
title: A block sent up a rough slope
description: >-
  A block of mass $m$ is sent up a slope at the speed $v_0$ = {{v0}}. The slope makes the angle
  $\alpha$ = {{alpha}} with the horizontal, and the coefficients of static and kinetic friction are
  both $\mu$ = {{mu}}. Let $x$ be the distance up the slope from the starting point.
model:
  parameters: {m: 2 kg, v0: 5 m/s, alpha: 30 deg, mu: 0.25, g: 9.81 m/s^2}
  coordinates: [x]
  particles:
    block: {mass: m, position: [x*cos(alpha), x*sin(alpha)]}
  gravity: [0, -g]
  friction:
    rub: {slip: x', kinetic: mu*m*g*cos(alpha)}
  initial: {x: 0 m, x': v0}
  duration: 30 s
  events:
    top: {when: x' = 0, direction: falling}
  stop: {back: x < 0}
  drawing:
    slope:
      kind: surface
      through:
        - [0.2*sin(alpha) - 1.2*cos(alpha), -0.2*cos(alpha) - 1.2*sin(alpha)]
        - [0.2*sin(alpha) + 2.2*cos(alpha), -0.2*cos(alpha) + 2.2*sin(alpha)]
    block: {kind: block, radius: 0.2, angle: alpha}
    launch: {kind: force, at: block, vector: [cos(alpha), sin(alpha)], label: v0}
figure: drawing
seed: change-this-each-term
vary:
  v0: {from: 4 m/s, to: 7 m/s, step: 0.1 m/s}
  alpha: {from: 25 deg, to: 40 deg, step: 1 deg}
  mu: {from: 0.15, to: 0.35, step: 0.01}
assume: [alpha > 0, alpha < pi/2]
parts:
  rising:
    kind: formula
    assume: [x' > 0]
    answer: x''
    using: []
    ask: Find $\ddot x$ while the block is going up.
    samples:
      - {answer: "-g (sin(alpha) + mu cos(alpha))", verdict: correct}
      - {answer: "-g (sin(alpha) + mu)", verdict: incorrect}  # the normal force taken to be m g
  distance:
    kind: formula
    answer: x
    at: top
    using: []
    ask: How far up the slope does it get?
    samples:
      - {answer: "v0^2/(2 g (sin(alpha) + mu cos(alpha)))", verdict: correct}
      - {answer: "v0^2/(2 g sin(alpha))", verdict: incorrect}  # no friction
  returns:
    kind: condition
    answer: m*g*sin(alpha) > mu*m*g*cos(alpha)
    using: []
    ask: Under what condition does it slide back down?
    samples:
      - {answer: "tan(alpha) > mu", verdict: correct}
      - {answer: "sin(alpha) > mu", verdict: incorrect}
  speed:
    kind: formula
    answer: -x'
    at: back
    using: []
    ask: If it does, at what speed does it pass its starting point?
    samples:
      - answer: "v0 sqrt((sin(alpha) - mu cos(alpha))/(sin(alpha) + mu cos(alpha)))"
        verdict: correct
      - {answer: "v0", verdict: incorrect}  # friction kept pointing downhill
  time:
    kind: number
    answer: t
    at: back
    unit: s
    ask: With your values, how long does the round trip take?
    samples:
      - {answer: "1.842 s", verdict: correct}
      - {answer: "1.423 s", verdict: incorrect}  # twice the way up
solution: |
  **Going up.** Nothing accelerates across the slope, so the normal force is
  $mg\cos\alpha$. Friction and gravity both act downhill, and $\ddot x = -a_1$ with
  $a_1 = g(\sin\alpha + \mu\cos\alpha)$. The block stops after the time $v_0/a_1$, at

  $$d = \frac{v_0^2}{2g(\sin\alpha + \mu\cos\alpha)}.$$

  **At the top.** It sets off again if the pull $mg\sin\alpha$ beats the most that friction can
  hold, $\mu mg\cos\alpha$. That is, if $\tan\alpha > \mu$.

  **Coming down.** Friction has turned round, so the acceleration is only
  $a_2 = g(\sin\alpha - \mu\cos\alpha)$. Over the same distance the block gains the speed

  $$v = \sqrt{2a_2 d} = v_0\sqrt{\frac{\sin\alpha - \mu\cos\alpha}{\sin\alpha + \mu\cos\alpha}}.$$

  **Time.** The round trip takes $v_0/a_1 + v/a_2 = v_0/a_1 + v_0/\sqrt{a_1 a_2}$, of which the way
  down is the longer part.

  **With your values,** the round trip takes {{time}}.
