"""The columns of batches, gathered into one array."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from atwood.v1 import run_pb2

# A run may end long before its time, so no more bytes than this are set aside on trust.
_MOST_RESERVED = 256 << 20


class Block:
    """Each number is copied straight to its place, if no more than `expected` rows come."""

    def __init__(self, width: int, expected: float = 0) -> None:
        self._array = np.empty((width, int(min(_MOST_RESERVED / 8 / max(width, 1), expected))))
        self.rows = 0

    def add(self, columns: Sequence[run_pb2.Series]) -> int:
        """Returns how many rows it added. A batch without any need not have the columns."""
        count = len(columns[0].values) if columns else 0
        if count == 0:
            return 0
        start, end = self.rows, self.rows + count
        if end > self._array.shape[1]:
            larger = np.empty((len(self._array), max(end, 2 * start)))
            larger[:, :start] = self._array[:, :start]
            self._array = larger
        # Taking the numbers one by one costs more than computing them. Serialised, they are an
        # array already, after a byte for the field and one for every seven bits of their size.
        first = 1 + ((8 * count).bit_length() + 6) // 7
        for target, series in zip(self._array[:, start:end], columns, strict=True):
            target[:] = np.frombuffer(series.SerializeToString(), "<f8", count, first)
        self.rows = end
        return count

    def array(self) -> NDArray[np.float64]:
        """Its first index is the column."""
        used = self._array[:, :self.rows]
        return used if 2 * self.rows >= self._array.shape[1] else used.copy()
