"""Tables in any form, as the bytes of files for the server to read."""

import csv
import io
import numbers
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from atwood._results import Frames
from atwood._sympy_writer import key_of
from atwood.v1 import grading_pb2

# A path, a file's text or bytes, an open file, an array, a dict of arrays, a Run or a DataFrame.
Table = Any
# Which heading, or which place from 1, holds each name. A list names an array's columns in order.
ColumnNames = Mapping[Any, str | int] | Sequence[Any]

_Columns = list[tuple[str, Any]]


def is_pandas(table: Table) -> bool:
    return hasattr(table, "to_numpy") and hasattr(table, "index")


def several(tables: Table) -> list[Table]:
    """A list is one of tables, unless it is one table's rows or columns."""
    def is_table(item: Any) -> bool:
        return (isinstance(item, (str, bytes, os.PathLike, Mapping)) or hasattr(item, "read")
                or np.ndim(item) == 2 or bool(getattr(getattr(item, "dtype", None), "names", None)))

    if isinstance(tables, list) and tables and all(
            isinstance(row, Mapping) and all(map(np.isscalar, row.values())) for row in tables):
        names = dict.fromkeys(name for row in tables for name in row)
        return [{name: [row.get(name, np.nan) for row in tables] for name in names}]
    is_list = isinstance(tables, (list, tuple)) and len(tables) > 0 and is_table(tables[0])
    return list(tables) if is_list else [tables]


def file_of(table: Table) -> tuple[str, bytes]:
    """Its name, if it has one, and its contents."""
    if hasattr(table, "read") and not is_pandas(table):
        content = table.read()
        return "", content.encode() if isinstance(content, str) else content
    if isinstance(table, (bytes, bytearray)):
        return "", bytes(table)
    if isinstance(table, str) and "\n" in table:
        return "", table.encode()
    if isinstance(table, (str, os.PathLike)):
        path = Path(table).expanduser()
        return path.name, path.read_bytes()
    return "", _csv(_columns(table))


def choices(table: Table, column: ColumnNames | None,
            unit: Mapping[Any, str] | None) -> list[grading_pb2.ColumnChoice]:
    if isinstance(column, str):
        raise TypeError("`column` takes a dict, such as {'x': 'Position'}, or a list of names")
    if unit is not None and not (isinstance(unit, Mapping)
                                 and all(isinstance(each, str) for each in unit.values())):
        raise TypeError("`unit` takes a dict of text, such as {'x': 'cm'}")
    if column is not None and is_pandas(table):
        column = _frame_places(_as_frame(table), column)
    if not isinstance(column, Mapping):
        column = {name: place for place, name in enumerate(() if column is None else column, 1)}
    places = {key_of(name): str(key_of(place)) for name, place in column.items()}
    units = {key_of(name): text for name, text in (unit or {}).items()}
    return [grading_pb2.ColumnChoice(name=name, column=places.get(name), unit=units.get(name))
            for name in {**places, **units}]


def _as_frame(table: Table) -> Any:
    if table.ndim > 1:
        return table
    frame = table.to_frame()
    frame.attrs = table.attrs
    return frame


def _frame_places(frame: Any, column: ColumnNames) -> Mapping[Any, str | int]:
    """Counts a DataFrame's own columns, though its file may have the index before them."""
    labels = list(frame.columns)
    first = 1 + len(_frame_columns(frame)) - len(labels)
    if not isinstance(column, Mapping):
        return {name: place
                for place, name in enumerate(column, first if len(column) <= len(labels) else 1)}

    def place(chosen: Any) -> Any:
        if chosen in labels:
            return first + labels.index(chosen)
        if not isinstance(chosen, numbers.Integral):
            return chosen
        if _is_numbered(frame) or not 1 <= int(chosen) <= len(labels):
            raise ValueError(f"the table has no column {chosen}; choose from "
                             f"{', '.join(map(str, labels))}")
        return first + int(chosen) - 1

    return {name: place(chosen) for name, chosen in column.items()}


def _is_numbered(frame: Any) -> bool:
    return all(isinstance(label, numbers.Real) for label in frame.columns)


