# topic: Laboratory
title: Damping from a decay
description: >-
  Fix a card to a cart on a spring, or to a hanging mass, and weigh all that moves to find $m$. Set
  it swinging, and record its position $y = y_0 + x$ until the swings have fallen to half or less.
  Here $x$ is the displacement from equilibrium, the spring's stiffness is $k$, and the drag is
  $-b\dot x$. To plan the experiment, take $m$ = {{m}}, $k$ = {{k}} and $b$ = {{b}}.
model:
  parameters: {m: 0.25 kg, k: 10 N/m, b: 0.1 kg/s, y0: 0 m}
  coordinates: [x]
  particles:
    block: {mass: m, position: [x, 0]}
  potential: k*x^2/2
  dissipation: b*x'^2/2
  outputs: {y: y0 + x}
  initial: {x: 0.05 m}
  duration: 5 s
  drawing:
    frame: {kind: surface, through: [[-0.5, 0.2], [-0.5, -0.1], [0.35, -0.1]]}
    block: {kind: block, radius: 0.1}
    spring: {kind: spring, through: [[-0.5, 0.05], [x - 0.1, 0.05]], label: k}
    pot: {kind: block, at: [-0.3, -0.04], radius: 0.025, label: b}
    plunger: {kind: rod, through: [[-0.5, -0.04], [x - 0.1, -0.04]]}
figure: drawing
seed: change-this-each-term
vary:
  m: {from: 0.2 kg, to: 0.4 kg, step: 0.01 kg}
  b: {from: 0.05 kg/s, to: 0.15 kg/s, step: 0.01 kg/s}
parts:
  envelope:
    kind: formula
    answer: 2*m*ln(2)/b
    using: []
    ask: The damping is weak. After what time has the amplitude fallen to half?
    samples:
      - {answer: "(2 m/b) ln(2)", verdict: correct}
      - {answer: "(m/b) ln(2)", verdict: incorrect}  # the energy's half-life
  swings:
    kind: number
    answer: 2*m*ln(2)/b*sqrt(k/m - b^2/(4*m^2))/(2*pi)
    ask: With the planned values, how many periods is that? Give three figures.
    samples:
      - {answer: "3.49", verdict: correct}
      - {answer: "21.9", verdict: incorrect}  # radians
  damping:
    kind: fit
    points: 3
    free: [b, k]
    also_free: [y0, x, x']
    measured: [m]
    columns: [y]
    ask: Fit the motion to your table of $y$ against $t$. Give $b$ and $k$, and your own $m$.
    samples:
      - answer: "b = 0.1194 ± 0.0013 kg/s; k = 10.5834 ± 0.0098 N/m; m = 250 g"
        verdict: correct
        table: |  # synthetic
          t,y
          0.00,0.0569
          0.15,0.0361
          0.30,-0.0128
          0.45,-0.0454
          0.60,-0.0359
          0.75,0.0054
          0.90,0.0412
          1.05,0.0407
          1.20,0.0082
          1.35,-0.0276
          1.50,-0.0352
          1.65,-0.0107
          1.80,0.0221
          1.95,0.0370
          2.10,0.0201
          2.25,-0.0106
          2.40,-0.0294
          2.55,-0.0199
          2.70,0.0072
          2.85,0.0275
          3.00,0.0247
          3.15,0.0024
          3.30,-0.0182
          3.45,-0.0209
      - answer: "b = 0.119 ± 0.020 kg/s; k = 10.5834 ± 0.0098 N/m; m = 250 g"
        verdict: partial  # an error that is far too large
      - answer: "b = 0.05971 ± 0.00066 kg/s; k = 10.5834 ± 0.0098 N/m; m = 250 g"
        verdict: incorrect  # the envelope taken for exp(-b t/m)
solution: |
  **The motion.** From $m\ddot x + b\dot x + kx = 0$,

  $$x = Ae^{-bt/(2m)}\cos(\omega t - \delta), \qquad \omega^2 = \frac{k}{m} - \frac{b^2}{4m^2}.$$

  The amplitude halves when $bt/(2m) = \ln 2$, at $t = (2m/b)\ln 2$. That is $\omega t/(2\pi)$
  periods, or {{swings}} with your values. The energy halves in half that time.

  **The fit.** The decay tells $b/m$ and the frequency tells $k/m$, so the mass must be weighed.
  Leave $y_0$ and the position and velocity at $t = 0$ free. The frequency is found from the phase,
  which builds up, so $k$ comes out with a far smaller relative error than $b$.

  **The residuals.** A card in air meets a drag that grows as $\dot x^2$, and a track adds a constant
  friction. The first makes the early swings die too fast for an exponential, and the second the
  late ones. Either leaves a pattern in the residuals, and $b$ is then only an average over your
  range of amplitudes.
