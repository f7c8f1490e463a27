"""Python's values, as the fields of requests."""

import codecs
import os
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, SupportsFloat

from atwood._documents import FILE_NAME, Document
from atwood._sympy_units import size_and_unit
from atwood._sympy_writer import Writer, is_sympy, key_of
from atwood.v1 import model_pb2, run_pb2

# A name from the catalogue, the path of a model file, the text of one, or the same as a dict.
Model = str | os.PathLike[str] | Mapping[Any, Any]
# A number in SI units, a SymPy expression, or text as in a model file: "30 deg".
Value = SupportsFloat | str
# By name, or by SymPy symbol.
Values = Mapping[Any, Value]

_TIMES = ("until", "every", "step", "from_", "to", "zero")
_METHODS: dict[str, dict[str, Any]] = {
    **{name: {"method": "METHOD_" + name.upper().replace("-", "_")}
       for name in ("auto", "glrk4", "euler", "symplectic-euler", "verlet", "rk4")},
    **{f"gauss{stages}": {"method": "METHOD_GAUSS", "stages": stages} for stages in range(1, 9)},
}


def written(value: Value) -> str:
    if is_sympy(value):
        return Writer().write(value)
    try:
        return value if isinstance(value, str) else repr(float(value))
    except TypeError:
        raise TypeError("a value is one number, a SymPy expression or text such as '30 deg', not "
                        f"{reprlib.repr(value)}") from None


def number(name: str, value: float | None) -> float | None:
    if isinstance(value, str):
        raise TypeError(f"`{name}` takes a number in SI units, not the text {value!r}")
    measure = size_and_unit(value)
    if measure and measure[1] == "second" and name in _TIMES:
        return measure[0]
    try:
        return None if value is None else float(value)
    except TypeError:
        raise TypeError(f"`{name}` takes a number in SI units, not {reprlib.repr(value)}") from None


def count(name: str, value: float | None) -> int | None:
    if isinstance(value, str) or (value is not None and value != int(value)):
        raise TypeError(f"`{name}` takes a whole number, not {value!r}")
    return None if value is None else int(value)


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with a byte-order mark."""
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}:{line}: this is not UTF-8 text; save the file as UTF-8") from None


def is_text(source: str) -> bool:
    """As against a name or a path."""
    return "\n" in source or source.lstrip().startswith("{")


def _source(model: Model | Document) -> model_pb2.ModelSource:
    if isinstance(model, Mapping):
        model = Document(model)
    if isinstance(model, Document):
        return model_pb2.ModelSource(text=model.text, file_name=FILE_NAME)
    if not isinstance(model, (str, os.PathLike)):
        raise TypeError("a model is a name from the catalogue, a path, a file's text or a dict, "
                        f"such as {{'coordinates': [x], 'lagrangian': L, ...}}, not {model!r}")
    if isinstance(model, str) and is_text(model):
        return model_pb2.ModelSource(text=model)
    if isinstance(model, str) and not any(mark in model for mark in (".", "/", os.sep)):
        return model_pb2.ModelSource(catalog_name=model)
    path = Path(model).expanduser()
    return model_pb2.ModelSource(text=read_text(path), file_name=path.name)


def settings(values: Values | None) -> list[model_pb2.Setting]:
    if values is not None and not hasattr(values, "items"):
        raise TypeError("`values` takes a dict, such as {'theta': '30 deg'} or a fit's `.values`, "
                        f"not {reprlib.repr(values)}")
    return [model_pb2.Setting(name=key_of(name), value=written(value))
            for name, value in ({} if values is None else values).items()]


def start_fields(model: Model | Document, preset: str, values: Values | None) -> dict[str, Any]:
    """The fields with which every request says what to run."""
    return {"model": _source(model), "preset": preset, "settings": settings(values)}


def integrator(method: str, step: float | None, tolerance: float | None) -> run_pb2.Integrator:
    fields = _METHODS.get(method.lower().replace("_", "-"))
    if fields is None:
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(_METHODS)}")
    return run_pb2.Integrator(**fields, step=number("step", step),
                              tolerance=number("tolerance", tolerance))