def _columns(table: Table) -> _Columns:
    if is_pandas(table):
        return _frame_columns(_as_frame(table))
    if isinstance(table, Frames):  # Said outright, lest many turns be taken for degrees.
        return [(f"{name} ({table.units[name]})" if table.units[name].startswith("rad") else name,
                 values) for name, values in table.items()]
    if isinstance(table, Mapping):
        return [(str(key_of(name)), values) for name, values in table.items()]
    try:
        array = np.asanyarray(table)
    except ValueError:
        raise ValueError("the table's rows or columns differ in length") from None
    if array.dtype.names:
        return [(name, array[name]) for name in array.dtype.names]
    if array.ndim != 2:
        raise TypeError("a table is a path, a DataFrame, a dict of arrays, or an array with a "
                        f"column for the time and for each quantity; this {type(table).__name__} "
                        f"has the shape {array.shape}")
    # There are more times than quantities, so (t, x) is a pair of columns.
    return [("", values) for values in (array if len(array) < array.shape[1] else array.T)]


def _frame_columns(frame: Any) -> _Columns:
    units = frame.attrs.get("units")

    def heading(label: Any) -> str:
        name = " ".join(map(str, label)) if isinstance(label, tuple) else str(key_of(label))
        unit = units.get(label) if isinstance(units, Mapping) else None
        return f"{name} ({unit})" if unit and not name.endswith((")", "]")) else name

    columns = [(heading(label), values) for label, values in frame.items()]
    index = frame.index
    if index.nlevels > 1:
        raise ValueError("the table's index has several levels; choose one run, or reset_index()")
    if any(_names_time(name) for name, _ in columns):
        return columns
    if index.name is not None:
        return [(heading(index.name), index), *columns]
    if index.dtype.kind in "fmM":
        return [("t", index), *columns]
    if len(columns) == 1:  # Whole numbers with no name may only count the rows.
        raise ValueError("the table has no times; if its index is in seconds, say so with "
                         ".rename_axis('t')")
    # Labels that are numbers would be read as a row of measurements.
    return [("", values) for _, values in columns] if _is_numbered(frame) else columns


def _names_time(heading: str) -> bool:
    return bool(re.match(r"\s*(t|[Tt]ime|TIME)\s*($|[(\[/])", heading))


def _is_clock(values: Any) -> bool:
    return getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M")


def _cells(heading: str, values: Any) -> list[str]:
    if np.ndim(values) != 1:
        raise ValueError(f"the column `{heading}` must have one dimension, not {np.ndim(values)}")
    if _is_clock(values):  # Dates count from the earliest.
        if values.dtype.kind == "M":
            values = values - values[values == values].min()
        values = np.asarray(values) / np.timedelta64(1, "s")
    if np.iscomplexobj(values):
        raise ValueError(f"the column `{heading}` has complex numbers")
    missing = values.mask if isinstance(values, np.ma.MaskedArray) else False
    try:
        if hasattr(values, "isna"):
            values = np.where(values.isna(), np.nan, np.asarray(values, object))
        return list(map(repr, np.where(missing, np.nan, np.asarray(values, float)).tolist()))
    except (TypeError, ValueError):
        return [" ".join(str(value).split()) for value in values]


def _csv(columns: _Columns) -> bytes:
    cells = [_cells(heading, values) for heading, values in columns]
    headings = [" ".join(heading.split()) for heading, _ in columns]
    if len(set(map(len, cells))) > 1:
        lengths = ", ".join(f"`{name}` has {len(each)}" for name, each in zip(headings, cells))
        raise ValueError(f"the table's columns differ in length: {lengths}")
    clocks = [place for place, (_, values) in enumerate(columns) if _is_clock(values)]
    times = [place for place, heading in enumerate(headings) if _names_time(heading)]
    if clocks and (not times or times[0] in clocks):
        headings[(times or clocks)[0]] = "t"  # In seconds, whatever its heading said.

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if any(headings):
        writer.writerow(headings)
    writer.writerows(zip(*cells))
    return text.getvalue().encode()
