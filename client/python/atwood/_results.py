"""The messages of streams, as NumPy arrays."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from atwood._animation import Rerun
from atwood._errors import AtwoodError, warn
from atwood._motion_views import FramesViews, RunViews, SectionViews
from atwood._progress import with_progress
from atwood._sympy_writer import key_of
from atwood.v1 import model_pb2, run_pb2, section_pb2

Array = NDArray[np.float64]
Messages = Generator[Any, None, None]

_GOOD_OUTCOMES = (run_pb2.OUTCOME_COMPLETED, run_pb2.OUTCOME_STOPPED)

_Item = TypeVar("_Item")


class ByName(dict[str, _Item]):
    """A dict in which a SymPy symbol finds the entry for its name."""

    def __missing__(self, key: Any) -> _Item:
        name = key_of(key)
        if name not in self:
            raise KeyError(f"there is no {name}; choose from {', '.join(self)}")
        return self[name]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(key_of(key))

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(key_of(key), default)


def word(enum: Any, value: int) -> str:
    """Gives "bad_start" for OUTCOME_BAD_START. A later server may send an "unknown" value."""
    known = enum.DESCRIPTOR.values_by_number.get(value)
    return str(known.name).split("_", 1)[1].lower() if known else "unknown"


def warn_of_end(summary: run_pb2.Summary) -> None:
    for notice in summary.notices:
        warn(notice)
    if summary.outcome not in _GOOD_OUTCOMES:
        warn(f"the run ended at t = {summary.end_time:g} s: {summary.reason}")


def _block(columns: Sequence[run_pb2.Series], width: int) -> Array:
    """A row for each column. A batch without frames need not have the columns."""
    size = 8 * len(columns[0].values) if columns else 0
    if size == 0:
        return np.empty((len(columns) or width, 0))
    # Taking the numbers one by one costs more than computing them. Serialised, they are an array
    # already, after a byte for the field and one for every seven bits of their size.
    first = 1 + (size.bit_length() + 6) // 7
    rows = bytearray().join([series.SerializeToString()[first:first + size] for series in columns])
    return np.frombuffer(rows, "<f8").reshape(len(columns), size // 8)


def _joined(blocks: Iterable[Array], width: int) -> Array:
    return np.concatenate([np.empty((width, 0)), *blocks], axis=1)


class Columns(Mapping[str, Array]):
    """Arrays of one length, by name and in the server's order. `units` has the SI unit of each."""

    def __init__(self, columns: Sequence[model_pb2.Column], block: Array) -> None:
        self.units = {column.name: column.unit for column in columns}
        self._block = block
        self._arrays: dict[str, Array] = dict(zip(self.units, block))

    def __getitem__(self, name: Any) -> Array:
        name = key_of(name)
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


def _joined_frames(header: run_pb2.Header, parts: list[Frames]) -> Frames:
    return Frames(header, _joined((part._block for part in parts), len(header.columns)),
                  [event for part in parts for event in part.events],
                  np.concatenate([np.empty(0), *(part.errors for part in parts)]))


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
        for message in self._messages:
            if isinstance(message, run_pb2.Summary):
                self.summary = message
                warn_of_end(message)
                continue
            block = _block(message.columns, len(self.header.columns))
            if block.size or message.events:
                return Frames(self.header, block, list(message.events), np.array(message.errors))
        self._owner = None
        if self.summary is None and not self._closed:
            raise AtwoodError("the stream was interrupted before its end; start it again")
        raise StopIteration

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
        parts: list[Frames] = []
        try:
            with stream:
                stream._show_progress()
                for part in stream:
                    parts.append(part)
        except AtwoodError as error:
            error.frames = _joined_frames(stream.header, parts)
            raise
        whole = _joined_frames(stream.header, parts)
        super().__init__(stream.header, whole._block, whole.events, whole.errors)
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
        blocks = [_block(piece.columns, len(header.columns)) for piece in pieces]
        super().__init__(header.columns, _joined(blocks, len(header.columns)))
        self.start: NDArray[np.int64] = np.repeat(
            np.array([piece.start for piece in pieces], np.int64),
            np.array([block.shape[1] for block in blocks], np.int64))

        for notice in (*header.notices, *summary.notices):
            warn(notice)
        if summary.budget_spent:
            warn(f"the section is unfinished: {summary.budget_spent}")
        elif failed := [orbit for orbit in self.orbits if orbit.outcome not in _GOOD_OUTCOMES]:
            warn(f"{len(failed)} of {header.starts} starts failed; the first: {failed[0].reason}")
