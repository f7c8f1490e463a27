# topic: Hamiltonian mechanics
title: Hamilton's equations and Poisson brackets
description: >-
  A particle of mass $m$ = {{m}} moves in the central potential $V = -k/r$, with $k$ = {{k}}. It is
  at the spherical coordinates $r$, $\theta$ and $\phi$, where $\theta$ is measured from the $z$
  axis. The Cartesian components of its angular momentum are $L_x$, $L_y$ and $L_z$. Brackets have
  the sign that makes $\{q, p\} = 1$.
model:
  parameters: {m: 0.5 kg, k: 3 J m, l: 80 cm, g: 9.81 m/s^2}
  coordinates: [r, theta, phi]
  define:
    Lx: -m*r^2*(theta'*sin(phi) + phi'*sin(theta)*cos(theta)*cos(phi))
    Ly: m*r^2*(theta'*cos(phi) - phi'*sin(theta)*cos(theta)*sin(phi))
    Lz: m*r^2*phi'*sin(theta)^2
  particles:
    ball: {mass: m, position: [r*sin(theta)*cos(phi), r*sin(theta)*sin(phi), r*cos(theta)]}
  potential: -k/r
  initial: {r: 120 cm, theta: 50 deg, phi: 50 deg, phi': 2 rad/s}
  duration: 5 s
  drawing:
    centre: {kind: pivot, at: [0, 0, 0]}
    first: {kind: force, at: centre, vector: [1, 0, 0], label: x}
    second: {kind: force, at: centre, vector: [0, 1, 0], label: y}
    third: {kind: force, at: [0, 0, r*cos(theta)], vector: [0, 0, 1], label: z}
figure: drawing
seed: change-this-each-term
vary:
  k: {from: 2.5 J m, to: 4 J m, step: 0.1 J m}
  phi': {from: 1.5 rad/s, to: 2.3 rad/s, step: 0.1 rad/s}
assume: [r > 0]
parts:
  pendulum:
    kind: formula
    answer: p_theta^2/(2*m*l^2) - m*g*l*cos(theta)
    up_to: constant
    using: [theta, p_theta]
    ask: >-
      Begin with a simpler system: a plane pendulum of mass $m$ and length $l$ under gravity $g$, at
      the angle $\theta$ from the downward vertical. Write its Hamiltonian.
    samples:
      - {answer: "p_theta^2/(2 m l^2) + m g l (1 - cos(theta))", verdict: correct}
      - {answer: "p_theta^2/(2 m) - m g l cos(theta)", verdict: incorrect}  # a linear momentum
  swing:
    kind: formula
    answer: ["bracket(theta, p_theta^2/(2*m*l^2))", "bracket(p_theta, -m*g*l*cos(theta))"]
    using: [theta, p_theta]
    ask: What do Hamilton's equations give for the pendulum's $(\dot\theta, \dot p_\theta)$?
    samples:
      - {answer: "(p_theta/(m l^2), -m g l sin(theta))", verdict: correct}
      - answer: "(p_theta/(m l^2), m g l sin(theta))"
        verdict: incorrect  # the minus sign is lost
  hamiltonian:
    kind: hamiltonian
    points: 2
    ask: Now write the Hamiltonian of the particle in the central potential.
    samples:
      - {answer: "(p_r^2 + p_theta^2/r^2 + p_phi^2/(r sin(theta))^2)/(2 m) - k/r", verdict: correct}
      - answer: "(p_r^2 + p_theta^2/r^2 + p_phi^2/(r sin(theta))^2)/(2 m) + k/r"
        verdict: partial  # the potential's sign
  motion:
    kind: equations
    points: 3
    form: hamilton
    ask: Write its six Hamilton's equations.
    samples:
      - answer: "r' = p_r/m; theta' = p_theta/(m r^2); phi' = p_phi/(m r^2 sin(theta)^2); p_r' = (p_theta^2 + p_phi^2/sin(theta)^2)/(m r^3) - k/r^2; p_theta' = p_phi^2 cos(theta)/(m r^2 sin(theta)^3); p_phi' = 0"
        verdict: correct
      - answer: "r' = p_r/m; theta' = p_theta/(m r^2); phi' = p_phi/(m r^2 sin(theta)^2); p_r' = (p_theta^2 + p_phi^2/sin(theta)^2)/(m r^3) - k/r^2; p_theta' = 0; p_phi' = 0"
        verdict: partial  # θ taken to be cyclic
  value:
    kind: number
    answer: energy
    unit: J
    ask: What is the value of $H$ for your initial values?
    samples:
      - {answer: "-1.655 J", verdict: correct}
      - {answer: "-1.060 J", verdict: incorrect}  # no sin θ
  components:
    kind: formula
    show: [Lx, Ly, Lz]
    answer: "bracket(Lx, Ly)"
    using: [Lx, Ly, Lz]
    ask: Find $\{L_x, L_y\}$. Cartesian coordinates make this easier, and give the same bracket.
    samples:
      - {answer: "Lz", verdict: correct}
      - {answer: "-Lz", verdict: incorrect}
  commuting:
    kind: choice
    answer: [square, energy]
    ask: Which of these have a zero bracket with $L_z$? Choose all that do.
    options:
      square: $L_x^2 + L_y^2 + L_z^2$
      energy: $H$
      component: $L_x$
      angle: $\phi$
    samples:
      - {answer: "square, energy", verdict: correct}
      - {answer: "energy", verdict: incorrect}
solution: |
  **The pendulum.** Its momentum is $p_\theta = ml^2\dot\theta$, so
  $H = p_\theta^2/(2ml^2) - mgl\cos\theta$. Then $\dot\theta = \partial H/\partial p_\theta = p_\theta/(ml^2)$,
  and $\dot p_\theta = -\partial H/\partial\theta = -mgl\sin\theta$.

  **The central force.** The momenta are $p_r = m\dot r$, $p_\theta = mr^2\dot\theta$ and
  $p_\phi = mr^2\dot\phi\sin^2\theta$. In terms of them,

  $$H = \frac{1}{2m}\left(p_r^2 + \frac{p_\theta^2}{r^2} + \frac{p_\phi^2}{r^2\sin^2\theta}\right) -
  \frac{k}{r}.$$

  Its value is the energy, which at your start is $\frac{1}{2}mr^2\dot\phi^2\sin^2\theta - k/r$. Three
  of Hamilton's equations give back the momenta:

  $$\dot r = \frac{p_r}{m}, \qquad \dot\theta = \frac{p_\theta}{mr^2},
  \qquad \dot\phi = \frac{p_\phi}{mr^2\sin^2\theta}.$$

  The others are

  $$\dot p_r = \frac{p_\theta^2 + p_\phi^2/\sin^2\theta}{mr^3} - \frac{k}{r^2},
  \qquad \dot p_\theta = \frac{p_\phi^2\cos\theta}{mr^2\sin^3\theta}, \qquad \dot p_\phi = 0.$$

  **Brackets.** In $\{yp_z - zp_y,\ zp_x - xp_z\}$ only the pair $z$, $p_z$ contributes, and it
  leaves $xp_y - yp_x = L_z$.

  Since $L_z = p_\phi$, the bracket $\{f, L_z\}$ is $\partial f/\partial\phi$. It vanishes for
  whatever a turn about $z$ leaves unchanged, such as $H$ and $L^2$. On the other hand
  $\{L_x, L_z\} = -L_y$, and $\{\phi, L_z\} = 1$.

  **With your values,** $H$ is {{value}}.
