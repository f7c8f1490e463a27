"""Fits by SciPy's least_squares over solve_ivp, with the equations written out in Python.

SciPy is given every advantage: it starts at the answer, and DOP853 has the loosest tolerance that
leaves each value, and each standard error, within a tenth of that error. The search stops at that
accuracy too, and its differences take whichever step is quickest.
"""

import functools
import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

ACCURACY = 0.1  # In standard errors.
STEPS = (1, 10)  # Likewise. The default step is lost in the noise of a loose tolerance.
TIGHTEST = 12  # The exponent of the tolerance that finds the answer.


def integrate(slope: Callable[..., Any], start: Sequence[float], times: Any, rtol: float) -> Any:
    span = (0, times[-1])
    return solve_ivp(slope, span, start, "DOP853", times, rtol=rtol, atol=rtol / 1000).y[0]


def string(values: Any, times: Any, rtol: float) -> Any:
    """The motion of tests/data/fits/massive-string.yaml."""
    density, inertia, x0 = values.tolist()
    m1, m2, radius, length, g = 0.105, 0.1, 0.025, 1.5, 9.81
    mass = m1 + m2 + density * (length + math.pi * radius) + inertia / radius**2

    def slope(_time: float, state: Any) -> tuple[float, float]:
        x, speed = state.tolist()
        return speed, g * (m1 - m2 + density * (2 * x - length)) / mass

    return integrate(slope, (x0, 0), times, rtol)


def pendulum(values: Any, times: Any, rtol: float) -> Any:
    """The motion of tests/bench/models/filmed-pendulum.yaml."""
    w2, gamma, beta, x0, *start = values.tolist()

    def slope(_time: float, state: Any) -> tuple[float, float]:
        theta, rate = state.tolist()
        return rate, -w2 * math.sin(theta) - (gamma + beta * abs(rate)) * rate

    return x0 + 1.47 * np.sin(integrate(slope, start, times, rtol))


MOTIONS = {"string": string, "pendulum": pendulum}


class Problem:
    """A table of t and x, with the answer that is found from `guess` at the tightest tolerance."""

    def __init__(self, model: str, path: str, guess: Sequence[float]) -> None:
        self.motion = MOTIONS[model]
        self.path = path
        self.read()
        self.best, self.errors = self.solve(guess, 10.0**-TIGHTEST)
        self.best, self.errors = self.solve_from_answer(10.0**-TIGHTEST, 0.1)

    def read(self) -> None:
        self.times, self.measured = np.loadtxt(self.path, skiprows=1, usecols=(0, 1), unpack=True)

    def solve(self, start: Sequence[float], rtol: float, **options: Any) -> tuple[Any, Any]:
        def residuals(values: Any) -> Any:
            return self.motion(values, self.times, rtol) - self.measured

        found = least_squares(residuals, start, x_scale="jac", **options)
        variance = 2 * found.cost / (len(self.times) - len(start))
        return found.x, np.sqrt(variance * np.diag(np.linalg.inv(found.jac.T @ found.jac)))

    def miss(self, values: Any, errors: Any) -> float:
        """The largest departure from the answer, in its standard errors."""
        return float(np.max(np.abs([values - self.best, errors - self.errors]) / self.errors))

    def solve_from_answer(self, rtol: float, step: float) -> tuple[Any, Any]:
        ftol = ACCURACY**2 / len(self.times)
        relative_steps = step * self.errors / np.abs(self.best)
        return self.solve(self.best, rtol, ftol=ftol, diff_step=relative_steps)

    def timed(self, rtol: float, step: float) -> tuple[float, float]:
        start = time.perf_counter()
        self.read()
        found = self.solve_from_answer(rtol, step)
        return time.perf_counter() - start, self.miss(*found)

    @functools.cached_property
    def quickest(self) -> tuple[float, float]:
        """The tolerance, and the step of the differences."""
        for exponent in range(2, TIGHTEST):
            trials = [(*self.timed(10.0**-exponent, step), step) for step in STEPS]
            if accurate := [trial for trial in trials if trial[1] <= ACCURACY]:
                return 10.0**-exponent, min(accurate)[2]
        return 10.0**-TIGHTEST, STEPS[0]


problem_of = functools.cache(Problem)


def fit(model: str, path: str, guess: tuple[float, ...]) -> tuple[float, float]:
    problem = problem_of(model, path, guess)
    return problem.timed(*problem.quickest)


def fit_miss(
    model: str, path: str, guess: tuple[float, ...], values: Any, errors: Any
) -> tuple[float, float]:
    """Judges another program's fit as SciPy's own is judged."""
    return 0, problem_of(model, path, guess).miss(np.array(values), np.array(errors))
