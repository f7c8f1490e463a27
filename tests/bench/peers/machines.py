"""The starts and energies of the benchmark's models, as their files have them."""

import math
from collections.abc import Sequence

GRAVITY = 9.81
COUNTERWEIGHT = 3.0  # The bob, and each link and mass of a chain, is 1.
SWINGING_START = (1.0, math.pi / 2, 0.0, 0.0)  # r, θ and their momenta.
CHAIN_ANGLE = 2.0  # Of every link, at rest.


def swinging_error(state: Sequence[float], counterweight: float = COUNTERWEIGHT) -> float:
    """The relative error in the energy of the swinging Atwood machine."""

    def energy(r: float, theta: float, p_r: float, p_theta: float) -> float:
        kinetic = (p_r**2 / (counterweight + 1) + (p_theta / r) ** 2) / 2
        return kinetic + GRAVITY * r * (counterweight - math.cos(theta))

    return abs(energy(*state) / energy(*SWINGING_START) - 1)


def chain_energy(angles: Sequence[float], rates: Sequence[float]) -> float:
    energy = height = x_rate = y_rate = 0.0
    for angle, rate in zip(angles, rates):
        height -= math.cos(angle)
        x_rate += rate * math.cos(angle)
        y_rate += rate * math.sin(angle)
        energy += (x_rate**2 + y_rate**2) / 2 + GRAVITY * height
    return energy


def chain_error(angles: Sequence[float], rates: Sequence[float]) -> float:
    """The relative error in the energy of a chain."""
    links = len(angles)
    return abs(chain_energy(angles, rates) / chain_energy([CHAIN_ANGLE] * links, [0] * links) - 1)
