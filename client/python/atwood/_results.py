"""The messages of streams, as NumPy arrays."""

import array
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from atwood._animation import Rerun
from atwood._blocks import Block
from atwood._errors import AtwoodError, warn
from atwood._motion_views import FramesViews, RunViews, SectionViews
from atwood._progress import with_progress
from atwood._sympy_writer import key_among
from atwood.v1 import model_pb2, run_pb2, section_pb2

Array = NDArray[np.float64]
Messages = Generator[Any, None, None]

_GOOD_OUTCOMES = (run_pb2.OUTCOME_COMPLETED, run_pb2.OUTCOME_STOPPED)

_Item = TypeVar("_Item")


class ByName(dict[str, _Item]):
    """A dict in which a SymPy symbol finds the entry for its name."""

    def __missing__(self, key: Any) -> _Item:
        name = key_among(key, self.keys())
        if name not in self:
            raise KeyError(f"there is no {name}; choose from {', '.join(self)}")
        return self[name]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key_among(key, self.keys()))

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(key_among(key, self.keys()), default)


def word(enum: Any, value: int) -> str:
    """Gives "bad_start" for OUTCOME_BAD_START. A later server may send an "unknown" value."""
    known = enum.DESCRIPTOR.values_by_number.get(value)
    return str(known.name).split("_", 1)[1].lower() if known else "unknown"


def warn_of_end(summary: run_pb2.Summary) -> None:
    for notice in summary.notices:
        warn(notice)
    if summary.outcome not in _GOOD_OUTCOMES:
        warn(f"the run ended at t = {summary.end_time:g} s: {summary.reason}")


class Columns(Mapping[str, Array]):
    """Arrays of one length, by name and in the server's order. `units` has the SI unit of each."""

    def __init__(self, columns: Sequence[model_pb2.Column], block: Array) -> None:
        self.units = {column.name: column.unit for column in columns}
        self._block = block
        self._arrays: dict[str, Array] = dict(zip(self.units, block))

    def __getitem__(self, name: Any) -> Array:
        name = key_among(name, self._arrays)
        if name not in self._arrays:
            raise KeyError(f"there is no column {name}; choose from {', '.join(self)}")
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, Columns) and self.units == other.units
                and np.array_equal(self._block, other._block))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._block.shape[1]} rows: {', '.join(self)}>"


class Frames(Columns, FramesViews):
    """Consecutive frames, the `events` among them and, with `trust`, the `errors` of each."""

    def __init__(self, header: run_pb2.Header, block: Array, events: list[run_pb2.Event],
                 errors: Array) -> None:
        super().__init__(header.columns, block)
        self.header = header
        self.events = events
        self.errors = errors


class Stream:
    """A run as it comes, to be iterated once. Closing it, or dropping it, ends the work.

    `summary` is None until the last frames have been taken.
    """

    def __init__(self, messages: Messages, owner: object, rerun: Rerun | None = None) -> None:
        self._rerun = rerun
        self._messages = messages
        self._owner = owner  # A client closes when it is dropped.
        self._closed = False
        self.header: run_pb2.Header = next(messages)
        self.summary: run_pb2.Summary | None = None
        for notice in self.header.notices:
            warn(notice)

    def __iter__(self) -> "Stream":
        return self

    def __next__(self) -> Frames:
        for batch in self._batches():
            block = Block(len(self.header.columns))
            if block.add(batch.columns) or batch.events:
                return Frames(self.header, block.array(), list(batch.events),
                              np.array(batch.errors))
        raise StopIteration

    def _batches(self) -> Iterator[run_pb2.Batch]:
        for message in self._messages:
            if isinstance(message, run_pb2.Summary):
                self.summary = message
                warn_of_end(message)
            else:
                yield message
        self._owner = None
        if self.summary is None and not self._closed:
            raise AtwoodError("the stream was interrupted before its end; start it again")

    def _show_progress(self) -> None:
        self._messages = with_progress(self._messages, self.header)

    def close(self) -> None:
        self._closed = True
        self._messages.close()
        self._owner = None

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Run(Frames, RunViews):
    """All the frames of a run. Its `summary` says why it ended, and how far it drifted."""

    def __init__(self, stream: Stream) -> None:
        header = stream.header
        expected = header.end_time / header.frame_interval + 2 if header.frame_interval > 0 else 0
        block = Block(len(header.columns), expected)
        events: list[run_pb2.Event] = []
        errors = array.array("d")
        try:
            with stream:
                stream._show_progress()
                for batch in stream._batches():
                    block.add(batch.columns)
                    events += batch.events
                    errors.extend(batch.errors)
        except AtwoodError as error:
            error.frames = Frames(header, block.array(), events, np.array(errors))
            raise
        super().__init__(header, block.array(), events, np.array(errors))
        assert stream.summary is not None
        self.summary = stream.summary
        self._rerun = stream._rerun


class Section(Columns, SectionViews):
    """Crossings in order of start, and then of time. `start` has the index in `orbits` of each."""

    def __init__(self, messages: Messages) -> None:
        header, *batches, summary = with_progress(messages)
        self.header: section_pb2.SectionHeader = header
        self.summary: section_pb2.SectionSummary = summary
        self.orbits: list[section_pb2.Orbit] = sorted(
            (orbit for batch in batches for orbit in batch.orbits), key=lambda orbit: orbit.start)
        pieces: list[section_pb2.Crossings] = sorted(
            (piece for batch in batches for piece in batch.crossings), key=lambda each: each.start)
        block = Block(len(header.columns))
        counts = [block.add(piece.columns) for piece in pieces]
        super().__init__(header.columns, block.array())
        self.start: NDArray[np.int64] = np.repeat(
            np.array([piece.start for piece in pieces], np.int64),
            np.array(counts, np.int64))

        for notice in (*header.notices, *summary.notices):
            warn(notice)
        if summary.budget_spent:
            warn(f"the section is unfinished: {summary.budget_spent}")
        elif failed := [orbit for orbit in self.orbits if orbit.outcome not in _GOOD_OUTCOMES]:
            warn(f"{len(failed)} of {header.starts} starts failed; the first: {failed[0].reason}")
