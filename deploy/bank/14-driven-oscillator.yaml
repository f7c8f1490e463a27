# topic: Oscillations
title: A damped, driven oscillator
description: >-
  A block of mass $m$ = {{m}} is held by a spring of stiffness $k$ = {{k}}, and slowed by the force
  $-b\dot x$, with $b$ = {{b}}. It is driven by the force $F_0\cos\Omega t$, where $F_0$ = {{F0}}
  and $\Omega$ = {{Omega}}. Its displacement from equilibrium is $x$.
model:
  parameters: {m: 0.5 kg, k: 50 N/m, b: 2.5 kg/s, F0: 3 N, Omega: 13 rad/s}
  coordinates: [x]
  particles:
    block: {mass: m, position: [x, 0], force: [F0*cos(Omega*t), 0]}
  potential: k*x^2/2
  dissipation: b*x'^2/2
  initial: {x: 0 m}
  duration: 10 s
  drawing:
    frame: {kind: surface, through: [[-0.5, 0.2], [-0.5, -0.1], [0.35, -0.1]]}
    block: {kind: block, radius: 0.1}
    spring: {kind: spring, through: [[-0.5, 0.05], [x - 0.1, 0.05]], label: k}
    pot: {kind: block, at: [-0.3, -0.04], radius: 0.025, label: b}
    plunger: {kind: rod, through: [[-0.5, -0.04], [x - 0.1, -0.04]]}
    drive: {kind: force, at: [x + 0.1, 0], vector: [F0*cos(Omega*t), 0], label: F}
figure: drawing
seed: change-this-each-term
vary:
  k: {from: 40 N/m, to: 60 N/m, step: 2 N/m}
  b: {from: 1.5 kg/s, to: 14.5 kg/s, step: 1 kg/s}
  Omega: {from: 6 rad/s, to: 15 rad/s, step: 0.5 rad/s}
parts:
  motion:
    kind: equations
    ask: Write the equation of motion.
    samples:
      - {answer: "m x'' + b x' + k x = F0 cos(Omega t)", verdict: correct}
      - {answer: "m x'' - b x' + k x = F0 cos(Omega t)", verdict: partial}  # the damping's sign
  swings:
    kind: condition
    answer: b^2 < 4*m*k
    using: []
    ask: >-
      With the drive off, under what condition does the block swing to and fro as it comes to rest?
    samples:
      - {answer: "b/(2 m) < sqrt(k/m)", verdict: correct}
      - {answer: "b/m < sqrt(k/m)", verdict: incorrect}
  regime:
    kind: choice
    ask: Which regime is yours?
    options:
      under:
        text: Underdamped
        when: b^2 < 4*m*k
      critical:
        text: Critically damped
        when: b^2 = 4*m*k
      over:
        text: Overdamped
        when: b^2 > 4*m*k
    samples:
      - {answer: "under", verdict: correct}
      - {answer: "over", verdict: incorrect}
  frequency:
    kind: formula
    given: {F0: 0}
    about: {x: 0}
    answer: omega_1
    using: []
    ask: Find the angular frequency of those free swings, when there are any.
    samples:
      - {answer: "sqrt(k/m - b^2/(4 m^2))", verdict: correct}
      - {answer: "sqrt(k/m - b^2/(2 m^2))", verdict: incorrect}  # the peak of the resonance
  amplitude:
    kind: formula
    points: 2
    answer: F0/sqrt((k - m*Omega^2)^2 + (b*Omega)^2)
    using: []
    ask: >-
      With the drive on, the motion settles to $x = A\cos(\Omega t - \delta)$, with $A > 0$. Find
      $A$.
    samples:
      - {answer: "(F0/m)/sqrt((k/m - Omega^2)^2 + (b Omega/m)^2)", verdict: correct}
      - {answer: "F0/abs(k - m Omega^2)", verdict: incorrect}  # no damping
  phase:
    kind: number
    answer: atan2(b*Omega, k - m*Omega^2)
    unit: deg
    ask: With your values, find the lag $\delta$, between 0 and 180°.
    samples:
      - {answer: "136.7 deg", verdict: correct}
      - {answer: "43.29 deg", verdict: incorrect}  # the wrong branch of the arctangent
  quality:
    kind: formula
    answer: sqrt(m*k)/b
    using: []
    ask: >-
      The quality factor $Q$ is the amplitude when driven at the undamped natural frequency, divided
      by that for a very slow drive. Find $Q$.
    samples:
      - {answer: "m sqrt(k/m)/b", verdict: correct}
      - {answer: "2 m sqrt(k/m)/b", verdict: incorrect}
solution: |
  **Equation.** Newton's law is $m\ddot x + b\dot x + kx = F_0\cos\Omega t$.

  **Free motion.** Trying $x = e^{st}$ gives $ms^2 + bs + k = 0$. The roots are complex if
  $b^2 < 4mk$, and the motion is then underdamped. It swings at $\omega = \sqrt{k/m - b^2/(4m^2)}$,
  within the envelope $e^{-bt/(2m)}$. With $b^2 = 4mk$ it is critically damped, and with more it is
  overdamped.

  **Steady motion.** Write the force as the real part of $F_0e^{i\Omega t}$, and $x$ as that of
  $Ae^{i(\Omega t - \delta)}$. Then $(k - m\Omega^2 + ib\Omega)Ae^{-i\delta} = F_0$, so

  $$A = \frac{F_0}{\sqrt{(k - m\Omega^2)^2 + b^2\Omega^2}},
  \qquad \tan\delta = \frac{b\Omega}{k - m\Omega^2}.$$

  The lag passes 90° at $\omega_0 = \sqrt{k/m}$. Above that, add 180° to what a calculator gives for
  the arctangent.

  **Quality.** At $\omega_0$ the amplitude is $F_0/(b\omega_0)$, and for a slow drive it is
  $F_0/k$. Their ratio is $Q = \sqrt{mk}/b$.

  **With your values,** the lag is {{phase}}.
