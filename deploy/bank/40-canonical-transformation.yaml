# topic: Hamiltonian mechanics
title: A canonical transformation of the oscillator
description: >-
  A block of mass $m$ = {{m}} on a spring oscillates at the angular frequency $\omega$ =
  {{omega}}. Its displacement is $x$, and its momentum $p_x$. A new coordinate $Q$ is the angle
  round its orbit in the phase plane, with $\tan Q = m\omega x/p_x$. Brackets have the sign that
  makes $\{x, p_x\} = 1$.
model:
  parameters: {m: 0.5 kg, omega: 6 rad/s, A: 12 cm, a: 2, b: 0.5 s/kg, c: 3 kg/s, d: 1.5}
  coordinates: [x]
  define:
    Q: atan2(omega*x, x')
  kinetic: m*x'^2/2
  potential: m*omega^2*x^2/2
  initial: {x: A}
  duration: 3 s
  drawing:
    frame: {kind: surface, through: [[-0.5, 0.16], [-0.5, -0.07], [0.35, -0.07]]}
    block: {kind: block, at: [x, 0], mass: m, radius: 0.07}
    spring: {kind: spring, through: [[-0.5, 0], block]}
figure: drawing
seed: change-this-each-term
vary:
  m: {from: 0.3 kg, to: 0.8 kg, step: 0.05 kg}
  omega: {from: 4 rad/s, to: 9 rad/s, step: 0.5 rad/s}
  A: {from: 8 cm, to: 16 cm, step: 1 cm}
parts:
  hamiltonian:
    kind: hamiltonian
    ask: Write the Hamiltonian in $x$ and $p_x$.
    samples:
      - {answer: "p_x^2/(2 m) + m omega^2 x^2/2", verdict: correct}
      - {answer: "p_x^2/(2 m) - m omega^2 x^2/2", verdict: partial}  # the Lagrangian's sign
  linear:
    kind: condition
    answer: "bracket(a*x + b*p_x, c*x + d*p_x) = 1"
    using: []
    ask: >-
      As a first exercise, when is the change to the coordinate $ax + bp_x$ and the momentum
      $cx + dp_x$ canonical?
    samples:
      - {answer: "a d - b c = 1", verdict: correct}
      - {answer: "a d + b c = 1", verdict: incorrect}
  conjugate:
    kind: formula
    points: 2
    satisfies: "bracket(Q, answer) = 1"
    using: [x, p_x]
    ask: Find a momentum $P(x, p_x)$ that makes $(Q, P)$ canonical.
    samples:
      - {answer: "p_x^2/(2 m omega) + m omega x^2/2", verdict: correct}
      - {answer: "p_x^2/(2 m) + m omega^2 x^2/2", verdict: incorrect}  # the energy
  generator:
    kind: formula
    points: 2
    show: [Q]
    answer: x*p_x/2
    using: [x, Q]
    ask: >-
      Find the generating function $F(x, Q)$ that has $p_x = \partial F/\partial x$, and vanishes at
      $x = 0$.
    samples:
      - {answer: "m omega x^2 cot(Q)/2", verdict: correct}
      - {answer: "m omega x^2 tan(Q)/2", verdict: incorrect}
  rate:
    kind: formula
    answer: "bracket(Q, energy)"
    using: []
    ask: Write the Hamiltonian in the new variables, and so find $\dot Q$.
    samples:
      - {answer: "omega", verdict: correct}
      - {answer: "omega/(2 pi)", verdict: incorrect}
  action:
    kind: number
    answer: 2*pi*energy/omega
    unit: J s
    ask: >-
      The amplitude is $A$ = {{A}}. What area does the orbit enclose in the plane of $x$ and $p_x$?
    samples:
      - {answer: "0.1357 J s", verdict: correct}
      - {answer: "0.02160 J s", verdict: incorrect}  # without the 2π
solution: |
  **Hamiltonian.** It is $H = p_x^2/(2m) + m\omega^2x^2/2$.

  **The test.** A change of variables is canonical if the bracket of the new coordinate with the new
  momentum is 1. For the linear change that is $ad - bc = 1$, which says that areas are kept.

  **Generating function.** We need $\partial F/\partial x = p_x = m\omega x\cot Q$, so
  $F = \frac{1}{2}m\omega x^2\cot Q$.

  **The new momentum.** It follows from $F$:

  $$P = -\frac{\partial F}{\partial Q} = \frac{m\omega x^2}{2\sin^2Q}
  = \frac{p_x^2}{2m\omega} + \frac{m\omega x^2}{2}.$$

  You can check that $\{Q, P\} = 1$. Any function of $Q$ could be added to $P$.

  **The motion.** Now $H = \omega P$. So $P$ is constant and $\dot Q = \omega$, which solves the
  problem: $x = \sqrt{2P/(m\omega)}\,\sin(\omega t + Q_0)$.

  **Area.** The orbit is an ellipse with the semi-axes $A$ and $m\omega A$. Its area is
  $\pi m\omega A^2$, which is $2\pi P$.

  **With your values,** the area is {{action}}.
