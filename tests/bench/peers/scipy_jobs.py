"""SciPy's DOP853. A job returns its seconds and its energy error at the end."""

import math
import sys
import time
from typing import Any

from scipy.integrate import DOP853

from machines import COUNTERWEIGHT, GRAVITY, SWINGING_START, swinging_error
from scipy_fits import fit, fit_miss

__all__ = ["fit", "fit_miss", "swinging"]

TOLERANCE = 100 * sys.float_info.epsilon  # The least that SciPy accepts.


def swinging_slope(_time: float, state: Any) -> tuple[float, float, float, float]:
    # Python's floats are faster than NumPy's scalars.
    r, theta, p_r, p_theta = state.tolist()
    spin = p_theta / (r * r)
    pull = r * spin * spin - GRAVITY * (COUNTERWEIGHT - math.cos(theta))
    return p_r / (COUNTERWEIGHT + 1), spin, pull, -GRAVITY * r * math.sin(theta)


def swinging(end_time: float) -> tuple[float, float]:
    solver = DOP853(swinging_slope, 0, SWINGING_START, end_time, rtol=TOLERANCE, atol=TOLERANCE)
    start = time.perf_counter()
    while solver.status == "running":
        solver.step()
    seconds = time.perf_counter() - start
    if solver.status != "finished":
        raise RuntimeError(f"DOP853 failed at t = {solver.t}")
    return seconds, swinging_error(solver.y)
