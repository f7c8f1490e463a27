"""Sweeps: a grid of any size as requests, and their points as arrays."""

import itertools
import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from atwood._analysis_views import SweepViews
from atwood._errors import warn
from atwood._requests import Value, written
from atwood._results import Array, ByName, Messages, word
from atwood._sympy_writer import key_of
from atwood.v1 import run_pb2, sweep_pb2

# For each name its values, or text as after `--vary NAME=`: "10 deg:170 deg:33".
Axes = Mapping[Any, Iterable[Value] | Value]

_LONGEST_LIST = 1024  # In one request.


class Grid:
    """The axes, cut into pieces that each fit in a request."""

    def __init__(self, vary: Axes) -> None:
        if not isinstance(vary, Mapping) or not 1 <= len(vary) <= 2:
            raise ValueError("a sweep varies one or two names, as in {'theta': [0.1, 0.2, 0.3]}")
        self._pieces = [_pieces(key_of(name), values) for name, values in vary.items()]
        self.shape = tuple(sum(map(_length, pieces)) for pieces in self._pieces)

    def stream(self, call: Callable[[list[sweep_pb2.Axis]], Messages]) -> Messages:
        """One stream for the whole grid. Its header's axes grow as their values are worked out."""
        whole, summary, finished = None, sweep_pb2.SweepSummary(), 0
        for tile in itertools.product(*(enumerate(pieces) for pieces in self._pieces)):
            corner = [_LONGEST_LIST * place for place, _ in tile]
            messages = call([axis for _, axis in tile])
            try:
                header = next(messages)
                shape = tuple(len(axis.values) for axis in header.axes)
                if whole is None:
                    whole, header.points = header, math.prod(self.shape)
                    yield whole
                for start, known, axis in zip(corner, whole.axes, header.axes):
                    if start == len(known.values):
                        known.values.extend(axis.values)
                last = yield from self._renumbered(messages, corner, shape, finished)
            finally:
                messages.close()
            finished += math.prod(shape)
            _add(summary, last)
            if summary.budget_spent:
                break
        yield summary

    def _renumbered(self, messages: Messages, corner: list[int], shape: tuple[int, ...],
                    finished: int) -> Generator[Any, None, sweep_pb2.SweepSummary]:
        while isinstance(message := next(messages), sweep_pb2.SweepBatch):
            if shape != self.shape:
                message.finished += finished
                for point in message.points:
                    row, column = divmod(point.index, math.prod(shape[1:]))
                    point.index = ((corner[0] + row) * math.prod(self.shape[1:])
                                   + sum(corner[1:]) + column)
            yield message
        assert isinstance(message, sweep_pb2.SweepSummary)
        return message


def _pieces(name: str, values: Iterable[Value] | Value) -> list[sweep_pb2.Axis]:
    if isinstance(values, str) and ":" in values:
        parts = [part.strip() for part in values.split(":")]
        if len(parts) < 3 or not parts[2].isdecimal() or parts[3:] not in ([], ["log"]):
            raise ValueError(f"write the range of `{name}` as FIRST:LAST:COUNT or "
                             f"FIRST:LAST:COUNT:log, not {values!r}")
        return [sweep_pb2.Axis(name=name, range=sweep_pb2.Range(
            first=parts[0], last=parts[1], count=int(parts[2]), logarithmic=len(parts) == 4))]
    if isinstance(values, str):
        values = values.split(",")
    listed = list(values) if np.iterable(values) else [values]
    if not listed or np.ndim(listed[0]) > 0:
        raise ValueError(f"the values of `{name}` must be a list, or an array of one dimension, "
                         "and not empty; the sweep makes the grid itself")
    texts = [written(value) for value in listed]
    if not {"nan", "inf", "-inf"}.isdisjoint(texts):
        raise ValueError(f"a value of `{name}` is not finite")
    return [sweep_pb2.Axis(name=name, list={"values": texts[start:start + _LONGEST_LIST]})
            for start in range(0, len(texts), _LONGEST_LIST)]


def _length(axis: sweep_pb2.Axis) -> int:
    return axis.range.count or len(axis.list.values)


def _add(total: sweep_pb2.SweepSummary, part: sweep_pb2.SweepSummary) -> None:
    total.compute_seconds += part.compute_seconds
    total.budget_spent = part.budget_spent
    total.notices.extend([notice for notice in part.notices if notice not in total.notices])
    counts = {(each.outcome, each.stop): each.count for each in total.outcomes}
    for each in part.outcomes:
        counts[each.outcome, each.stop] = counts.get((each.outcome, each.stop), 0) + each.count
    del total.outcomes[:]
    for (outcome, stop), count in sorted(counts.items()):
        total.outcomes.add(outcome=outcome, stop=stop, count=count)


