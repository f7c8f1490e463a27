# topic: Oscillations
title: Two coupled oscillators
description: >-
  Two blocks, each of mass $m$ = {{m}}, slide on a smooth floor. Each is tied to a wall by a spring
  of stiffness $k$ = {{k}}, and they are joined by a weaker spring of stiffness $\kappa$ =
  {{kappa}}. Their displacements from equilibrium are $x_1$ and $x_2$.
model:
  parameters: {m: 0.5 kg, k: 20 N/m, kappa: 2 N/m, A: 5 cm}
  coordinates: [x1, x2]
  kinetic: m*(x1'^2 + x2'^2)/2
  potential: k*(x1^2 + x2^2)/2 + kappa*(x2 - x1)^2/2
  initial: {x1: A, x2: 0 m}
  duration: 5 s
  drawing:
    frame: {kind: surface, through: [[0, 0.12], [0, -0.06], [1.2, -0.06], [1.2, 0.12]]}
    first: {kind: block, at: [0.37 + x1, 0], mass: m, radius: 0.06}
    second: {kind: block, at: [0.81 + x2, 0], mass: m, radius: 0.06}
    left: {kind: spring, through: [[0, 0], first], label: k}
    middle: {kind: spring, through: [first, second], label: kappa}
    right: {kind: spring, through: [second, [1.2, 0]], label: k}
figure: drawing
seed: change-this-each-term
vary:
  k: {from: 15 N/m, to: 30 N/m, step: 1 N/m}
  kappa: {from: 1 N/m, to: 3 N/m, step: 0.1 N/m}
parts:
  motion:
    kind: equations
    points: 2
    ask: Write the equations of motion.
    samples:
      - answer: "m x1'' = -k x1 + kappa (x2 - x1); m x2'' = -k x2 - kappa (x2 - x1)"
        verdict: correct
      - answer: "m x1'' = -k x1 - kappa (x2 - x1); m x2'' = -k x2 + kappa (x2 - x1)"
        verdict: incorrect  # the coupling's sign
  frequencies:
    kind: formula
    points: 2
    about: {x1: 0, x2: 0}
    answer: [omega_1, omega_2]
    using: []
    ask: Find the two normal angular frequencies, as a pair with the lower first.
    samples:
      - {answer: "(sqrt(k/m), sqrt((k + 2 kappa)/m))", verdict: correct}
      - answer: "(sqrt(k/m), sqrt((k + kappa)/m))"
        verdict: incorrect  # the middle spring is stretched from both ends
  slow:
    kind: mode
    about: {x1: 0, x2: 0}
    mode: 1
    ask: Find the shape of the slower mode.
    samples:
      - {answer: "(1, 1)", verdict: correct}
      - {answer: "(1, -1)", verdict: incorrect}
  fast:
    kind: mode
    about: {x1: 0, x2: 0}
    mode: 2
    ask: Find the shape of the faster mode.
    samples:
      - {answer: "(1, -1)", verdict: correct}
      - {answer: "(0, 1)", verdict: incorrect}
  second:
    kind: formula
    points: 2
    answer: x2
    over: motion
    using: [t]
    ask: Both blocks are let go from rest, with $x_1 = A$ and $x_2 = 0$. Find $x_2(t)$.
    samples:
      - {answer: "(A/2) (cos(t sqrt(k/m)) - cos(t sqrt((k + 2 kappa)/m)))", verdict: correct}
      - answer: "(A/2) (cos(t sqrt(k/m)) + cos(t sqrt((k + 2 kappa)/m)))"
        verdict: incorrect  # the first block
  beats:
    kind: number
    about: {x1: 0, x2: 0}
    answer: pi/(omega_2 - omega_1)
    unit: s
    ask: The motion beats. With your values, when does the envelope of $x_1$ first fall to zero?
    samples:
      - {answer: "5.204 s", verdict: correct}
      - {answer: "10.41 s", verdict: incorrect}  # there and back
solution: |
  **Equations.** The middle spring is stretched by $x_2 - x_1$, and pulls the blocks together:

  $$m\ddot x_1 = -kx_1 + \kappa(x_2 - x_1), \qquad m\ddot x_2 = -kx_2 - \kappa(x_2 - x_1).$$

  **Modes.** Add and subtract them. The sum $x_1 + x_2$ oscillates at $\omega_1 = \sqrt{k/m}$, and
  the difference at $\omega_2 = \sqrt{(k + 2\kappa)/m}$. In the slow mode, $(1, 1)$, the middle
  spring keeps its length. In the fast one, $(1, -1)$, it is worked from both ends.

  **Beats.** The start is half of each mode, so

  $$x_1 = \frac{A}{2}(\cos\omega_1t + \cos\omega_2t),
  \qquad x_2 = \frac{A}{2}(\cos\omega_1t - \cos\omega_2t).$$

  As a product, $x_1 = A\cos\frac{(\omega_2 - \omega_1)t}{2}\cos\frac{(\omega_2 + \omega_1)t}{2}$. The
  slow factor vanishes at $t = \pi/(\omega_2 - \omega_1)$, when the second block has taken over the
  motion.

  **With your values,** the first block is still after {{beats}}.
