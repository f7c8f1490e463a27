"""A run in motion, as a page that holds the lab's painter and the numbers of the drawing.

Runs do not carry their drawings, which would slow every one, and their frames may be too far apart
to watch. So the server is asked for the same motion again, with frames that suit the eye.
"""

import base64
import contextlib
import html
import json
import math
import os
import time
import weakref
from collections.abc import Generator
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from atwood._errors import AtwoodError
from atwood._progress import with_progress
from atwood.v1 import drawing_pb2, run_pb2, simulation_pb2

if TYPE_CHECKING:
    from atwood._client import Client
    from atwood._results import Run

_FEWEST_FRAMES, _USUAL_FRAMES, _MOST_FRAMES = 60, 300, 1200
_MOST_NUMBERS = 40_000  # About 200 kB of the page.
_FRAMES_PER_RADIAN = 5  # The painter interpolates between frames.
_MOST_FRAMES_PER_STEP = 16  # A step of the integrator resolves the motion already.


class Rerun:
    """A run's request, and the client that made it, which a run does not keep from closing."""

    def __init__(self, request: simulation_pb2.SimulateRequest, client: "Client | None") -> None:
        self.request = request
        self._client = weakref.ref(client) if client else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Rerun, (self.request, None)

    def stream(self, request: simulation_pb2.SimulateRequest,
               resumes: bool) -> Generator[Any, None, None]:
        """From the run's own client while that is open, and otherwise from the module's."""
        from atwood import _shared_client
        client = self._client() if self._client else None
        if client is None or client._connection.is_closed:
            client = _shared_client.call(lambda shared: shared)
        yield from client._connection.stream(client._simulation.Simulate, request, resumes)


class Animation:
    """A run's drawing in motion from t = 0 to `end`. It plays in a notebook, with no network."""

    def __init__(self, page: str, end: float) -> None:
        self._page = page
        self.end = end

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as an HTML file that needs no other."""
        Path(path).expanduser().write_text(self._page, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Animation to t = {self.end:g} s>"

    def _repr_html_(self) -> str:
        # The sandbox keeps the player and the notebook apart.
        return (f'<iframe title="The run in motion" sandbox="allow-scripts" '
                f'style="width:520px;max-width:100%;height:360px;border:1px solid #8884" '
                f'srcdoc="{html.escape(self._page)}"></iframe>')


def _longest_interval(run: "Run") -> float:
    """The time between frames that still shows the quickest coordinate smoothly.

    Each coordinate's spread, over its typical rate, is about 1/ω however seldom it was sampled.
    """
    intervals = [math.inf]
    every = 1 + len(run["t"]) // 10_000
    for name in run:
        if name + "'" not in run or not len(run[name]):
            continue
        values, rates = run[name][::every], run[name + "'"][::every]
        spread, rate = float(np.std(values)), float(np.sqrt(np.mean(rates ** 2)))
        if rate > 0 and spread > 1e-9 * np.max(np.abs(values)):
            scale = min(spread, 1) if run.units[name] == "rad" else spread
            intervals.append(scale / rate / _FRAMES_PER_RADIAN)
    step = run.summary.end_time / max(1, run.summary.steps)
    return max(min(intervals), step / _MOST_FRAMES_PER_STEP)


def _as_in_typescript(value: Any) -> Any:
    """A message in the form that the lab's generated code gives it."""
    if isinstance(value, drawing_pb2.Scalar):
        case = value.WhichOneof("value")
        return {"value": {"case": case, "value": getattr(value, case)}} if case else None
    if hasattr(value, "ListFields"):
        given = {field.name for field, _ in value.ListFields()}
        return {field.json_name: _as_in_typescript(getattr(value, field.name))
                for field in value.DESCRIPTOR.fields
                if field.name in given or not hasattr(getattr(value, field.name), "ListFields")}
    return value if isinstance(value, (str, int, float)) else [*map(_as_in_typescript, value)]


def _series_in(value: Any) -> set[int]:
    """Which series a part of a drawing refers to."""
    if isinstance(value, dict):
        is_series = value.get("case") == "series"
        return {value["value"]} if is_series else _series_in([*value.values()])
    return set().union(*map(_series_in, value)) if isinstance(value, list) else set()


def _record(messages: Generator[Any, None, None], frames: int,
            deadline: float) -> tuple[list[float], list[list[float]]]:
    """The times and the drawing's series of the first `frames`, or of those that came in time."""
    times: list[float] = []
    series: list[list[float]] = []
    for batch in messages:
        if isinstance(batch, run_pb2.Batch) and batch.columns and batch.columns[0].values:
            wanted = frames - len(times)
            times += batch.columns[0].values[:wanted]
            series = series or [[] for _ in batch.drawing_series]
            for whole, part in zip(series, batch.drawing_series):
                whole += part.values[:wanted]
        if len(times) >= frames or time.monotonic() > deadline:
            break
    return times, series


def _page(film: dict[str, Any]) -> str:
    # With no "<" in it, no label can end the script.
    literal = json.dumps(film, separators=(",", ":")).replace("<", "\\u003c")
    player = resources.files("atwood").joinpath("_player.html").read_text(encoding="utf-8")
    return player.replace("FILM", literal, 1)


def _encoded(values: list[float]) -> str:
    with np.errstate(over="ignore"):
        return base64.b64encode(np.array(values, "<f4").tobytes()).decode()


def _natural_speed(end: float, interval: float) -> float:
    """Real time, unless that would be a blur or a bore."""
    if end == 0 or (0.5 <= end <= 60 and interval >= 1 / 300):
        return 1
    return min(end / 5, 100 * interval)


def animate(run: "Run", rerun: Rerun | None, *, until: float | None = None,
            speed: float | None = None, forces: bool = False,
            patience: float = math.inf) -> Animation | None:
    """None if the model has nothing to draw. After `patience` seconds, it ends where it is."""
    for name, value in ("until", until), ("speed", speed):
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"`{name}` must be a number above 0, not {value!r}")
    if rerun is None:
        raise AtwoodError("only a run from `simulate` can be animated")
    deadline = time.monotonic() + patience
    longest = _longest_interval(run)
    again = simulation_pb2.SimulateRequest()
    again.CopyFrom(rerun.request)
    again.ClearField("checkpoint")
    again.ClearField("trust_tolerance")
    again.draw = True

    # How many frames fit depends on the drawing, which only the header tells.
    allowed = _MOST_FRAMES
    while True:
        span = min(run.summary.end_time, until or math.inf)
        if until is None and span > 2 * allowed * longest:  # Too coarse, if it were all shown.
            span = allowed * longest
        frames = min(allowed, max(_USUAL_FRAMES, math.ceil(span / longest) if span else 0))
        if span > 0:
            again.frame_interval = span / frames
        messages = with_progress(rerun.stream(again, resumes=patience == math.inf))
        with contextlib.closing(messages):
            header = next(messages)
            if not header.drawing.shapes:
                return None
            shapes = _as_in_typescript(header.drawing.shapes)
            used = _series_in(shapes)
            allowed = max(_FEWEST_FRAMES, _MOST_NUMBERS // max(1, len(used)))
            if frames <= allowed:
                times, series = _record(messages, frames + 1, deadline)
                break
    if not times:
        return None
    return Animation(_page({
        "header": {"columns": [], "frameInterval": header.frame_interval,
                   "drawing": {"shapes": shapes}},
        "end": times[-1], "frames": len(times),
        "series": [_encoded(each) if i in used else "" for i, each in enumerate(series)],
        "speed": float(speed or _natural_speed(times[-1], longest)), "forces": bool(forces),
    }), times[-1])
