"""The calls."""

import os
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import grpc

from atwood._animation import Rerun
from atwood._connection import Connection, Metadata
from atwood._private_server import PrivateServer
from atwood._requests import Model, Value, count, integrator, number, start_fields, written
from atwood._results import Run, Section, Stream
from atwood.v1 import analysis_pb2_grpc, section_pb2, simulation_pb2, simulation_pb2_grpc

_DIRECTIONS: dict[str | None, dict[str, Any]] = {
    None: {},
    "rising": {"direction": "DIRECTION_RISING"},
    "falling": {"direction": "DIRECTION_FALLING"},
    "both": {"both_directions": True},
}


def _close(connection: Connection, server: PrivateServer | None) -> None:
    if os.getpid() != connection.process:  # A forked child leaves its parent's server alone.
        return
    connection.close()
    if server:
        server.close()


class Client:
    """A connection to a server, which threads may share. It closes when it is dropped.

    `server` (HOST:PORT), `token` and `ca_file` default to the variables ATWOOD_SERVER, ATWOOD_TOKEN
    and ATWOOD_CA_FILE. With no server, it starts a private one for itself. TLS is used
    with a `ca_file` or a server on another machine, unless `tls` says otherwise. After a break, or
    a quota's refusal, a call keeps trying for `resume_for` seconds.

    `token` may be a function that returns one. It is called again when the server refuses the
    token, as it does once that expires, and a stream then goes on from where it was.

    `channel` and `metadata` are for the stubs of `atwood.v1`.
    """

    def __init__(self, server: str | None = None, *, token: str | Callable[[], str] | None = None,
                 ca_file: str | os.PathLike[str] | None = None, tls: bool | None = None,
                 resume_for: float = 60) -> None:
        address = (os.environ.get("ATWOOD_SERVER", "") if server is None else server).strip()
        token = os.environ.get("ATWOOD_TOKEN", "") if token is None else token
        ca_file = os.environ.get("ATWOOD_CA_FILE", "") if ca_file is None else ca_file
        private = None if address else PrivateServer()
        if private:
            self._connection = Connection(private.address, "", None, tls=False, resume_for=0)
        else:
            self._connection = Connection(
                address, token, Path(ca_file).expanduser().read_bytes() if ca_file else None, tls,
                resume_for)
        self._finalizer = weakref.finalize(self, _close, self._connection, private)
        self.channel: grpc.Channel = self._connection.channel
        self._simulation = simulation_pb2_grpc.SimulationServiceStub(self.channel)
        self._analysis = analysis_pb2_grpc.AnalysisServiceStub(self.channel)

    @property
    def metadata(self) -> Metadata:
        return self._connection.metadata

    def models(self) -> dict[str, simulation_pb2.CatalogEntry]:
        """The catalogue by name, with the title, description, coordinates and presets of each."""
        request = simulation_pb2.ListModelsRequest()
        reply = self._connection.unary(self._simulation.ListModels, request)
        return {entry.name: entry for entry in reply.models}

    def simulate(self, model: Model, *, until: float | None = None, every: float | None = None,
                 preset: str = "", values: Mapping[str, Value] | None = None, method: str = "auto",
                 step: float | None = None, tolerance: float | None = None,
                 trust: float | None = None) -> Run:
        """Runs a model to the time `until`, with a frame `every` so many seconds.

        `model` is a name from the catalogue, the path of a model file, or its text. `values`
        changes parameters and the start, after any `preset`: {"M": 4.5, "theta": "30 deg"}.
        `method`, `step` and `tolerance` choose the integrator. `trust` asks until when the error
        stays within that tolerance.

        Raises AtwoodError for a refusal. A run that fails on the way gives a warning, and the
        frames so far.
        """
        return Run(self.stream(model, until=until, every=every, preset=preset, values=values,
                               method=method, step=step, tolerance=tolerance, trust=trust))

    def stream(self, model: Model, *, until: float | None = None, every: float | None = None,
               preset: str = "", values: Mapping[str, Value] | None = None, method: str = "auto",
               step: float | None = None, tolerance: float | None = None,
               trust: float | None = None, speed: float | None = None) -> Stream:
        """As `simulate`, but a batch of frames at a time. A `speed` of 1 paces it in real time."""
        request = simulation_pb2.SimulateRequest(
            **start_fields(model, preset, values), integrator=integrator(method, step, tolerance),
            end_time=number("until", until), frame_interval=number("every", every),
            trust_tolerance=number("trust", trust), speed=number("speed", speed))
        return Stream(self._connection.stream(self._simulation.Simulate, request), self,
                      Rerun(request, self))

    def section(self, model: Model, surface: str = "", *, starts: int | None = None,
                crossings: int | None = None, until: float | None = None,
                energy: Value | None = None, adjust: str = "",
                direction: Literal["rising", "falling", "both"] | None = None, preset: str = "",
                values: Mapping[str, Value] | None = None) -> Section:
        """A Poincaré section: the states at which `starts` of one `energy` cross `surface`.

        `surface` is an event of the model, or an equation such as "theta = 0". Each start is
        followed for at most so many `crossings`, and to the time `until`. `adjust` names the rate
        that is changed to give it the energy.
        """
        if direction not in _DIRECTIONS:
            raise ValueError(f"unknown direction {direction!r}; choose rising, falling or both")
        request = section_pb2.TraceSectionRequest(
            **start_fields(model, preset, values), **_DIRECTIONS[direction], surface=surface,
            starts=count("starts", starts), max_crossings=count("crossings", crossings),
            end_time=number("until", until), adjust=adjust,
            energy="" if energy is None else written(energy))
        return Section(self._connection.stream(self._analysis.TraceSection, request))

    def close(self) -> None:
        """Ends its calls, and its private server if it has one."""
        self._finalizer()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
