"""Streams mechanics from an atwood server into NumPy arrays.

    import atwood
    run = atwood.simulate("swinging-atwood", until=10)
    print(run["t"], run["r"])

The functions here share one `Client`: of the server that ATWOOD_SERVER names, or else of a private
one, which starts with the first call and ends with Python. Numbers are in SI units, and angles in
radians. The generated stubs of the whole API are in `atwood.v1`.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar, cast

from atwood._animation import Animation
from atwood._client import Client
from atwood._derivations import Derivation
from atwood._errors import AtwoodError, AtwoodWarning
from atwood._fits import Estimate, Fit, FittedSeries
from atwood._grades import Check, Finding, Grade
from atwood._results import Frames, Run, Section, Stream
from atwood._shared import SharedClient
from atwood._stability import Lyapunov, Mode, Modes
from atwood._sweeps import Sweep

__all__ = ["Animation", "AtwoodError", "AtwoodWarning", "Check", "Client", "Derivation", "Estimate",
           "Finding", "Fit", "FittedSeries", "Frames", "Grade", "Lyapunov", "Mode", "Modes", "Run",
           "Section", "Stream", "Sweep", "check", "derive", "fit", "grade", "lyapunov", "models",
           "modes", "section", "simulate", "stream", "sweep"]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_shared_client = SharedClient()


def _with_shared_client(
    method: Callable[Concatenate[Client, _Arguments], _Result]
) -> Callable[_Arguments, _Result]:
    @functools.wraps(method, assigned=("__name__", "__doc__"))
    def call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return _shared_client.call(lambda client: method(client, *args, **kwargs))

    # So that help() does not show `self`.
    signature = inspect.signature(functools.partial(method, cast(Client, None)))
    setattr(call, "__signature__", signature)
    return call


models = _with_shared_client(Client.models)
simulate = _with_shared_client(Client.simulate)
stream = _with_shared_client(Client.stream)
section = _with_shared_client(Client.section)
sweep = _with_shared_client(Client.sweep)
modes = _with_shared_client(Client.modes)
lyapunov = _with_shared_client(Client.lyapunov)
derive = _with_shared_client(Client.derive)
fit = _with_shared_client(Client.fit)
grade = _with_shared_client(Client.grade)
check = _with_shared_client(Client.check)