class Sweep(Mapping[str, NDArray[Any]], SweepViews):
    """How the run at each point of a grid ended. Every array has the grid's `shape`.

    It maps the command line's columns to arrays: each varied name, "outcome", "stop", "end_time",
    "energy_drift", "final_x" and so on. `axes` has the values along each axis, and `final` each
    column's last value. What a point did not give is NaN, or empty text.

    Where `decided_by_round_off`, the end is a possible one but not that of the start, and
    `round_off` marks the entries of `final` that this holds for. A `lyapunov_exponent` is zero if
    its `lyapunov_estimate` cannot be told from zero.
    """

    def __init__(self, messages: Messages, shape: tuple[int, ...], lyapunov: bool) -> None:
        self.header: sweep_pb2.SweepHeader = next(messages)
        self.shape = shape
        header, size = self.header, math.prod(shape)
        self.outcome, self.stop, self.reason = np.full((3, *shape), "", object)
        self.end_time: Array = np.full(shape, np.nan)
        self.lyapunov_exponent: Array = np.full(shape, np.nan)
        self.lyapunov_uncertainty: Array = np.full(shape, np.nan)
        self.lyapunov_estimate: Array = np.full(shape, np.nan)
        self.decided_by_round_off: NDArray[np.bool_] = np.zeros(shape, bool)
        self.steps: NDArray[np.int64] = np.zeros(shape, np.int64)
        drifts = np.full((len(header.drifts), size), np.nan)
        final = np.full((len(header.columns), size), np.nan)
        marks = np.zeros(final.shape, bool)
        for message in messages:
            if isinstance(message, sweep_pb2.SweepSummary):
                self.summary = message
            else:
                for point in message.points:
                    self._note(point, drifts, final, marks)

        self.axes: ByName[Array] = ByName(
            (axis.name, np.pad(np.array(axis.values), (0, length - len(axis.values)),
                               constant_values=np.nan))
            for axis, length in zip(header.axes, shape))
        self.drifts: ByName[Array] = ByName(zip(header.drifts, drifts.reshape(-1, *shape)))
        names = [column.name for column in header.columns]
        self.final: ByName[Array] = ByName(zip(names, final.reshape(-1, *shape)))
        self.round_off: ByName[NDArray[np.bool_]] = ByName(zip(names, marks.reshape(-1, *shape)))
        self.units: dict[str, str] = {}
        self._arrays: ByName[NDArray[Any]] = ByName()
        self._name_columns(lyapunov)
        self._warn()

    def _note(self, point: sweep_pb2.SweepPoint, drifts: Array, final: Array,
              marks: NDArray[np.bool_]) -> None:
        index = point.index
        self.outcome.flat[index] = word(run_pb2.Outcome, point.outcome)
        self.stop.flat[index], self.reason.flat[index] = point.stop, point.reason
        self.steps.flat[index] = point.steps
        if point.outcome != run_pb2.OUTCOME_BAD_START:
            self.end_time.flat[index] = point.end_time
        if point.drifts:
            drifts[:, index] = point.drifts[:]
        if point.final_values:
            final[:, index] = point.final_values[:]
        if point.decided_by_round_off:
            self.decided_by_round_off.flat[index] = True
            marks[point.round_off_columns[:], index] = True
        for name in "lyapunov_exponent", "lyapunov_uncertainty", "lyapunov_estimate":
            if point.HasField(name):
                getattr(self, name).flat[index] = getattr(point, name)

    def _name_columns(self, lyapunov: bool) -> None:
        def add(name: str, values: NDArray[Any], unit: str = "") -> None:
            while name in self._arrays:
                name += "_"
            self._arrays[name], self.units[name] = values, unit

        for axis, values in zip(self.header.axes, np.meshgrid(*self.axes.values(), indexing="ij")):
            add(axis.name, values, axis.unit)
        add("outcome", self.outcome)
        add("stop", self.stop)
        add("end_time", self.end_time, "s")
        for name, values in self.drifts.items():
            add(name + "_drift", values)
        if lyapunov:
            add("lyapunov_exponent", self.lyapunov_exponent, "1/s")
            add("lyapunov_uncertainty", self.lyapunov_uncertainty, "1/s")
            add("lyapunov_estimate", self.lyapunov_estimate, "1/s")
        add("decided_by_round_off", self.decided_by_round_off)
        for column in self.header.columns:
            if column.name not in ("t", "energy_drift"):
                add("final_" + column.name, self.final[column.name], column.unit)

    def _warn(self) -> None:
        for notice in (*self.header.notices, *self.summary.notices):
            warn(notice)
        failed = (self.outcome != "completed") & (self.outcome != "stopped")
        if self.summary.budget_spent:
            warn(f"the sweep is unfinished: {self.summary.budget_spent}")
        elif failed.any():
            warn(f"{failed.sum()} of {failed.size} points failed; the first: "
                 f"{self.reason[failed][0]}")
        if self.decided_by_round_off.any():
            warn(f"round-off has decided how {self.decided_by_round_off.sum()} of {failed.size} "
                 "runs ended; `decided_by_round_off` marks them")

    def __getitem__(self, name: Any) -> NDArray[Any]:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Sweep) and self.units == other.units and all(
            np.array_equal(values, other[name], equal_nan=values.dtype != object)
            for name, values in self.items()))

    def __repr__(self) -> str:
        return f"<Sweep of {' × '.join(map(str, self.shape))} points: {', '.join(self)}>"
