"""Writes the tables in this folder, and prints how well two precisions agree on each.

Makes those named as arguments, or all of them, which takes some minutes.
Needs heyoka.py 7.9 with multiple precision, as conda-forge builds it.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import heyoka as hy
import numpy as np
from numpy.typing import NDArray

KEPT_BITS = 192
CHECK_BITS = 160
# Far under a rounding of the 17 digits that are kept.
LARGEST_DISAGREEMENT = 1e-19
PI = "3.14159265358979323846264338327950288419716939937510582097494459230781640628621"

Number = Callable[[str], hy.real]
Equations = list[tuple[hy.expression, hy.expression]]


@dataclass
class Problem:
    """First-order equations, their start, and the table's columns as formulas of the state."""

    equations: Equations
    start: Sequence[hy.real]
    columns: dict[str, hy.expression] | None = None  # The state itself by default.


def swinging_atwood(number: Number) -> Problem:
    r, theta, v, omega = hy.make_vars("r", "theta", "r'", "theta'")
    mu, g = number("8.7"), number("9.81")
    equations = [
        (r, v),
        (theta, omega),
        (v, (r * omega * omega + g * (hy.cos(theta) - mu)) / (mu + 1)),
        (omega, -(2.0 * v * omega + g * hy.sin(theta)) / r),
    ]
    return Problem(equations, [number(x) for x in ("1", "0", "0", "10.8")])


def double_pendulum(number: Number) -> Problem:
    """The upper mass and length are 1."""
    a, b, u, v = hy.make_vars("theta1", "theta2", "theta1'", "theta2'")
    m, length, g = number("0.75"), number("0.8"), number("9.81")
    upper, coupling, lower = m + 1, m * length * hy.cos(a - b), m * length * length
    on_upper = -m * length * v * v * hy.sin(a - b) - upper * g * hy.sin(a)
    on_lower = m * length * (u * u * hy.sin(a - b) - g * hy.sin(b))
    determinant = upper * lower - coupling * coupling
    equations = [
        (a, u),
        (b, v),
        (u, (lower * on_upper - coupling * on_lower) / determinant),
        (v, (upper * on_lower - coupling * on_upper) / determinant),
    ]
    return Problem(equations, [number(x) * number(PI) / 180 for x in ("120", "-10", "0", "0")])


def double_pendulum_cartesian(number: Number) -> Problem:
    """Solved in its angles, which need no constraints."""
    problem = double_pendulum(number)
    a, b, u, v = (variable for variable, _ in problem.equations)
    length = number("0.8")
    problem.columns = {
        "x1": hy.sin(a),
        "y1": -hy.cos(a),
        "x2": hy.sin(a) + length * hy.sin(b),
        "y2": -hy.cos(a) - length * hy.cos(b),
        "x1'": u * hy.cos(a),
        "y1'": u * hy.sin(a),
        "x2'": u * hy.cos(a) + length * v * hy.cos(b),
        "y2'": u * hy.sin(a) + length * v * hy.sin(b),
    }
    return problem


def driven_pendulum(number: Number) -> Problem:
    theta, omega = hy.make_vars("theta", "theta'")
    torque = -number("9.81") * hy.sin(theta) - 0.5 * omega + 6.0 * hy.cos(2.0 * hy.time)
    return Problem([(theta, omega), (omega, torque)], [number(PI) / 18, number("0")])


def henon_heiles(number: Number) -> Problem:
    x, y, u, v = hy.make_vars("x", "y", "x'", "y'")
    equations = [(x, u), (y, v), (u, -x - 2.0 * x * y), (v, -y - x * x + y * y)]
    return Problem(equations, [number(value) for value in ("0", "-0.1", "0.55", "0")])


# The intervals are powers of two, so that each time is a double exactly.
CASES: list[tuple[str, Callable[[Number], Problem], float, float]] = [
    ("swinging-atwood-chaotic", swinging_atwood, 2, 300),
    ("double-pendulum", double_pendulum, 0.25, 44),
    ("double-pendulum-cartesian", double_pendulum_cartesian, 0.25, 44),
    ("damped-driven-pendulum", driven_pendulum, 0.5, 150),
    ("henon-heiles", henon_heiles, 2, 440),
]


def solve(
    pose: Callable[[Number], Problem], times: Sequence[float], bits: int
) -> tuple[list[str], NDArray[Any]]:
    """The names of the columns, and a row for each of `times`."""
    problem = pose(lambda text: hy.real(text, bits))
    variables = [variable for variable, _ in problem.equations]
    columns = problem.columns or {str(variable): variable for variable in variables}
    settings = {"fp_type": hy.real, "prec": bits, "compact_mode": True}
    integrator = hy.taylor_adaptive(problem.equations, np.array(problem.start), **settings)
    states = integrator.propagate_grid(np.array([hy.real(float(t), bits) for t in times]))[-1]
    observe = hy.cfunc(list(columns.values()), variables, **settings)
    return list(columns), np.array([observe(state.copy()) for state in states])


def main() -> None:
    for name, pose, interval, end in CASES:
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        times = [k * interval for k in range(round(end / interval) + 1)]
        columns, rows = solve(pose, times, KEPT_BITS)
        _, check = solve(pose, times, CHECK_BITS)
        disagreement = max(abs(float(a - b)) for a, b in zip(rows.flat, check.flat))
        print(f"{name}: {disagreement:.0e}", flush=True)
        if not disagreement < LARGEST_DISAGREEMENT:
            raise SystemExit("the two precisions disagree")
        lines = [",".join(["t", *columns])]
        for time, row in zip(times, rows):
            lines.append(",".join([f"{time:g}", *(repr(float(value)) for value in row)]))
        Path(__file__).with_name(f"{name}.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
