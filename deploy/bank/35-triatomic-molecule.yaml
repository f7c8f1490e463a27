# topic: Oscillations
title: A linear triatomic molecule
description: >-
  A molecule like carbon dioxide has an atom of mass $M$ = {{M}} between two of mass $m$ =
  {{m}}. Each bond is a spring of stiffness $k$ = {{k}}. The atoms move only along the axis, by
  $x_1$, $x_2$ and $x_3$ from equilibrium, where $x_2$ is that of the middle one.
model:
  parameters: {m: 16 u, M: 12 u, k: 1400 N/m, d: 116 pm}
  coordinates: [x1, x2, x3]
  particles:
    left: {mass: m, position: [x1 - d, 0]}
    middle: {mass: M, position: [x2, 0]}
    right: {mass: m, position: [x3 + d, 0]}
  potential: k*((x2 - x1)^2 + (x3 - x2)^2)/2
  initial: {x1: 2 pm, x2: 0 pm, x3: 0 pm}
  duration: 100 fs
  drawing:
    first: {kind: spring, through: [left, middle], label: k}
    second: {kind: spring, through: [middle, right], label: k}
figure: drawing
seed: change-this-each-term
vary:
  M: {from: 12 u, to: 14 u, step: 1 u}
  k: {from: 1300 N/m, to: 1700 N/m, step: 20 N/m}
parts:
  lagrangian:
    kind: lagrangian
    ask: Write the Lagrangian.
    samples:
      - answer: "m (x1'^2 + x3'^2)/2 + M x2'^2/2 - k (x2 - x1)^2/2 - k (x3 - x2)^2/2"
        verdict: correct
      - answer: "m (x1'^2 + x3'^2)/2 + M x2'^2/2 - k (x1^2 + x3^2)/2"
        verdict: partial  # the middle atom held still
  frequencies:
    kind: formula
    points: 2
    about: {x1: 0, x2: 0, x3: 0}
    answer: [omega_2, omega_3]
    using: []
    ask: >-
      One normal frequency is zero. Find the other two angular frequencies, as a pair with the lower
      first.
    samples:
      - {answer: "(sqrt(k/m), sqrt(k/m + 2 k/M))", verdict: correct}
      - {answer: "(sqrt(k/m), sqrt(k/m + k/M))", verdict: incorrect}  # a diatomic molecule
  zero:
    kind: mode
    about: {x1: 0, x2: 0, x3: 0}
    mode: 1
    ask: Find the shape of the mode of zero frequency.
    samples:
      - {answer: "(1, 1, 1)", verdict: correct}
      - {answer: "(1, 0, 1)", verdict: incorrect}
  slower:
    kind: mode
    about: {x1: 0, x2: 0, x3: 0}
    mode: 2
    ask: Find the shape of the slower vibration.
    samples:
      - {answer: "(1, 0, -1)", verdict: correct}
      - {answer: "(1, 0, 1)", verdict: incorrect}  # the centre of mass would move
  faster:
    kind: mode
    about: {x1: 0, x2: 0, x3: 0}
    mode: 3
    ask: Find the shape of the faster vibration.
    samples:
      - {answer: "(1, -2 m/M, 1)", verdict: correct}
      - {answer: "(1, -2, 1)", verdict: incorrect}  # equal masses
  line:
    kind: number
    about: {x1: 0, x2: 0, x3: 0}
    answer: omega_3/(2*pi)
    unit: THz
    ask: >-
      The faster vibration absorbs infrared light. With your values, at what frequency
      $\omega/(2\pi)$?
    samples:
      - {answer: "69.96 THz", verdict: correct}
      - {answer: "36.53 THz", verdict: incorrect}  # the other vibration
solution: |
  **Lagrangian.** Only changes in the lengths of the bonds store energy:

  $$L = \tfrac{1}{2}m(\dot x_1^2 + \dot x_3^2) + \tfrac{1}{2}M\dot x_2^2 - \tfrac{1}{2}k\left((x_2 -
  x_1)^2 + (x_3 - x_2)^2\right).$$

  **Translation.** The shape $(1, 1, 1)$ stretches nothing, and has zero frequency. In the other
  modes the centre of mass stays still.

  **The slower vibration.** The molecule is its own mirror image, so try $(1, 0, -1)$. The middle
  atom feels no net force, and each outer one is a mass on a fixed spring, with $\omega^2 = k/m$.

  **The faster vibration.** The outer atoms move together, so the middle one must recoil, in the
  shape $(1, -2m/M, 1)$. Then $m\ddot x_1 = -k(1 + 2m/M)x_1$, and $\omega^2 = k/m + 2k/M$. For the
  number, use 1 u = $1.6605\times10^{-27}$ kg.

  **With your values,** the molecule absorbs at {{line}}.
