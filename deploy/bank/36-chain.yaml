# topic: Oscillations
title: A chain of masses
description: >-
  A row of $N$ = {{N}} beads, each of mass $m$ = {{m}}, lies between two walls. Springs of stiffness
  $k$ = {{k}} join each bead to the next, and the end ones to the walls. At rest the spacing is
  $a$. The beads move along the row, and bead $j$ is displaced by $x_j$.
model:
  parameters: {N: 5, m: 0.1 kg, k: 50 N/m, a: 20 cm, q: 4 rad/m}
  indices: {j: 1..N}
  coordinates: [x_j]
  define: {x_0: 0, x_(N+1): 0}
  particles:
    bead_j: {mass: m, position: [j*a + x_j, 0]}
  potential: sum(i = 0..N, k*(x_(i+1) - x_i)^2/2)
  initial: {x_j: 0 m}
  duration: 2 s
  drawing:
    left: {kind: surface, through: [[0, 0.4*a], [0, -0.4*a]]}
    right: {kind: surface, through: [[(N + 1)*a, -0.4*a], [(N + 1)*a, 0.4*a]]}
    bead_j: {kind: body, radius: a/7}
    springs: {kind: spring, through: [[0, 0], bead_j, [(N + 1)*a, 0]], label: k}
figure: drawing
seed: change-this-each-term
vary:
  m: {from: 0.05 kg, to: 0.2 kg, step: 0.01 kg}
  k: {from: 30 N/m, to: 80 N/m, step: 2 N/m}
parts:
  middle:
    kind: formula
    answer: x_3''
    using: [x_1, x_2, x_3, x_4, x_5]
    ask: Find the acceleration of bead 3.
    samples:
      - {answer: "k (x_2 - 2 x_3 + x_4)/m", verdict: correct}
      - {answer: "-2 k x_3/m", verdict: incorrect}  # the neighbours held still
  dispersion:
    kind: formula
    points: 2
    assume: [q*a < pi]
    answer: 2*sqrt(k/m)*sin(q*a/2)
    using: []
    ask: >-
      Away from the walls, try the wave $x_j = \sin(qja)\cos\omega t$, with $0 < qa < \pi$. Find
      $\omega$ as a function of $q$.
    samples:
      - {answer: "sqrt(2 k (1 - cos(q a))/m)", verdict: correct}
      - {answer: "q a sqrt(k/m)", verdict: incorrect}  # long waves only
  sound:
    kind: formula
    answer: a*sqrt(k/m)
    using: []
    ask: Find the speed of very long waves.
    samples:
      - {answer: "sqrt(k a/(m/a))", verdict: correct}
      - {answer: "2 a sqrt(k/m)", verdict: incorrect}
  lowest:
    kind: formula
    about: {x_1: 0, x_2: 0, x_3: 0, x_4: 0, x_5: 0}
    answer: omega_1
    using: []
    ask: The walls allow only some values of $q$. Find the lowest angular frequency of this chain.
    samples:
      - {answer: "2 sqrt(k/m) sin(pi/12)", verdict: correct}
      - {answer: "2 sqrt(k/m) sin(pi/(2 (N + 1)))", verdict: correct}
      - {answer: "2 sqrt(k/m) sin(pi/10)", verdict: incorrect}  # there are N + 1 springs
  shape:
    kind: mode
    about: {x_1: 0, x_2: 0, x_3: 0, x_4: 0, x_5: 0}
    mode: 2
    ask: Find the shape of the second mode, counting from the slowest.
    samples:
      - {answer: "(1, 1, 0, -1, -1)", verdict: correct}
      - {answer: "(1, 0, -1, 0, 1)", verdict: incorrect}  # the third
  highest:
    kind: number
    about: {x_1: 0, x_2: 0, x_3: 0, x_4: 0, x_5: 0}
    answer: omega_5
    unit: rad/s
    ask: With your values, what is the highest angular frequency?
    samples:
      - {answer: "43.20 rad/s", verdict: correct}
      - {answer: "44.72 rad/s", verdict: incorrect}  # an endless chain
solution: |
  **Equation.** Each bead is pulled by the springs on its two sides, so
  $m\ddot x_j = k(x_{j-1} - 2x_j + x_{j+1})$. The walls count as $x_0 = x_{N+1} = 0$.

  **Waves.** For the trial wave, $x_{j-1} + x_{j+1} = 2x_j\cos qa$. So
  $m\omega^2 = 2k(1 - \cos qa)$, or

  $$\omega = 2\sqrt{\frac{k}{m}}\,\sin\frac{qa}{2}.$$

  For small $q$, the speed $\omega/q$ tends to $a\sqrt{k/m}$.

  **Modes.** The wave vanishes at the left wall by itself, and at the right one if
  $qa = n\pi/(N + 1)$, with $n = 1, \dots, N$. So

  $$\omega_n = 2\sqrt{\frac{k}{m}}\,\sin\frac{n\pi}{2(N + 1)},
  \qquad x_j \propto \sin\frac{n\pi j}{N + 1}.$$

  With five beads, the lowest frequency has $\sin(\pi/12)$ and the highest $\sin(5\pi/12)$. The
  second shape is $\sin(\pi j/3)$, a multiple of $(1, 1, 0, -1, -1)$.

  **With your values,** the highest frequency is {{highest}}.
