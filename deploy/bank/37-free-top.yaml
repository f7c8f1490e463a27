# topic: Rigid bodies
title: The free top and the tennis racket
description: >-
  A rigid body tumbles with no torque on it. Its principal moments of inertia are $I_1$ = {{I1}},
  $I_2$ = {{I2}} and $I_3$ = {{I3}}, in rising order. The components of its angular velocity along
  those axes, which are right-handed, are $w_1$, $w_2$ and $w_3$.
model:
  parameters:
    m: 0.6 kg
    I1: 1.2e-3 kg m^2
    I2: 2.9e-3 kg m^2
    I3: 3.9e-3 kg m^2
    Omega: 10 rad/s
    epsilon: 0.2 rad/s
  bodies:
    book:
      mass: m
      inertia: [I1, I2, I3]
      position: [0, 0, 0]
      orientation: free
  define: {w1: book_w1, w2: book_w2, w3: book_w3}
  initial: {book_w1: epsilon, book_w2: Omega}
  duration: 5 s
  events:
    flips: w2 = 0
  drawing:
    book: {kind: box}
    first: {kind: force, at: [0.12, 0, 0], vector: [1, 0, 0], label: w1}
    second: {kind: force, at: [0, 0.13, 0], vector: [0, 1, 0], label: w2}
    third: {kind: force, at: [0, 0, 0.02], vector: [0, 0, 1], label: w3}
figure: drawing
seed: change-this-each-term
vary:
  Omega: {from: 8 rad/s, to: 14 rad/s, step: 0.5 rad/s}
  epsilon: {from: 0.1 rad/s, to: 0.4 rad/s, step: 0.05 rad/s}
show: [w1, w2, w3]
parts:
  euler:
    kind: equations
    points: 2
    using: [w1, w2, w3, w1', w2', w3']
    ask: Write Euler's equations.
    samples:
      - answer: "I1 w1' = (I2 - I3) w2 w3; I2 w2' = (I3 - I1) w3 w1; I3 w3' = (I1 - I2) w1 w2"
        verdict: correct
      - answer: "I1 w1' = (I2 - I3) w2 w3; I2 w2' = (I1 - I3) w3 w1; I3 w3' = (I1 - I2) w1 w2"
        verdict: partial  # not in cyclic order
  conserved:
    kind: invariant
    besides: [energy]
    using: [w1, w2, w3]
    ask: Find a function of $w_1$, $w_2$ and $w_3$, other than the energy, that is conserved.
    samples:
      - {answer: "(I1 w1)^2 + (I2 w2)^2 + (I3 w3)^2", verdict: correct}
      - {answer: "w1^2 + w2^2 + w3^2", verdict: incorrect}
  symmetric:
    kind: formula
    points: 2
    given: {I1: I2}
    answer: (w1*w2' - w2*w1')/(w1^2 + w2^2)
    using: [w3]
    ask: >-
      If $I_1 = I_2$, the angular velocity circles axis 3, as seen from the body. At what
      rate? Count it as positive from axis 1 towards axis 2.
    samples:
      - {answer: "(I3 - I2) w3/I2", verdict: correct}
      - {answer: "I3 w3/I2", verdict: incorrect}  # the precession seen from outside
  unstable:
    kind: choice
    answer: middle
    ask: With three different moments, about which axis is a steady spin unstable?
    options:
      least: That of the least moment
      middle: That of the middle moment
      greatest: That of the greatest moment
      none: None of them
    samples:
      - {answer: "middle", verdict: correct}
      - {answer: "least", verdict: incorrect}
  growth:
    kind: formula
    points: 2
    assume: [I1 < I2, I2 < I3]
    answer: Omega*sqrt(w1'*w3'/(w1*w3*w2^2))
    using: []
    ask: >-
      The body spins at the rate $\Omega$ about that axis, and a small disturbance grows as
      $e^{st}$. Find $s$.
    samples:
      - {answer: "Omega sqrt((I3 - I2) (I2 - I1)/(I1 I3))", verdict: correct}
      - {answer: "Omega (I3 - I2) (I2 - I1)/(I1 I3)", verdict: incorrect}  # no root
  flip:
    kind: number
    answer: t
    at: flips
    unit: s
    ask: >-
      The body starts with $(w_1, w_2, w_3) = (\epsilon, \Omega, 0)$, where $\epsilon$ = {{epsilon}}
      and $\Omega$ = {{Omega}}. Integrate Euler's equations numerically. When does $w_2$ first pass
      through zero?
    samples:
      - {answer: "0.8698 s", verdict: correct}
      - {answer: "0.1659 s", verdict: incorrect}  # one e-folding
solution: |
  **Euler's equations.** In the turning axes, $\dot{\mathbf L} + \mathbf w\times\mathbf L = 0$, with
  $L_j = I_jw_j$:

  $$I_1\dot w_1 = (I_2 - I_3)w_2w_3, \qquad I_2\dot w_2 = (I_3 - I_1)w_3w_1,
  \qquad I_3\dot w_3 = (I_1 - I_2)w_1w_2.$$

  The components of $\mathbf L$ change, but its size does not. So
  $I_1^2w_1^2 + I_2^2w_2^2 + I_3^2w_3^2$ is conserved.

  **A symmetric top.** With $I_1 = I_2$, $w_3$ is constant. Then $\dot w_1 = -nw_2$ and
  $\dot w_2 = nw_1$, which is a rotation at the rate $n = (I_3 - I_2)w_3/I_2$.

  **Stability.** Near a spin $\Omega$ about axis 2, $w_1$ and $w_3$ are small, and $w_2$ is constant
  to first order. The first and third equations give $\ddot w_1 = s^2w_1$, with

  $$s = \Omega\sqrt{\frac{(I_3 - I_2)(I_2 - I_1)}{I_1I_3}}.$$

  About either other axis one of the two brackets is negative, and the disturbance only oscillates.

  **The flip.** Step the three equations until $w_2$ changes sign, and check that the two conserved
  quantities keep their values. The time is roughly $\ln(4\Omega/\epsilon)/s$, so a much more
  careful throw delays the flip only a little.

  **With your values,** $w_2$ vanishes after {{flip}}.
