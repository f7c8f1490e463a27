# topic: Energy and momentum
title: A rocket
description: >-
  A rocket starts from rest with the mass $m_0$ = {{m0}}. It burns fuel at the steady rate $k$ =
  {{k}}, and throws it backwards at the speed $u$ = {{u}} relative to itself, until its mass $m$ is
  down to $m_1$ = {{m1}}. It goes straight up, to the height $y$. Neglect the air, and any change in
  $g$.
model:
  parameters: {m0: 1200 kg, m1: 400 kg, k: 16 kg/s, u: 2200 m/s, g: 9.81 m/s^2}
  coordinates: [y]
  define: {m: m0 - k*t}
  particles:
    rocket: {mass: m, position: [0, y], exhaust_velocity: [0, -u]}
  gravity: [0, -g]
  initial: {y: 0 m}
  duration: 2000 s
  stop: {burnout: m < m1}
  drawing:
    ground: {kind: surface, through: [[-4, -5], [4, -5]]}
    hull:
      kind: rod
      through: [[-1.3, y - 2], [-0.6, y - 1], [-0.6, y + 2], [0, y + 3.3], [0.6, y + 2],
                [0.6, y - 1], [1.3, y - 2], [-1.3, y - 2]]
    rocket: {kind: body, radius: 0.15, label: m}
    exhaust: {kind: force, at: [0, y - 2], vector: [0, -1], label: u}
figure: {labels: [y, g]}
seed: change-this-each-term
vary:
  m0: {from: 1000 kg, to: 1500 kg, step: 50 kg}
  k: {from: 14 kg/s, to: 20 kg/s, step: 1 kg/s}
  u: {from: 2000 m/s, to: 2600 m/s, step: 50 m/s}
show: [m]
assume: [m1 < m0]
parts:
  motion:
    kind: equations
    ask: Write the equation of motion while the fuel burns.
    samples:
      - {answer: "m y'' = k u - m g", verdict: correct}
      - answer: "m y'' - k y' = k u - m g"
        verdict: incorrect  # (m v)' set equal to thrust less weight
  lifts:
    kind: condition
    answer: k*u > m0*g
    using: []
    ask: Under what condition does the rocket lift off as soon as it is lit?
    samples:
      - {answer: "u > m0 g/k", verdict: correct}
      - {answer: "k u > m1 g", verdict: incorrect}  # the empty mass
  free:
    kind: formula
    given: {g: 0}
    answer: y'
    over: motion
    using: [m]
    ask: Without gravity, what would its speed be when its mass is $m$?
    samples:
      - {answer: "u ln(m0/m)", verdict: correct}
      - {answer: "u (m0 - m)/m", verdict: incorrect}  # all the fuel thrown at once
  climbing:
    kind: formula
    answer: y'
    over: motion
    using: [m, t]
    ask: With gravity, and a lift-off at once, what is its speed when its mass is $m$?
    samples:
      - {answer: "u ln(m0/m) - g (m0 - m)/k", verdict: correct}
      - {answer: "u ln(m0/m)", verdict: incorrect}
  burnout:
    kind: number
    answer: y'
    at: burnout
    unit: m/s
    ask: With your values, how fast is it going when the fuel runs out?
    samples:
      - {answer: "1926 m/s", verdict: correct}
      - {answer: "559.2 m/s", verdict: incorrect}  # the logarithm to base 10
  height:
    kind: formula
    points: 2
    answer: y
    at: burnout
    using: []
    ask: Find a formula for its height at that moment.
    samples:
      - {answer: "T = (m0 - m1)/k; u T - (u m1/k) ln(m0/m1) - g T^2/2", verdict: correct}
      - answer: "T = (m0 - m1)/k; (u ln(m0/m1) - g T) T/2"
        verdict: incorrect  # a constant acceleration
solution: |
  **Equation.** In the time $dt$, the mass $k\,dt$ leaves with its velocity changed by $-u$. The
  rocket gains the momentum $ku\,dt$ in return, so $m\ddot y = ku - mg$, with $m = m_0 - kt$. It
  lifts off at once if the thrust beats the full weight, $ku > m_0g$.

  **Speed.** Divide by $m$ and integrate, using $k\,dt = -dm$:

  $$\dot y = u\ln\frac{m_0}{m} - gt, \qquad t = \frac{m_0 - m}{k}.$$

  Without gravity only the logarithm is left, and the rate of burning does not matter. With gravity,
  a quick burn is better. At burnout, put $m = m_1$.

  **Height.** Integrate once more, up to $T = (m_0 - m_1)/k$:

  $$y = uT - \frac{um_1}{k}\ln\frac{m_0}{m_1} - \frac{gT^2}{2}.$$

  **With your values,** the speed at burnout is {{burnout}}.
