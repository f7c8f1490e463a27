"""Models and assignments that are given as dicts, as the text of files."""

import json
import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from atwood._sympy_writer import Writer, as_one_inequality, is_sympy, key_of

# What the server's messages call such a text.
FILE_NAME = "<dict>"

_Place = tuple[str | int, ...]
_SINGLE_FORMULAS = ("lagrangian", "kinetic", "potential", "hamiltonian", "dissipation")


class Document:
    """`text` is JSON with an entry on each line. `symbols` has its SymPy objects by name."""

    def __init__(self, content: Mapping[Any, Any]) -> None:
        parameters = content.get("parameters")
        self._writer = Writer(
            {key_of(name) for name in parameters} if isinstance(parameters, Mapping) else ())
        self.text = json.dumps(self._plain(content, ()), indent=1, ensure_ascii=False)
        self.symbols = self._writer.symbols

    def _plain(self, value: Any, place: _Place) -> Any:
        if isinstance(value, (np.ndarray, np.generic)):
            value = value.tolist()
        if isinstance(value, bool) and _is_relation(place):
            raise ValueError(f"{_written(place)}: this is just {value}, since Python's == compares "
                             "at once; write Eq(left, right)")
        if value is None or isinstance(value, (str, bool, int)):
            return value
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if hasattr(value, "items"):  # A row of a DataFrame too.
            return self._entries(value, place)
        if getattr(value, "is_Matrix", False) and 1 in value.shape:
            is_single = len(value) == 1 and place[-1] in _SINGLE_FORMULAS
            return self._plain(value[0] if is_single else list(value), place)
        if is_sympy(value) and not isinstance(value, Iterable):
            text = self._formula(value, place)
            # SymPy's own mechanics takes a bare expression as one that is zero.
            return text + " = 0" if _is_relation(place) and hasattr(value, "as_coeff_Mul") else text
        if isinstance(value, numbers.Real):
            if not math.isfinite(value):
                raise ValueError(f"{_written(place)}: {value} is not a finite number")
            return float(value)
        if hasattr(value, "to_matrix"):
            raise TypeError(f"{_written(place)}: give a vector's components, with .to_matrix(N)")
        if isinstance(value, Iterable) and not isinstance(value, (Set, bytes)):
            if place[-1] == "constraints":
                return self._entries(
                    {f"lambda_{count}": each for count, each in enumerate(value, 1)}, place)
            return [self._plain(each, (*place, index)) for index, each in enumerate(value)]
        raise TypeError(f"{_written(place)}: expected text, a number, a SymPy expression, a list "
                        f"or a dict, not {value!r}")

    def _entries(self, entries: Mapping[Any, Any], place: _Place) -> dict[str, Any]:
        plain: dict[str, Any] = {}
        for key, value in entries.items():
            name = self._formula(key, place) if is_sympy(key) else str(key)
            if name in plain:
                raise ValueError(f"{_written((*place, name))} is given twice")
            plain[name] = self._plain(value, (*place, name))
        return plain

    def _formula(self, formula: Any, place: _Place) -> str:
        try:
            if place[-2:-1] == ("stop",):
                formula = as_one_inequality(formula)
            return self._writer.write(formula, drives_motion="outputs" not in place[-2:-1])
        except ValueError as error:
            raise ValueError(f"{_written(place)}: {error}") from None


def _is_relation(place: _Place) -> bool:
    return (place[-2:-1] in (("constraints",), ("events",))
            or place[-3::2] in (("constraints", "holds"), ("events", "when")))


def with_stand_ins(model: Mapping[Any, Any]) -> tuple[Mapping[Any, Any], list[str]]:
    """Adds the values that a model may omit when it is only derived, and names those parameters.

    A derivation holds for all values, but the server checks the model at its start. These have no
    simple ratios, so that nothing is singular there by accident.
    """
    coordinates = model.get("coordinates", ())
    if "indices" in model or "bodies" in model or not np.iterable(coordinates):
        return model, []
    moving = [key_of(each) for each in coordinates]
    filled = {"initial": {name: 0.2 + 0.3 * math.sin(place) ** 2
                          for place, name in enumerate(moving, 1)}, **model}
    parameters = model.get("parameters")
    if hasattr(parameters, "items"):
        return filled, []
    if parameters is None:
        taken = {"t", "pi", "energy", *(f"p_{name}" for name in moving),
                 *(key_of(key) for part in model.values() if isinstance(part, Mapping)
                   for key in part),
                 *(name + end for name in moving
                   for end in ("", "dot", "ddot", "_dot", "_ddot", "'", "''"))}
        parameters = [name for name, symbol in Document(model).symbols.items()
                      if symbol.is_Symbol and name not in taken]
    names = [key_of(each) for each in parameters]
    filled["parameters"] = {name: 1.2 + math.sin(place) ** 2 for place, name in enumerate(names, 1)}
    return filled, names


def _written(place: Iterable[str | int]) -> str:
    return FILE_NAME + "".join(f"[{key!r}]" for key in place)


def with_keys(message: str, text: str) -> str:
    """Replaces each line and column of a Document's `text` in `message` by the keys to there."""
    def keys(found: re.Match[str]) -> str:
        place: list[str | int] = []
        for line in text.split("\n")[1:int(found[1])]:
            entry = line.lstrip(" ")
            depth = len(line) - len(entry)
            if entry[0] in "]}":
                continue
            key = re.match(r'("(?:[^"\\]|\\.)*"): ', entry)
            before = place[depth - 1] if len(place) >= depth else -1
            place[depth - 1:] = [json.loads(key[1]) if key else int(before) + 1]
        return _written(place)

    return re.sub(FILE_NAME + r":(\d+):\d+", keys, message)
