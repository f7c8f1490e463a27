"""Streams mechanics from an atwood server into NumPy arrays.

    import atwood
    run = atwood.simulate("swinging-atwood", until=10)
    print(run["t"], run["r"])

Each function here makes a `Client` for one call. Numbers are in SI units, and angles in
radians. The generated stubs of the whole API are in `atwood.v1`.
"""

import contextlib
import functools
import inspect
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar, cast

from atwood._animation import Animation
from atwood._client import Client
from atwood._errors import AtwoodError, AtwoodWarning
from atwood._results import Frames, Run, Section, Stream

__all__ = ["Animation", "AtwoodError", "AtwoodWarning", "Client", "Frames", "Run", "Section",
           "Stream", "models", "section", "simulate", "stream"]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _with_own_client(
    method: Callable[Concatenate[Client, _Arguments], _Result]
) -> Callable[_Arguments, _Result]:
    @functools.wraps(method, assigned=("__name__", "__doc__"))
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with contextlib.ExitStack() as cleanup:
            result = method(cleanup.enter_context(Client()), *args, **kwargs)
            if isinstance(result, Stream):  # It keeps its client for as long as it is kept itself.
                cleanup.pop_all()
        return result

    # So that help() does not show `self`.
    signature = inspect.signature(functools.partial(method, cast(Client, None)))
    setattr(call, "__signature__", signature)
    return call


models = _with_own_client(Client.models)
simulate = _with_own_client(Client.simulate)
stream = _with_own_client(Client.stream)
section = _with_own_client(Client.section)
