# topic: Laboratory
title: Gravity from a video of a pendulum
description: >-
  Hang a small, heavy bob on a thread, and measure the length $l$ from the pivot to its centre. Film
  ten or more swings from the front, with a ruler in their plane, and track the bob's horizontal
  position $x = x_0 + l\sin\theta$. The air adds $-\gamma\dot\theta$ to the angular acceleration. To
  plan the experiment, take $l$ = {{l}} and the amplitude $\theta_0$ = {{theta0}}.
model:
  parameters: {m: 0.1 kg, l: 80 cm, theta0: 25 deg, gamma: 0.02 1/s, x0: 0 m, g: 9.8 m/s^2}
  coordinates: [theta]
  particles:
    bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}
  gravity: [0, -g]
  dissipation: gamma*m*l^2*theta'^2/2
  outputs: {x: x0 + l*sin(theta)}
  initial: {theta: theta0}
  duration: 6 s
  drawing:
    ceiling: {kind: surface, through: [[l/3, 0], [-l/3, 0]]}
    hinge: {kind: pivot, at: [0, 0]}
    thread: {kind: string, through: [hinge, bob], label: l}
figure: drawing
seed: change-this-each-term
vary:
  l: {from: 60 cm, to: 140 cm, step: 5 cm}
  theta0: {from: 15 deg, to: 30 deg, step: 1 deg}
parts:
  motion:
    kind: equations
    ask: Write the equation of motion that you will fit.
    samples:
      - {answer: "theta'' + gamma theta' + (g/l) sin(theta) = 0", verdict: correct}
      - {answer: "theta'' - gamma theta' + (g/l) sin(theta) = 0", verdict: partial}
  bias:
    kind: number
    answer: theta0^2/8
    unit: "%"
    tolerance: 3%
    ask: >-
      The period is about $2\pi\sqrt{l/g}\,(1 + \theta_0^2/16)$. With the planned amplitude, by what
      percentage would the formula for small swings make $g$ too low?
    samples:
      - {answer: "2.38 %", verdict: correct}
      - {answer: "1.19 %", verdict: incorrect}  # the period's error
  gravity:
    kind: fit
    points: 3
    free: [g]
    also_free: [gamma, x0, theta, theta']
    measured: [l]
    columns: [x]
    ask: Fit the full equation to your table of $x$ against $t$. Give $g$, and your own $l$.
    samples:
      - answer: "g = 9.7947 ± 0.0032 m/s^2; l = 0.800 m"
        verdict: correct
        table: |  # synthetic
          t,x
          0.00,0.3300
          0.20,0.2451
          0.40,0.0444
          0.60,-0.1756
          0.80,-0.3058
          1.00,-0.2962
          1.20,-0.1509
          1.40,0.0698
          1.60,0.2568
          1.80,0.3228
          2.00,0.2493
          2.20,0.0600
          2.40,-0.1586
          2.60,-0.2914
          2.80,-0.2930
          3.00,-0.1607
          3.20,0.0507
          3.40,0.2381
          3.60,0.3134
          3.80,0.2510
          4.00,0.0731
          4.20,-0.1401
          4.40,-0.2791
          4.60,-0.2906
      - {answer: "g = 9.80 ± 0.03 m/s^2; l = 80.0 ± 0.2 cm", verdict: correct}  # with l's error
      - {answer: "g = 9.7947 ± 0.0004 m/s^2; l = 0.800 m", verdict: partial}
      - {answer: "g = 9.600 ± 0.004 m/s^2; l = 0.800 m", verdict: incorrect}  # a fitted sine
solution: |
  **Equation.** Gravity and the air give
  $\ddot\theta = -(g/l)\sin\theta - \gamma\dot\theta$. The mass drops out, and the swings tell only
  the ratio $g/l$, which is why $l$ must be measured.

  **Why not a sine.** The formula for small swings has $g = 4\pi^2l/T^2$. The true period is longer
  by the share $\theta_0^2/16$, so that $g$ comes out low by twice as much, $\theta_0^2/8$. With your
  amplitude that is {{bias}}, which is far more than the error of a good video.

  **The fit.** Leave free all that you do not know: $g$, $\gamma$, the camera's origin $x_0$, and the
  angle and its rate in the first frame. Fixing any of them at a guess biases $g$, and makes its
  error look smaller than it is. The residuals should look like noise.

  **The error.** The fit's standard error $\sigma$ falls as the video gets longer, and is soon smaller
  than what the length adds:

  $$\sigma_g^2 \approx \sigma^2 + (g\,\sigma_l/l)^2.$$

  So 2 mm in 80 cm limits $g$ to about 0.025 m/s², however many swings you film.
