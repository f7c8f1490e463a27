# topic: Lagrangian mechanics
title: The swinging Atwood machine
description: >-
  A light string runs from a counterweight of mass $M$ = {{M}}, over two small pulleys, to a lighter
  bob of mass $m$ = {{m}}. The counterweight moves only up and down. The bob swings in a vertical
  plane, at the distance $r$ from its pulley and the angle $\theta$ from the downward vertical, and
  the string stays taut. Both start from rest, with $r = r_0$ = {{r0}} and $\theta = 90^\circ$.
model:
  parameters: {M: 2 kg, m: 1 kg, r0: 100 cm, g: 9.81 m/s^2}
  coordinates: [r, theta]
  particles:
    bob: {mass: m, position: [r*sin(theta), -r*cos(theta)]}
    weight: {mass: M, position: [-0.7*r0, r - 1.6*r0]}
  gravity: [0, -g]
  initial: {r: r0, theta: 90 deg}
  duration: 5 s
  events:
    under: theta = 0
  drawing:
    left: {kind: pivot, at: [-0.7*r0, 0]}
    right: {kind: pivot, at: [0, 0]}
    weight: {kind: block}
    string: {kind: string, through: [weight, left, right, bob]}
figure: {at: {theta: 50 deg}}
seed: change-this-each-term
vary:
  M: {from: 1.5 kg, to: 2 kg, step: 0.01 kg}
  r0: {from: 80 cm, to: 120 cm, step: 5 cm}
assume: [r > 0, M > m]
parts:
  lagrangian:
    kind: lagrangian
    points: 2
    ask: Write the Lagrangian.
    samples:
      - {answer: "(M + m) r'^2/2 + m r^2 theta'^2/2 - g r (M - m cos(theta))", verdict: correct}
      - answer: "(M + m) r'^2/2 + m r^2 theta'^2/2 - M g r - m g r cos(theta)"
        verdict: partial  # the bob's height
  motion:
    kind: equations
    points: 2
    follow_through: lagrangian
    ask: Derive the equations of motion.
    samples:
      - answer: "(M + m) r'' = m r theta'^2 + g (m cos(theta) - M); r theta'' + 2 r' theta' + g sin(theta) = 0"
        verdict: correct
      - answer: "(M + m) r'' = m r theta'^2 + g (m cos(theta) - M); r theta'' + g sin(theta) = 0"
        verdict: partial  # no Coriolis term
  second:
    kind: invariant
    points: 2
    given: {M: 3*m}
    besides: [energy]
    ask: >-
      For $M = 3m$ there is a conserved quantity of the form $r^2\dot\theta\,(\dot r\cos\frac{\theta}{2} + Ar\dot\theta\sin\frac{\theta}{2}) + Bgr^2\sin\frac{\theta}{2}\cos^2\frac{\theta}{2}$. Find
      the numbers $A$ and $B$, and give the quantity in full.
    samples:
      - answer: "r^2 theta' (r' cos(theta/2) - r theta' sin(theta/2)/2) + g r^2 sin(theta/2) cos(theta/2)^2"
        verdict: correct
      - answer: "r^2 theta' (r' cos(theta/2) + r theta' sin(theta/2)/2) + g r^2 sin(theta/2) cos(theta/2)^2"
        verdict: incorrect
  region:
    kind: condition
    answer: (M + m)*r'^2/2 + (M - m)*g*r <= M*g*r0
    using: [r, r']
    ask: >-
      A Poincaré section plots $(r, \dot r)$ each time that $\theta$ passes through 0. To what
      region does the energy of this start confine those points?
    samples:
      - {answer: "r <= (M g r0 - (M + m) r'^2/2)/((M - m) g)", verdict: correct}
      - {answer: "r'^2 <= 2 g (M r0 - (M - m) r)/(M + m)", verdict: correct}
      - answer: "r'^2 <= 2 g (M - m) (r0 - r)/(M + m)"
        verdict: incorrect  # the energy of a start at θ = 0
  crossing:
    kind: number
    points: 2
    answer: r
    at: under
    unit: cm
    ask: >-
      Integrate the equations numerically with your values. What is $r$ at the first point of the
      section?
    samples:
      - {answer: "59.65 cm", verdict: correct}
      - {answer: "100 cm", verdict: incorrect}  # a simple pendulum
  section:
    kind: choice
    answer: curves
    ask: For $M = 3m$, what do the points of one long motion make in the section?
    options:
      curves: They lie on smooth curves, or are a few isolated points.
      area: They fill an area, for some starts.
      spiral: They spiral in to one point.
    samples:
      - {answer: "curves", verdict: correct}
      - {answer: "area", verdict: incorrect}
solution: |
  **Lagrangian.** The counterweight moves at $\dot r$, and rises as $r$ grows:

  $$L = \tfrac{1}{2}(M + m)\dot r^2 + \tfrac{1}{2}mr^2\dot\theta^2 - gr(M - m\cos\theta).$$

  **Equations.** They are

  $$(M + m)\ddot r = mr\dot\theta^2 + g(m\cos\theta - M),
  \qquad r\ddot\theta + 2\dot r\dot\theta + g\sin\theta = 0.$$

  **Second integral.** Differentiate the given form, and put in
  $4\ddot r = r\dot\theta^2 + g(\cos\theta - 3)$ and $\frac{d}{dt}(r^2\dot\theta) = -gr\sin\theta$. The
  terms in $r^3\dot\theta^3$ cancel if $A = -1/2$, and those in $gr\dot r$ if $B = 1$. The rest then
  cancel too.

  **The section.** The energy is $Mgr_0$. At $\theta = 0$ the term in $\dot\theta^2$ cannot be
  negative, so

  $$\tfrac{1}{2}(M + m)\dot r^2 + (M - m)gr \le Mgr_0.$$

  For the first point, step $(r, \theta, \dot r, \dot\theta)$ with a Runge-Kutta method until
  $\theta$ changes sign, and interpolate. Check that the energy has kept its value.

  **Its look.** The energy fixes $\dot\theta$ at each point of the section. A second integral then
  ties $\dot r$ to $r$, so the points lie on curves. At most other ratios of the masses some motions
  are chaotic, and fill an area.

  **With your values,** the first point has $r$ = {{crossing}}.
