# topic: Orbits and steady motions
title: Kepler's problem
description: >-
  A satellite of mass $m$ moves round a much heavier planet of mass $M$ = {{M}}, at the polar
  coordinates $r$ and $\phi$. It starts on the $x$ axis at $r_0$ = {{r0}}, with the speed $v_0$ =
  {{v0}} at right angles to the radius. The constant of gravitation is $G$.
model:
  parameters:
    {m: 500 kg, M: 5.97e24 kg, G: 6.674e-11 m^3/(kg s^2), r0: 8000 km, v0: 8.2 km/s, n: 2}
  coordinates: [r, phi]
  particles:
    satellite: {mass: m, position: [r*cos(phi), r*sin(phi)]}
  potential: -G*M*m/r
  initial: {r: r0, phi: 0 rad, phi': v0/r0}
  duration: 10 d
  events:
    opposite: phi = pi
  drawing:
    planet: {kind: body, at: [0, 0], radius: r0/5, label: M}
    satellite: {kind: body, radius: r0/25}
    radius: {kind: string, through: [planet, satellite]}
    start: {kind: point, at: [r0, 0]}
    launch: {kind: force, at: start, vector: [0, 1], label: v0}
figure: {at: {r: 1.2*r0, phi: 60 deg}}
seed: change-this-each-term
vary:
  r0: {from: 7500 km, to: 8500 km, step: 100 km}
  v0: {from: 7.8 km/s, to: 8.6 km/s, step: 0.05 km/s}
parts:
  effective:
    kind: formula
    answer: energy - m*r'^2/2
    up_to: constant
    using: [r, p_phi]
    ask: Find the effective potential for $r$, in terms of the angular momentum $p_\phi$.
    samples:
      - {answer: "p_phi^2/(2 m r^2) - G M m/r", verdict: correct}
      - {answer: "-p_phi^2/(2 m r^2) - G M m/r", verdict: incorrect}  # the momentum put into L
  bound:
    kind: condition
    answer: m*v0^2/2 - G*M*m/r0 < 0
    using: []
    ask: For what starting speeds is the orbit bound?
    samples:
      - {answer: "v0 < sqrt(2 G M/r0)", verdict: correct}
      - {answer: "v0 < sqrt(G M/r0)", verdict: incorrect}  # the speed on a circle
  furthest:
    kind: number
    answer: r
    at: opposite
    unit: km
    ask: With your values, how far from the planet's centre does the satellite get?
    samples:
      - {answer: "16618 km", verdict: correct}
      - {answer: "12309 km", verdict: incorrect}  # the semi-major axis
  period:
    kind: formula
    points: 2
    answer: 2*t
    at: opposite
    using: []
    ask: Find a formula for the period of a bound orbit.
    samples:
      - {answer: "a = 1/(2/r0 - v0^2/(G M)); 2 pi sqrt(a^3/(G M))", verdict: correct}
      - {answer: "2 pi sqrt(r0^3/(G M))", verdict: incorrect}  # a circle
  runge_lenz:
    kind: invariant
    points: 2
    besides: [energy, m*r^2*phi']
    using: [r, phi, r', phi', p_r, p_phi]
    ask: >-
      For one constant $c$, the vector $\mathbf p\times\mathbf L - c\,\hat{\mathbf r}$ is
      conserved. Find $c$, and give the $x$ component of that vector.
    samples:
      - answer: "m^2 r^2 phi' (r phi' cos(phi) + r' sin(phi)) - G M m^2 cos(phi)"
        verdict: correct
      - answer: "m^2 r^2 phi' (r phi' cos(phi) + r' sin(phi)) - G M m cos(phi)"
        verdict: incorrect  # a factor of m
  power_law:
    kind: condition
    points: 2
    answer: 3 - n > 0
    using: []
    ask: >-
      Suppose that the attraction fell off as $1/r^n$ instead. For what $n$ would circular orbits be
      stable?
    samples:
      - {answer: "n < 3", verdict: correct}
      - {answer: "n < 2", verdict: incorrect}  # the power in the potential
solution: |
  **Effective potential.** With $p_\phi = mr^2\dot\phi$ conserved, the energy is $m\dot r^2/2 + U$,
  where

  $$U = \frac{p_\phi^2}{2mr^2} - \frac{GMm}{r}.$$

  **Bound orbits.** $U$ tends to zero far away, so the orbit is bound if
  $E = mv_0^2/2 - GMm/r_0 < 0$, or $v_0^2 < 2GM/r_0$.

  **Size and period.** The turning points solve $U = E$, a quadratic whose roots add up to
  $2a = -GMm/E$. So $1/a = 2/r_0 - v_0^2/(GM)$, and the other turning point is $2a - r_0$. The
  radius sweeps the ellipse's area at the rate $p_\phi/(2m)$, which gives $T = 2\pi\sqrt{a^3/(GM)}$.

  **The Runge-Lenz vector.** Since $\mathbf L$ is constant, the rate of $\mathbf p\times\mathbf L$
  is $-(GMm/r^2)\,\hat{\mathbf r}\times\mathbf L = GMm^2\dot\phi\,\hat{\boldsymbol\phi}$. That is
  $GMm^2$ times the rate of $\hat{\mathbf r}$, so $c = GMm^2$, and

  $$A_x = m^2r^2\dot\phi\,(r\dot\phi\cos\phi + \dot r\sin\phi) - GMm^2\cos\phi.$$

  The vector points to the nearest point of the orbit, which therefore does not precess.

  **Other powers.** For the force $k/r^n$, a circle has $p_\phi^2/(mr^3) = k/r^n$. There
  $U'' = (3 - n)k/r^{n+1}$, which is positive for $n < 3$.

  **With your values,** the satellite gets out to {{furthest}}.
