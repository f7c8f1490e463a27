# topic: Rigid bodies
title: A bowling ball slides, and then rolls
description: >-
  A uniform solid ball of mass $m$ and radius $a$ is sent along a level lane at the speed $v_0$ =
  {{v0}}, with no spin. The coefficient of friction is $\mu$ = {{mu}}. Its centre has moved by $x$
  when it has turned forwards through $\phi$.
model:
  parameters: {m: 7 kg, a: 11 cm, v0: 8 m/s, mu: 0.2, g: 9.81 m/s^2}
  coordinates: [x, phi]
  bodies:
    ball: {mass: m, inertia: 2*m*a^2/5, position: [x, a], angle: -phi}
  friction:
    grip: {slip: x' - a*phi', kinetic: mu*m*g}
  initial: {x: 0 m, phi: 0 rad, x': v0}
  duration: 30 s
  drawing:
    lane: {kind: surface, through: [[-2.5*a, 0], [5*a, 0]]}
    ball: {kind: disc, radius: a}
    launch: {kind: force, at: [x + a, a], vector: [1, 0], label: v0}
figure: drawing
seed: change-this-each-term
vary:
  v0: {from: 6 m/s, to: 9 m/s, step: 0.1 m/s}
  mu: {from: 0.12, to: 0.25, step: 0.01}
parts:
  sliding:
    kind: equations
    points: 2
    assume: [x' > a*phi']
    using: [x', x'', phi', phi'']
    ask: Write the equations for $x$ and $\phi$ while the ball slides.
    samples:
      - {answer: "x'' = -mu g; (2/5) m a^2 phi'' = mu m g a", verdict: correct}
      - {answer: "x'' = -mu g; (1/2) m a^2 phi'' = mu m g a", verdict: partial}  # a cylinder
  time:
    kind: formula
    answer: t
    at: grip.stick
    using: []
    ask: When does it begin to roll without slipping?
    samples:
      - {answer: "2 v0/(7 mu g)", verdict: correct}
      - {answer: "v0/(mu g)", verdict: incorrect}  # when a block would stop
  speed:
    kind: formula
    answer: x'
    at: grip.stick
    using: []
    ask: How fast does it roll?
    samples:
      - {answer: "5 v0/7", verdict: correct}
      - {answer: "v0 sqrt(5/7)", verdict: incorrect}  # energy kept
  distance:
    kind: number
    answer: x
    at: grip.stick
    unit: m
    ask: With your values, how far has it gone by then?
    samples:
      - {answer: "7.989 m", verdict: correct}
      - {answer: "9.320 m", verdict: incorrect}  # at its first speed throughout
  heat:
    kind: formula
    answer: m*v0^2/2 - energy
    at: grip.stick
    using: []
    ask: How much kinetic energy has it lost?
    samples:
      - {answer: "m v0^2/7", verdict: correct}
      - answer: "12 m v0^2/49"
        verdict: incorrect  # friction times the distance that the centre has gone
solution: |
  **Sliding.** The lowest point slides forwards, so the friction $\mu mg$ points backwards. It slows
  the centre and spins the ball up:

  $$m\ddot x = -\mu mg, \qquad \tfrac{2}{5}ma^2\ddot\phi = \mu mga.$$

  **Rolling begins** when $\dot x = v_0 - \mu gt$ meets $a\dot\phi = \frac{5}{2}\mu gt$. That is at
  $t = 2v_0/(7\mu g)$, and the speed is then $5v_0/7$. This does not depend on $\mu$, because
  friction has no torque about a point on the lane, and the angular momentum about that point is
  conserved.

  **Distance.** The mean speed is $6v_0/7$, so $x = 12v_0^2/(49\mu g)$.

  **Energy.** The rolling ball has $\frac{7}{10}m(5v_0/7)^2 = \frac{5}{14}mv_0^2$, so it has lost
  $mv_0^2/7$. This is the friction times the distance $x - a\phi$ through which the surfaces have
  rubbed, which is less than $x$.

  **With your values,** the ball slides for {{distance}}.
