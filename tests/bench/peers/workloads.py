"""The models of the wide benchmark, written out for heyoka. ../workloads.cc has them as text."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import heyoka as hy

from machines import GRAVITY

Equations = list[tuple[Any, Any]]


@dataclasses.dataclass
class Workload:
    equations: Equations
    start: list[float]
    energy: Any = None  # None if it is not kept.
    section: Any = None  # A function whose rising zeros are recorded.


def variables(prefix: str, count: int) -> list[Any]:
    return [hy.expression(f"{prefix}{i}") for i in range(count)]


def newton(positions: list[Any], accelerations: list[Any]) -> Equations:
    """The rates are variables("v", n)."""
    rates = variables("v", len(positions))
    return list(zip(positions + rates, rates + accelerations))


def chain(count: int, tension: Callable[[Any], Any], stored: Callable[[Any], Any]) -> Workload:
    """`tension` is over the mass, so that it costs no further product."""
    x, v = variables("x", count), variables("v", count)
    stretches = [x[0], *(x[i] - x[i - 1] for i in range(1, count)), -x[-1]]
    pulls = [tension(d) for d in stretches]
    energy = hy.sum([0.35 * w**2 for w in v] + [stored(d) for d in stretches])
    start = [0.3 * math.sin(1.0 + i * i) for i in range(count)] + [0.0] * count
    return Workload(newton(x, [pulls[i + 1] - pulls[i] for i in range(count)]), start, energy)


def springs(count: int) -> Workload:
    return chain(count, lambda d: 1.3 / 0.7 * d, lambda d: 0.65 * d**2)


def fput() -> Workload:
    return chain(32, lambda d: 1.3 / 0.7 * d + 0.25 / 0.7 * d**2, lambda d: 0.65 * d**2 + d**3 / 12)


def toda() -> Workload:
    return chain(8, lambda d: -1.3 / 0.7 * hy.exp(-d), lambda d: 1.3 * (hy.exp(-d) + d))


def henon_heiles(section: bool = False) -> Workload:
    (x, y), (u, v) = variables("x", 2), variables("v", 2)
    energy = (u**2 + v**2 + x**2 + y**2) / 2 + x**2 * y - y**3 / 3
    equations = newton([x, y], [-x - 2 * (x * y), y**2 - y - x**2])
    return Workload(equations, [0, 0.1, 0.45, 0.1], energy, x if section else None)


def one_coordinate(acceleration: Callable[[Any, Any], Any], start: float,
                   energy: Callable[[Any, Any], Any] = lambda x, v: None) -> Workload:
    x, v = hy.make_vars("x0", "v0")
    return Workload(newton([x], [acceleration(x, v)]), [start, 0], energy(x, v))


def pendulum() -> Workload:
    return one_coordinate(lambda x, v: -GRAVITY / 1.3 * hy.sin(x), 2,
                          lambda x, v: 0.65 * v**2 - GRAVITY * hy.cos(x))


def quartic() -> Workload:
    return one_coordinate(lambda x, v: x * (-1.3 / 0.7 - 0.9 / 0.7 * x**2), 1.1,
                          lambda x, v: 0.35 * v**2 + 0.65 * x**2 + 0.225 * x**4)


def kapitza() -> Workload:
    return one_coordinate(lambda x, v: (-GRAVITY - 490 * hy.cos(70 * hy.time)) * hy.sin(x), 3)


def driven_pendulum() -> Workload:
    return one_coordinate(lambda x, v: 0.3 * hy.cos(0.7 * hy.time) - 0.2 * v - hy.sin(x), 0.2)


def driven_oscillator() -> Workload:
    return one_coordinate(
        lambda x, v: 0.6 / 0.7 * hy.cos(1.1 * hy.time) - 0.05 / 0.7 * v - 1.3 / 0.7 * x, 0.2)


def elastic_pendulum(section: bool = False) -> Workload:
    r, theta, v, h = hy.make_vars("r", "theta", "v", "h")
    speed = h / r
    spin = speed / r
    equations = [(r, v), (theta, spin),
                 (v, speed * spin + GRAVITY * hy.cos(theta) - 30 / 0.7 * (r - 1)),
                 (h, -GRAVITY * (r * hy.sin(theta)))]
    energy = (v**2 + speed**2) / 2 - GRAVITY * r * hy.cos(theta) + 15 / 0.7 * (r - 1) ** 2
    return Workload(equations, [1.3, 0.8, 0, 0], energy, theta if section else None)


def cart() -> Workload:
    x, theta, p, j = hy.make_vars("x", "theta", "p", "j")
    total, arm, inertia = 2.7, 0.7 * 1.3, 0.7 * 1.3**2
    coupling = arm * hy.cos(theta)
    spin = (total * j - coupling * p) / (total * inertia - coupling**2)
    speed = (p - coupling * spin) / total
    torque = -arm * hy.sin(theta) * (speed * spin + GRAVITY)
    energy = (p * speed + j * spin) / 2 - GRAVITY * coupling
    return Workload([(x, speed), (theta, spin), (p, hy.expression(0.0)), (j, torque)],
                    [0, 2, 0, 0], energy)


def top() -> Workload:
    """With the two momenta that are constant put in as numbers."""
    theta, phi, psi, v = hy.make_vars("theta", "phi", "psi", "v")
    axial, vertical = 0.7 * 6, 0.7 * 6 * math.cos(0.8)
    sine, cosine = hy.sin(theta), hy.cos(theta)
    precession = (vertical / 1.3 - axial / 1.3 * cosine) / sine**2
    lean = precession * cosine
    equations = [(theta, v), (phi, precession), (psi, 6 - lean),
                 (v, sine * (precession * (lean - axial / 1.3) + 2 / 1.3))]
    energy = 0.65 * (v**2 + (precession * sine) ** 2) + 3 * axial + 2 * cosine
    return Workload(equations, [0.8, 0, 0, 0], energy)


def rigid_body(moments: list[float], weight: float, tilt: float, spin: list[float]) -> Workload:
    """Euler's equations about a fixed point, with the Euler parameters for the orientation."""
    e, w = variables("e", 4), variables("w", 3)
    turning = [-0.5 * hy.sum([e[k + 1] * w[k] for k in range(3)])]
    up = [2 * (e[1] * e[3] - e[0] * e[2]), 2 * (e[2] * e[3] + e[0] * e[1]),
          1 - 2 * (e[1] ** 2 + e[2] ** 2)]
    spinning = []
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        turning.append(0.5 * hy.sum([e[0] * w[i], e[j + 1] * w[k], -(e[k + 1] * w[j])]))
        spinning.append((moments[j] - moments[k]) / moments[i] * (w[j] * w[k]))
    energy = hy.sum([moments[k] / 2 * w[k] ** 2 for k in range(3)])
    if weight:
        spinning[0] += weight / moments[0] * up[1]
        spinning[1] -= weight / moments[1] * up[0]
        energy += weight * up[2]
    start = [math.cos(tilt / 2), math.sin(tilt / 2), 0, 0, *spin]
    return Workload(list(zip(e + w, turning + spinning)), start, energy)


