"""The calls."""

import contextlib
import os
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

import grpc
import numpy as np

from atwood._animation import Rerun
from atwood._connection import Connection, Metadata
from atwood._derivations import Derivation
from atwood._documents import Document, with_stand_ins
from atwood._fits import Fit, Names, Runs, Times, data_tables, names
from atwood._grades import Assignment, Check, FittedValues, Grade, answer_of, assignment_source
from atwood._private_server import PrivateServer
from atwood._progress import with_progress
from atwood._requests import (Model, Value, Values, count, integrator, number, settings,
                              start_fields, written)
from atwood._results import Run, Section, Stream
from atwood._stability import Lyapunov, Modes
from atwood._sweeps import Axes, Grid, Sweep
from atwood._sympy_writer import key_of
from atwood._tables import ColumnNames, Table
from atwood._text_views import Catalogue
from atwood.v1 import (analysis_pb2, analysis_pb2_grpc, fit_pb2, grading_pb2, grading_pb2_grpc,
                       modes_pb2, section_pb2, simulation_pb2, simulation_pb2_grpc, sweep_pb2)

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
        self._grading = grading_pb2_grpc.GradingServiceStub(self.channel)

    @property
    def metadata(self) -> Metadata:
        return self._connection.metadata

    def models(self) -> dict[str, simulation_pb2.CatalogEntry]:
        """The catalogue by name, with the title, description, coordinates and presets of each."""
        request = simulation_pb2.ListModelsRequest()
        reply = self._connection.unary(self._simulation.ListModels, request)
        return Catalogue((entry.name, entry) for entry in reply.models)

    def simulate(self, model: Model, *, until: float | None = None, every: float | None = None,
                 preset: str = "", values: Values | None = None, method: str = "auto",
                 step: float | None = None, tolerance: float | None = None,
                 trust: float | None = None) -> Run:
        """Runs a model to the time `until`, with a frame `every` so many seconds.

        `model` is a name from the catalogue, a model file's path or text, or a dict. `values`
        changes parameters and the start, after any `preset`: {"M": 4.5, "theta": "30 deg"}.
        `method`, `step` and `tolerance` choose the integrator. `trust` asks until when the error
        stays within that tolerance.

        Raises AtwoodError for a refusal. A run that fails on the way gives a warning, and the
        frames so far.
        """
        return Run(self.stream(model, until=until, every=every, preset=preset, values=values,
                               method=method, step=step, tolerance=tolerance, trust=trust))

    def stream(self, model: Model, *, until: float | None = None, every: float | None = None,
               preset: str = "", values: Values | None = None, method: str = "auto",
               step: float | None = None, tolerance: float | None = None,
               trust: float | None = None, speed: float | None = None) -> Stream:
        """As `simulate`, but a batch of frames at a time. A `speed` of 1 paces it in real time."""
        request = simulation_pb2.SimulateRequest(
            **start_fields(model, preset, values), integrator=integrator(method, step, tolerance),
            end_time=number("until", until), frame_interval=number("every", every),
            trust_tolerance=number("trust", trust), speed=number("speed", speed))
        return Stream(self._connection.stream(self._simulation.Simulate, request), self,
                      Rerun(request, self))

    def section(self, model: Model, surface: Any = "", *, starts: int | None = None,
                crossings: int | None = None, until: float | None = None,
                energy: Value | None = None, adjust: Any = "",
                direction: Literal["rising", "falling", "both"] | None = None, preset: str = "",
                values: Values | None = None, stroboscopic: bool = False,
                period: Value | None = None,
                angles: Literal["wrapped", "unwrapped"] | None = None) -> Section:
        """A Poincaré section: the states at which `starts` of one `energy` cross `surface`.

        `surface` is an event of the model, or an equation such as "theta = 0". Each start is
        followed for at most so many `crossings`, and to the time `until`. `adjust` names the rate
        that is changed to give it the energy.

        With no `surface`, it is the model's only event, or else a textbook section. A
        `stroboscopic` one takes the state once in each period of the drive, or in each `period`.
        `angles` are wrapped by default unless the surface is yours or the model's.
        """
        if direction not in _DIRECTIONS:
            raise ValueError(f"unknown direction {direction!r}; choose rising, falling or both")
        if angles not in ("wrapped", "unwrapped", None):
            raise ValueError(f"unknown angles {angles!r}; choose wrapped or unwrapped")
        request = section_pb2.TraceSectionRequest(
            stroboscopic=stroboscopic, period="" if period is None else written(period),
            **start_fields(model, preset, values), **_DIRECTIONS[direction],
            surface=key_of(surface), starts=count("starts", starts),
            max_crossings=count("crossings", crossings), end_time=number("until", until),
            adjust=key_of(adjust), energy="" if energy is None else written(energy))
        if angles:
            request.wrap_angles = angles == "wrapped"
        return Section(self._connection.stream(self._analysis.TraceSection, request))

    def sweep(self, model: Model, vary: Axes, *, until: float | None = None, lyapunov: bool = False,
              preset: str = "", values: Values | None = None, method: str = "auto",
              step: float | None = None, tolerance: float | None = None,
              round_off_check: bool = True) -> Sweep:
        """Runs a model at each point of a grid, and gives how each run ended.

        `vary` has the values of one or two parameters, coordinates or rates, as in
        {"M": np.linspace(1, 5, 41), "theta": ["10 deg", "20 deg"]}, or a range as on the command
        line: "1:20:64:log". `lyapunov` adds each point's largest exponent. The `round_off_check`
        finds the ends that round-off has decided, which can take a second run.
        """
        grid = Grid(vary)
        fields = dict(start_fields(model, preset, values), end_time=number("until", until),
                      integrator=integrator(method, step, tolerance), lyapunov=bool(lyapunov),
                      skip_round_off_check=not round_off_check)
        messages = grid.stream(lambda axes: self._connection.stream(
            self._analysis.Sweep, sweep_pb2.SweepRequest(**fields, axes=axes)))
        with contextlib.closing(with_progress(messages)) as shown:
            return Sweep(shown, grid.shape, lyapunov)

    def modes(self, model: Model, *, preset: str = "", values: Values | None = None) -> Modes:
        """The equilibrium nearest to the model's start, stable or not, and its normal modes."""
        request = modes_pb2.FindModesRequest(**start_fields(model, preset, values))
        return Modes(self._connection.unary(self._analysis.FindModes, request))

    def lyapunov(self, model: Model, *, until: float | None = None, every: float | None = None,
                 preset: str = "", values: Values | None = None, method: str = "auto",
                 step: float | None = None, tolerance: float | None = None) -> Lyapunov:
        """The largest Lyapunov exponent of a run, with an estimate `every` so many seconds."""
        request = analysis_pb2.EstimateLyapunovRequest(
            **start_fields(model, preset, values), integrator=integrator(method, step, tolerance),
            end_time=number("until", until), report_interval=number("every", every))
        return Lyapunov(
            with_progress(self._connection.stream(self._analysis.EstimateLyapunov, request)))

    def derive(self, model: Model, *, preset: str = "", values: Values | None = None) -> Derivation:
        """The Lagrangian, the equations of motion and what is conserved, as SymPy expressions.

        A dict may leave out `parameters`, and `initial` unless it has constraints.
        """
        document, stand_ins = None, list[str]()
        if isinstance(model, Mapping):
            model, stand_ins = with_stand_ins(model)
            document = Document(model)
        request = simulation_pb2.DescribeModelRequest(
            **start_fields(document or model, preset, values))
        return Derivation(self._connection.unary(self._simulation.DescribeModel, request),
                          document.symbols if document else {}, stand_ins)

    def fit(self, model: Model, data: Table, free: Names, *, column: ColumnNames | None = None,
            unit: Mapping[Any, str] | None = None, sigma: Values | None = None, ignore: Names = (),
            run: Runs = None, from_: Times = None, to: Times = None, zero: Times = None,
            preset: str = "", values: Values | None = None) -> Fit:
        """Finds the values of the `free` names with which the motion comes nearest to `data`.

        `data` is a path, an array, a dict of arrays, a Run or a DataFrame, or a list of them. Its
        columns are matched to the model's by name, or as `column` says: {"x": "Position"}, or
        ["t", "x"] for an array. `unit` and `sigma` give a column's unit and uncertainty:
        {"x": "cm"} and {"x": "0.5 mm"}. Rows `from_` one time `to` another are fitted, and the
        model starts at the time `zero`. `run` chooses among a file's runs.

        The search starts from the model's `values`, and raises AtwoodError if it fails.
        """
        if isinstance(free, Mapping):
            raise TypeError("`free` takes a list of names; give their first guesses as `values`")
        if sigma is not None and not isinstance(sigma, Mapping):
            raise TypeError("`sigma` takes a dict, such as {'x': '0.5 mm'}")
        if any(np.ndim(np.array(each)) for each in (sigma or {}).values()):
            raise TypeError("`sigma` takes one number for a column; give each row its own in a "
                            "column of the table, such as `sigma_x`")
        request = fit_pb2.FitRequest(
            **start_fields(model, preset, values), free=names(free), sigmas=settings(sigma),
            tables=data_tables(data, column, unit, ignore, run, from_, to, zero), with_motion=True)
        return Fit(with_progress(self._connection.stream(self._analysis.Fit, request)))

    def grade(self, assignment: Assignment, part: str, answer: Any = None, *, student: str = "",
              file: Table = None, column: ColumnNames | None = None, values: FittedValues = "",
              lagrangian: Any = None, draw_secret: str = "") -> Grade:
        """Grades an answer to one part of an assignment, which is a path, text or a dict.

        `answer` is text, a number, a SymPy expression or a list of them, or a table; `file` is the
        path of a file that holds it. `student` says whose values to use, and `lagrangian` is theirs
        to follow through from. For a fit, `values` are those that were found from the table.
        """
        request = grading_pb2.GradeAnswerRequest(
            assignment=assignment_source(assignment, draw_secret), part=part, student=str(student),
            answer=answer_of(answer, file, column, values),
            lagrangian=None if lagrangian is None else answer_of(lagrangian))
        reply = self._connection.unary(self._grading.GradeAnswer, request)
        return Grade(reply.grade, request.answer)

    def check(self, assignment: Assignment, *, variants: int | None = None) -> Check:
        """Looks for faults in so many `variants` of an assignment, and grades its sample answers.

        Raises AtwoodError only if the assignment cannot be read at all.
        """
        request = grading_pb2.CheckAssignmentRequest(
            assignment=assignment_source(assignment, ""), variants=count("variants", variants))
        return Check(with_progress(self._connection.stream(self._grading.CheckAssignment, request)),
                     request.assignment.text)

    def close(self) -> None:
        """Ends its calls, and its private server if it has one."""
        self._finalizer()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
