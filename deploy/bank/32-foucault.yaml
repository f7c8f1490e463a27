# topic: Fields and rotating frames
title: Foucault's pendulum, and a fall on the turning Earth
description: >-
  The Earth turns at the rate $\Omega$. At the northern latitude $\lambda$ = {{lambda}}, take $x$ to
  the east, $y$ to the north and $z$ upwards. A bob of mass $m$ makes small swings about the origin,
  on a wire of length $l$ = {{l}}. The centrifugal force is already counted in $g$, so keep only the
  first order in $\Omega$.
model:
  parameters:
    {m: 28 kg, l: 20 m, lambda: 49 deg, Omega: 7.292e-5 rad/s, h: 100 m, g: 9.81 m/s^2}
  coordinates: [x, y]
  kinetic: m*(x'^2 + y'^2)/2 + m*Omega*sin(lambda)*(x*y' - y*x')
  potential: m*g*(x^2 + y^2)/(2*l)
  initial: {x: 1 m, y: 0 m}
  duration: 60 s
  drawing:
    floor: {kind: curve, at: [l*cos(s)/2, l*sin(s)/2, 0], along: s, from: 0, to: 2*pi}
    hook: {kind: pivot, at: [0, 0, l]}
    bob: {kind: body, at: [x, y, l - sqrt(l^2 - x^2 - y^2)], mass: m}
    wire: {kind: string, through: [hook, bob]}
    spin: {kind: force, at: [-0.7*l, 0, l/2], vector: [0, cos(lambda), sin(lambda)], label: Omega}
figure: {at: {x: -6 m, y: -3 m}}
seed: change-this-each-term
vary:
  lambda: {from: 25 deg, to: 65 deg, step: 1 deg}
  h: {from: 60 m, to: 160 m, step: 5 m}
assume: [lambda > 0, lambda < pi/2]
parts:
  motion:
    kind: equations
    points: 2
    ask: Write the equations for $x$ and $y$, with the Coriolis force.
    samples:
      - answer: "x'' = 2 Omega sin(lambda) y' - g x/l; y'' = -2 Omega sin(lambda) x' - g y/l"
        verdict: correct
      - answer: "x'' = 2 Omega sin(lambda) y' - g x/l; y'' = 2 Omega sin(lambda) x' - g y/l"
        verdict: partial
  rate:
    kind: formula
    points: 2
    about: {x: 0, y: 0}
    answer: (omega_2 - omega_1)/2
    using: []
    ask: At what angular rate does the plane of the swing turn? Give its size.
    samples:
      - {answer: "Omega sin(lambda)", verdict: correct}
      - {answer: "2 Omega sin(lambda)", verdict: incorrect}
      - {answer: "Omega cos(lambda)", verdict: incorrect}  # the colatitude
  sense:
    kind: choice
    answer: clockwise
    ask: Seen from above, which way does it turn?
    options:
      clockwise: Clockwise
      anticlockwise: Anticlockwise
      depends: That depends on the direction of the first swing.
    samples:
      - {answer: "clockwise", verdict: correct}
      - {answer: "anticlockwise", verdict: incorrect}
  hours:
    kind: number
    about: {x: 0, y: 0}
    answer: 4*pi/(omega_2 - omega_1)
    unit: h
    ask: At your latitude, how long does the plane take to turn through 360°?
    samples:
      - {answer: "31.71 h", verdict: correct}
      - {answer: "23.93 h", verdict: incorrect}  # at the pole
  fall:
    kind: formula
    points: 2
    answer: Omega*g*cos(lambda)*sqrt(2*h/g)^3/3
    using: []
    ask: >-
      At the same place a stone is dropped from rest at the height $h$. How far east of the plumb
      line does it land?
    samples:
      - {answer: "(2/3) Omega h cos(lambda) sqrt(2 h/g)", verdict: correct}
      - answer: "Omega h cos(lambda) sqrt(2 h/g)"
        verdict: incorrect  # only the extra speed of the top of the tower
solution: |
  **Equations.** In these axes $\boldsymbol\Omega = \Omega(0, \cos\lambda, \sin\lambda)$. The bob
  moves almost horizontally, so only $w = \Omega\sin\lambda$ matters in the Coriolis force
  $-2m\,\boldsymbol\Omega\times\mathbf v$:

  $$\ddot x = 2w\dot y - \frac{g}{l}x, \qquad \ddot y = -2w\dot x - \frac{g}{l}y.$$

  **Precession.** With $\zeta = x + iy$ these are one equation,
  $\ddot\zeta + 2iw\dot\zeta + (g/l)\zeta = 0$. Put $\zeta = e^{-iwt}u$, and to first order
  $\ddot u + (g/l)u = 0$. So an ordinary swing is turned clockwise at the rate $\Omega\sin\lambda$,
  and goes right round in $2\pi/(\Omega\sin\lambda)$.

  **The fall.** To lowest order $\dot z = -gt$, so the Coriolis force gives
  $\ddot x = 2\Omega gt\cos\lambda$. Integrate twice, up to $t = \sqrt{2h/g}$:

  $$x = \tfrac{1}{3}\Omega g\cos\lambda\left(\frac{2h}{g}\right)^{3/2}.$$

  **With your values,** the plane goes round in {{hours}}.
