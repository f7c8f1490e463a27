"""What becomes of a small disturbance: normal modes, and Lyapunov exponents."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from atwood._analysis_views import LyapunovViews, ModesViews
from atwood._errors import warn
from atwood._results import Array, ByName, Columns, Messages, warn_of_end, word
from atwood.v1 import analysis_pb2, model_pb2, modes_pb2


@dataclasses.dataclass(frozen=True, eq=False)
class Mode:
    """Coordinate i moves as shape[i] exp(growth_rate t) cos(angular_frequency t + phases[i])."""

    angular_frequency: float
    growth_rate: float
    shape: Array
    phases: Array
    stability: str  # "stable", "damped", "neutral" or "unstable".

    @property
    def frequency(self) -> float:
        return self.angular_frequency / math.tau

    @property
    def period(self) -> float:
        return math.tau / self.angular_frequency if self.angular_frequency else math.inf


class Modes(Sequence[Mode], ModesViews):
    """The modes about an `equilibrium`: those that grow first, and then by rising frequency.

    `shapes` and `phases` have a row for each mode, and a column for each of the `coordinates`.
    """

    def __init__(self, message: modes_pb2.FindModesResponse) -> None:
        self.message = message
        self.title = message.title
        self.stability = word(modes_pb2.Stability, message.stability)
        self.energy = message.energy
        self.equilibrium = ByName((each.name, each.value) for each in message.equilibrium)
        self.constraint_forces = ByName(
            (each.name, each.value) for each in message.constraint_forces)
        self.units = {"energy": message.energy_unit, **{
            each.name: each.unit for each in (*message.equilibrium, *message.constraint_forces)}}
        self.coordinates = list(self.equilibrium)[:len(self.equilibrium) // 2]
        self._modes = [
            Mode(mode.angular_frequency, mode.growth_rate, np.array(mode.shape),
                 np.array(mode.phases), word(modes_pb2.Stability, mode.stability))
            for mode in message.modes]
        self.angular_frequencies: Array = np.array([mode.angular_frequency for mode in self])
        self.frequencies: Array = np.array([mode.frequency for mode in self])
        self.periods: Array = np.array([mode.period for mode in self])
        self.growth_rates: Array = np.array([mode.growth_rate for mode in self])
        shape = len(self), len(self.coordinates)
        self.shapes: Array = np.array([mode.shape for mode in self]).reshape(shape)
        self.phases: Array = np.array([mode.phases for mode in self]).reshape(shape)
        for notice in message.notices:
            warn(notice)

    def __getitem__(self, index: Any) -> Any:
        return self._modes[index]

    def __len__(self) -> int:
        return len(self._modes)

    def __repr__(self) -> str:
        listed = ", ".join(f"{each:.6g}" for each in self.angular_frequencies)
        return f"<Modes, {self.stability}: ω = {listed or 'none'} rad/s>"


class Lyapunov(Columns, LyapunovViews):
    """The largest Lyapunov `exponent` and its `uncertainty` in 1/s, NaN if the run was too short.

    The columns "t" and "exponent" are the running estimate.
    """

    def __init__(self, messages: Messages) -> None:
        header, *batches, summary = messages
        self.header: analysis_pb2.LyapunovHeader = header
        self.summary: analysis_pb2.LyapunovSummary = summary
        super().__init__(
            [model_pb2.Column(name="t", unit="s"), model_pb2.Column(name="exponent", unit="1/s")],
            np.array([[time for batch in batches for time in batch.times],
                      [value for batch in batches for value in batch.exponents]]))
        self.exponent: float = summary.exponent if summary.HasField("exponent") else math.nan
        self.uncertainty: float = (
            summary.uncertainty if summary.HasField("uncertainty") else math.nan)
        for notice in header.notices:
            warn(notice)
        warn_of_end(summary.run)

    @property
    def chaotic(self) -> bool:
        """Whether the exponent is positive, and can be told from zero."""
        return self.summary.differs_from_zero and self.exponent > 0

    @property
    def lyapunov_time(self) -> float:
        """The time in which a small error grows by a factor of e. Infinite unless `chaotic`."""
        return 1 / self.exponent if self.chaotic else math.inf

    def __float__(self) -> float:
        return self.exponent

    def __repr__(self) -> str:
        return (f"<Lyapunov exponent {self.exponent:.4g} ± {self.uncertainty:.2g} 1/s"
                f"{'' if self.summary.differs_from_zero else ', which may be zero'}>")
