# topic: Newton's laws
title: A throw from a cliff
description: >-
  A ball of mass $m$ = {{m}} is thrown from a cliff of height $h$ = {{h}}, at the speed $v_0$ =
  {{v0}} and the angle $\alpha$ = {{alpha}} above the horizontal. Its coordinates $x$ and $y$ are
  measured from the foot of the cliff. Neglect the air until a part says otherwise.
model:
  parameters: {m: 0.2 kg, h: 20 m, v0: 18 m/s, alpha: 35 deg, b: 0.02 kg/s, g: 9.81 m/s^2}
  coordinates: [x, y]
  particles:
    ball: {mass: m, position: [x, y]}
  gravity: [0, -g]
  dissipation: b*(x'^2 + y'^2)/2
  initial: {x: 0 m, y: h, x': v0*cos(alpha), y': v0*sin(alpha)}
  duration: 60 s
  stop: {ground: y < 0}
  drawing:
    cliff: {kind: surface, through: [[-0.6*h, h], [0, h], [0, 0], [1.8*h, 0]]}
    ball: {kind: body, radius: h/25}
    launch: {kind: force, at: [0, h], vector: [cos(alpha), sin(alpha)], label: v0}
figure: {at: {x: 0.9*h, y: 1.2*h}}
seed: change-this-each-term
vary:
  h: {from: 15 m, to: 30 m, step: 1 m}
  v0: {from: 14 m/s, to: 22 m/s, step: 0.5 m/s}
  alpha: {from: 25 deg, to: 50 deg, step: 1 deg}
assume: [alpha > 0, alpha < pi/2]
parts:
  time:
    kind: formula
    given: {b: 0}
    answer: t
    at: ground
    using: []
    ask: How long is the ball in the air?
    samples:
      - {answer: "(v0 sin(alpha) + sqrt(v0^2 sin(alpha)^2 + 2 g h))/g", verdict: correct}
      - {answer: "2 v0 sin(alpha)/g", verdict: incorrect}  # level ground
  range:
    kind: number
    given: {b: 0}
    answer: x
    at: ground
    unit: m
    ask: With your values, how far from the foot of the cliff does it land?
    samples:
      - {answer: "49.09 m", verdict: correct}
      - {answer: "31.04 m", verdict: incorrect}  # level ground
  best:
    kind: formula
    points: 2
    answer: atan(v0/sqrt(v0^2 + 2*g*h))
    using: []
    ask: At what angle should the ball be thrown, at the same speed, to land furthest away?
    samples:
      - {answer: "asin(1/sqrt(2 + 2 g h/v0^2))", verdict: correct}
      - {answer: "pi/4", verdict: incorrect}  # level ground
  velocity:
    kind: formula
    points: 2
    answer: [x', y']
    over: motion
    using: [t]
    ask: >-
      Now let the air exert the force $-b\mathbf v$. Find the velocity $(\dot x, \dot y)$ at the
      time $t$.
    samples:
      - answer: "(v0 cos(alpha) exp(-b t/m), (v0 sin(alpha) + m g/b) exp(-b t/m) - m g/b)"
        verdict: correct
      - answer: "(v0 cos(alpha) exp(-b t/m), v0 sin(alpha) exp(-b t/m) - g t)"
        verdict: incorrect  # no drag on the speed gained
  shortened:
    kind: formula
    points: 2
    answer: v0^2*sin(2*alpha)/g - 8*b*v0^3*sin(alpha)^2*cos(alpha)/(3*m*g^2)
    using: []
    ask: >-
      With that drag, how far has the ball gone horizontally when it is back at the height of the
      cliff? Give the terms of order 0 and 1 in $b$, and no others.
    samples:
      - {answer: "(v0^2 sin(2 alpha)/g) (1 - 4 b v0 sin(alpha)/(3 m g))", verdict: correct}
      - answer: "(v0^2 sin(2 alpha)/g) (1 - b v0 sin(alpha)/(m g))"
        verdict: incorrect  # the time of flight left as it was
solution: |
  **Time and range.** Write $u = v_0\cos\alpha$ and $w = v_0\sin\alpha$. Then $x = ut$ and
  $y = h + wt - gt^2/2$. The positive root of $y = 0$ is $T = (w + \sqrt{w^2 + 2gh})/g$, and the
  range is $uT$.

  **Best angle.** Eliminating $t$ shows that the ball lands at $x$ if

  $$h + x\tan\alpha - \frac{g x^2}{2v_0^2}(1 + \tan^2\alpha) = 0.$$

  This is a quadratic in $\tan\alpha$. At the greatest range its two roots merge, which gives
  $x = v_0\sqrt{v_0^2 + 2gh}/g$ and $\tan\alpha = v_0/\sqrt{v_0^2 + 2gh}$. From a cliff the best
  angle is under 45°.

  **Drag.** With $k = b/m$, the equations $\ddot x = -k\dot x$ and $\ddot y = -g - k\dot y$ are
  linear, and

  $$\dot x = u e^{-kt}, \qquad \dot y = (w + g/k)\,e^{-kt} - g/k.$$

  **First order.** Expand in $k$ and integrate: $x \approx ut(1 - kt/2)$, and
  $y - h \approx wt - gt^2/2 - k(wt^2/2 - gt^3/6)$. In the small term, $t = 2w/g$ is good enough, so
  the ball is back at $y = h$ when $t \approx (2w/g)(1 - kw/(3g))$. It has then gone

  $$x \approx \frac{2uw}{g}\left(1 - \frac{4kw}{3g}\right).$$

  **With your values,** the range with no drag is {{range}}.
