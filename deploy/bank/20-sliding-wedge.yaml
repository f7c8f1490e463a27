# topic: Lagrangian mechanics
title: A block on a sliding wedge
description: >-
  A wedge of mass $M$ = {{M}} and angle $\alpha$ = {{alpha}} stands on a smooth floor, at the
  position $x$. A small block of mass $m$ = {{m}} is let go on its smooth face, at the height $h$ =
  {{h}}, with both at rest. The block has slid the distance $s$ down the face, which slopes down
  towards positive $x$.
model:
  parameters: {M: 3 kg, m: 1 kg, alpha: 30 deg, h: 40 cm, g: 9.81 m/s^2}
  coordinates: [x, s]
  particles:
    block: {mass: m, position: [x + s*cos(alpha), h - s*sin(alpha)]}
  gravity: [0, -g]
  kinetic: M*x'^2/2
  initial: {x: 0 m, s: 0 m}
  duration: 20 s
  stop: {foot: s*sin(alpha) > h}
  drawing:
    floor: {kind: surface, through: [[-h/2, 0], [h/tan(alpha) + h/2, 0]]}
    wedge: {kind: rod, through: [[x, 0], [x, h], [x + h/tan(alpha), 0], [x, 0]]}
    centre: {kind: body, at: [x + h/tan(alpha)/3, h/3], radius: h/50, label: M}
    block: {kind: block, radius: h/10, angle: -alpha}
figure: drawing
seed: change-this-each-term
vary:
  M: {from: 2 kg, to: 4 kg, step: 0.1 kg}
  m: {from: 0.6 kg, to: 1.4 kg, step: 0.1 kg}
  alpha: {from: 25 deg, to: 40 deg, step: 1 deg}
assume: [alpha > 0, alpha < pi/2]
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - answer: "(M + m) x'^2/2 + m x' s' cos(alpha) + m s'^2/2 + m g s sin(alpha)"
        verdict: correct
      - {answer: "(M + m) x'^2/2 + m s'^2/2 + m g s sin(alpha)", verdict: partial}  # no cross term
  conserved:
    kind: invariant
    besides: [energy]
    ask: Which momentum is conserved? Write it out.
    samples:
      - {answer: "(M + m) x' + m s' cos(alpha)", verdict: correct}
      - answer: "M x' + m s' cos(alpha)"
        verdict: incorrect  # the block's velocity relative to the wedge
  wedge:
    kind: formula
    answer: x''
    using: []
    ask: Find the wedge's acceleration $\ddot x$.
    samples:
      - {answer: "-m g sin(alpha) cos(alpha)/(M + m sin(alpha)^2)", verdict: correct}
      - answer: "-m g sin(alpha) cos(alpha)/M"
        verdict: incorrect  # the normal force on a fixed slope
  block:
    kind: formula
    answer: s''
    using: []
    ask: Find $\ddot s$.
    samples:
      - {answer: "(M + m) g sin(alpha)/(M + m sin(alpha)^2)", verdict: correct}
      - {answer: "g sin(alpha)", verdict: incorrect}  # a fixed wedge
  shift:
    kind: number
    answer: -x
    at: foot
    unit: cm
    ask: With your values, how far has the wedge moved when the block reaches the floor?
    samples:
      - {answer: "17.32 cm", verdict: correct}
      - {answer: "23.09 cm", verdict: incorrect}  # m/M in place of m/(M + m)
solution: |
  **Lagrangian.** The block's velocity over the floor is $(\dot x + \dot s\cos\alpha,\ -\dot s\sin\alpha)$,
  so

  $$L = \tfrac{1}{2}(M + m)\dot x^2 + m\dot x\dot s\cos\alpha + \tfrac{1}{2}m\dot s^2 +
  mgs\sin\alpha.$$

  **Momentum.** $L$ does not contain $x$, so $(M + m)\dot x + m\dot s\cos\alpha$ is conserved. It is
  the total horizontal momentum.

  **Accelerations.** The equations are $(M + m)\ddot x + m\ddot s\cos\alpha = 0$ and
  $\ddot s + \ddot x\cos\alpha = g\sin\alpha$. Solving them,

  $$\ddot x = -\frac{mg\sin\alpha\cos\alpha}{M + m\sin^2\alpha},
  \qquad \ddot s = \frac{(M + m)g\sin\alpha}{M + m\sin^2\alpha}.$$

  A very heavy wedge gives back the fixed slope, $\ddot s = g\sin\alpha$.

  **Shift.** The momentum is zero, so $(M + m)x + ms\cos\alpha = 0$ throughout. At the floor
  $s = h/\sin\alpha$, and the wedge has moved back by $mh/((M + m)\tan\alpha)$.

  **With your values,** the wedge moves by {{shift}}.