def relativistic_orbit() -> Workload:
    (x, y), (p, q) = variables("x", 2), variables("p", 2)
    square, boost = x**2 + y**2, 1 + p**2 + q**2
    pull, slowing = -0.3 * square**-1.5, boost**-0.5
    return Workload([(x, slowing * p), (y, slowing * q), (p, pull * x), (q, pull * y)],
                    [1, 0, 0, 0.7], hy.sqrt(boost) - 0.3 * square**-0.5)


def kepler() -> Workload:
    (x, y), (u, v) = variables("x", 2), variables("v", 2)
    square = x**2 + y**2
    pull = -(square**-1.5)
    return Workload(newton([x, y], [pull * x, pull * y]), [0.4, 0, 0, 2],
                    (u**2 + v**2) / 2 - square**-0.5)


def magnetic_trap() -> Workload:
    (x, y), (u, v) = variables("x", 2), variables("v", 2)
    square = x**2 + y**2
    pull = -1.3 / 0.7 * square
    return Workload(newton([x, y], [pull * x + 2 / 0.7 * v, pull * y - 2 / 0.7 * u]),
                    [1, 0, 0, 0.5], 0.35 * (u**2 + v**2) + 0.325 * square**2)


def rod() -> Workload:
    (x, y), (u, v) = variables("x", 2), variables("v", 2)
    pull = (GRAVITY * y - (u**2 + v**2)) / (x**2 + y**2)
    return Workload(newton([x, y], [pull * x, pull * y - GRAVITY]), [0.8, -0.6, 0, 0],
                    (u**2 + v**2) / 2 + GRAVITY * y)


def two_rods() -> Workload:
    q, w = variables("x", 4), variables("v", 4)
    x, y, dx, dy = q[0], q[1], q[2] - q[0], q[3] - q[1]
    first, cross, second = x**2 + y**2, x * dx + y * dy, 2 * (dx**2 + dy**2)
    a = GRAVITY * y - (w[0] ** 2 + w[1] ** 2)
    b = -((w[2] - w[0]) ** 2 + (w[3] - w[1]) ** 2)
    ratio = cross / first
    lower = (b + ratio * a) / (second - ratio * cross)
    upper = (a + cross * lower) / first
    fx, fy = lower * dx, lower * dy
    accelerations = [upper * x - fx, upper * y - fy - GRAVITY, fx, fy - GRAVITY]
    energy = hy.sum([v**2 for v in w]) / 2 + GRAVITY * (q[1] + q[3])
    return Workload(newton(q, accelerations), [0.8, -0.6, 1.4, -1.4, 0, 0, 0, 0], energy)


def triple_pendulum() -> Workload:
    """In canonical form, with the mass matrix eliminated by hand."""
    q, p = variables("q", 3), variables("p", 3)
    m01, m02, m12 = 2 * hy.cos(q[0] - q[1]), hy.cos(q[0] - q[2]), hy.cos(q[1] - q[2])
    pivot, rest, side = 2 - m12**2, m01 - m02 * m12, p[1] - m12 * p[2]
    ratio = rest / pivot
    w0 = (p[0] - m02 * p[2] - ratio * side) / (3 - m02**2 - ratio * rest)
    w1 = (side - rest * w0) / pivot
    w = [w0, w1, p[2] - m02 * w0 - m12 * w1]
    t01, t02, t12 = (w[i] * w[j] * hy.sin(q[i] - q[j]) for i, j in [(0, 1), (0, 2), (1, 2)])
    couplings = [-2 * t01 - t02, 2 * t01 - t12, t02 + t12]
    torques = [couplings[i] - (3 - i) * GRAVITY * hy.sin(q[i]) for i in range(3)]
    energy = hy.sum([p[i] * w[i] / 2 - (3 - i) * GRAVITY * hy.cos(q[i]) for i in range(3)])
    return Workload(list(zip(q + p, w + torques)), [1, 1, 1, 0, 0, 0], energy)


def planets(bodies: int) -> Workload:
    masses = [1.0] + [1e-3] * (bodies - 1)
    start = [0.0] * 6
    for i in range(1, bodies):
        radius = 1.6 ** (i - 1)
        speed, cosine, sine = 1.05 / math.sqrt(radius), math.cos(2 * i), math.sin(2 * i)
        start += [radius * cosine, radius * sine, 0.05 * radius, -speed * sine, speed * cosine, 0]
    return Workload(hy.model.nbody(bodies, masses=masses), start,
                    hy.model.nbody_energy(bodies, masses=masses))


WORKLOADS: dict[str, Callable[[], Workload]] = {
    "springs-4": lambda: springs(4),
    "springs-16": lambda: springs(16),
    "springs-64": lambda: springs(64),
    "fput-32": fput,
    "toda-8": toda,
    "henon-heiles": henon_heiles,
    "quartic": quartic,
    "kapitza": kapitza,
    "driven-pendulum": driven_pendulum,
    "driven-oscillator": driven_oscillator,
    "henon-heiles-section": lambda: henon_heiles(section=True),
    "elastic-section": lambda: elastic_pendulum(section=True),
    "rod": rod,
    "two-rods": two_rods,
    "pendulum-frames": pendulum,
    "elastic-frames": elastic_pendulum,
    "pendulum": pendulum,
    "kepler": kepler,
    "planets-5": lambda: planets(5),
    "top": top,
    "cart": cart,
    "elastic-pendulum": elastic_pendulum,
    "triple-pendulum": triple_pendulum,
    "magnetic-trap": magnetic_trap,
    "free-body": lambda: rigid_body([1.1, 2.3, 2.9], 0, 0, [0.4, 2, 0.7]),
    "heavy-body": lambda: rigid_body([1.1, 1.4, 0.7], 2, 0.8, [0.4, 0, 6]),
    "relativistic-orbit": relativistic_orbit,
}
