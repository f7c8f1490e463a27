"""Assignments and answers as requests, and grades and checks as results."""

import dataclasses
import numbers
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from atwood._documents import FILE_NAME, Document, with_keys
from atwood._errors import warn
from atwood._fits import Estimate, Fit
from atwood._requests import is_text, read_text, written
from atwood._results import Messages, word
from atwood._sympy_writer import is_sympy, key_of
from atwood._tables import ColumnNames, Table, choices, file_of, is_pandas
from atwood._text_views import CheckViews, GradeViews
from atwood.v1 import grading_pb2

# The path of an assignment file, its text, or the same as a dict.
Assignment = str | os.PathLike[str] | Mapping[Any, Any]
# What a fit part's table gave: text such as "g = 9.79 ± 0.02 m/s^2", a Fit, or for each name its
# value and uncertainty.
FittedValues = str | Fit | Mapping[Any, Estimate | tuple[float, float] | str]

# Only the server reads YAML, and it ignores a file that is found here by mistake.
_FIGURE = re.compile(
    r"""(?:figure|file)["' ]*:\s*(?:&\S+ +)?["']?([^"'\n{}]{1,512}?\.(?:png|svg))(?![\w.])""", re.I)
# Both are past the server's limits, so that it is the one to refuse a sheet.
_MOST_FIGURES, _MOST_FIGURE_BYTES = 64, 4 << 20


def assignment_source(assignment: Assignment, draw_secret: str) -> grading_pb2.AssignmentSource:
    """Figures are sought beside the file, or else in the working folder."""
    folder = Path()
    if isinstance(assignment, Mapping):
        name, text = FILE_NAME, Document(assignment).text
    elif isinstance(assignment, str) and is_text(assignment):
        name, text = "", assignment
    else:
        path = Path(assignment).expanduser()
        folder, name, text = path.parent, path.name, read_text(path)
    return grading_pb2.AssignmentSource(text=text, file_name=name, draw_secret=draw_secret,
                                        files=_figures(text, folder.resolve()))


def _figures(text: str, folder: Path) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name in sorted(set(_FIGURE.findall(text))):
        if os.path.isabs(name) or ".." in Path(name).parts or not os.path.isfile(folder / name):
            continue
        if not (folder / name).resolve().is_relative_to(folder):
            raise ValueError(f"the figure `{name}` is a link that leads out of the sheet's folder; "
                             "copy it in")
        with (folder / name).open("rb") as file:
            files[name] = file.read(_MOST_FIGURE_BYTES)
        if len(files) == _MOST_FIGURES or sum(map(len, files.values())) > _MOST_FIGURE_BYTES:
            break
    return files


def answer_of(given: Any, file: Table = None, column: ColumnNames | None = None,
              values: FittedValues = "") -> grading_pb2.Answer:
    """Text is never taken for a path, or a student could have any file read."""
    if (given is None) == (file is None):
        raise TypeError("give either an `answer` or a `file`")
    table = file if given is None else given
    answer = grading_pb2.Answer(columns=choices(table, column, None), fitted_values=_stated(values))
    text = None if given is None else _typed(given)
    if text is None:
        answer.file = file_of(table)[1]
    else:
        answer.text = text
    return answer


def _typed(given: Any) -> str | None:
    """None for a table."""
    if isinstance(given, np.ndarray) and given.ndim == 0:
        given = given.item()
    if isinstance(given, Estimate):
        return f"{given.value!r} ± {given.uncertainty!r} {given.unit}"
    if isinstance(given, numbers.Integral):
        return str(given)
    if isinstance(given, (str, numbers.Number)) or (is_sympy(given) and not np.iterable(given)
                                                    and not given.is_Matrix):
        return written(given)
    if isinstance(given, Mapping):  # As `sympy.solve` gives.
        if not given or not all(map(is_sympy, given.values())):
            return None
        return "\n".join(f"{key_of(name)} = {written(value)}" for name, value in given.items())
    if is_sympy(given):
        given = list(given)
    is_row = isinstance(given, np.ndarray) and given.ndim == 1 and not given.dtype.names
    if is_pandas(given) or not (is_row or isinstance(given, (list, tuple, set))):
        return None
    if any(np.iterable(item) and not isinstance(item, str) for item in given):
        return None
    items = [written(item) for item in given]
    if any("=" in item for item in items):
        return "\n".join(items)
    is_labels = all(isinstance(item, str) for item in given)
    return ", ".join(items) if is_labels else f"[{', '.join(items)}]"


def _stated(values: FittedValues) -> str:
    if isinstance(values, str):
        return values
    entries: Mapping[Any, Any] = values.estimates if isinstance(values, Fit) else values
    return "\n".join(
        f"{key_of(name)} = "
        f"{' ± '.join(map(written, each)) if isinstance(each, (tuple, list)) else _typed(each)}"
        for name, each in entries.items() if getattr(each, "determined", True))


class Grade(GradeViews):
    """The judgement of one answer. It is true if the answer is correct.

    `verdict` is "correct", "partial", "incorrect" or, for what could not be read, "invalid".
    `score` is from 0 to 1, and `reading` says how the answer was understood.
    """

    def __init__(self, message: grading_pb2.Grade, answer: grading_pb2.Answer) -> None:
        self.message = message
        self.verdict = word(grading_pb2.Verdict, message.verdict)
        self.correct = message.verdict == grading_pb2.VERDICT_CORRECT
        self.score, self.points, self.max_points = message.score, message.points, message.max_points
        self.feedback = message.feedback
        self.reading = message.reading
        self.followed_through = message.followed_through
        if self.verdict == "invalid" and re.fullmatch(r".+\.(csv|tsv|txt|dat|xlsx|zip)",
                                                      answer.text[-256:]):
            warn("text is graded as it is; give the name of a file as `file=`, or as a Path")

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return (f"<Grade {self.verdict}, {self.points:g} of {self.max_points:g} points"
                f"{': ' if self.feedback else ''}{self.feedback}>")


@dataclasses.dataclass(frozen=True)
class Finding:
    """A fault of an assignment. It may quote the key."""

    severity: str  # "warning" or "error".
    part: str  # Empty if it concerns the whole assignment.
    place: str  # Such as "week3.yaml:7:12"; may be empty.
    cause: str
    fix: str
    variant: dict[str, str]  # The first values that showed it.
    count: int  # How many sets of values did.

    def __str__(self) -> str:
        return (": ".join(filter(None, (self.place, self.severity, self.part, self.cause)))
                + (f"; {self.fix}" if self.fix else ""))


class Check(CheckViews):
    """What the test of an assignment found. It is true if it `passed`: finished, with no error."""

    def __init__(self, messages: Messages, text: str) -> None:
        header, *_, summary = messages
        self.header: grading_pb2.CheckHeader = header
        self.summary: grading_pb2.CheckSummary = summary
        self.passed: bool = summary.passed
        self.findings = [_finding(each, text) for each in summary.findings]
        self.errors = [each for each in self.findings if each.severity == "error"]
        self.warnings = [each for each in self.findings if each.severity != "error"]
        if summary.budget_spent:
            warn(f"the check is unfinished: {summary.budget_spent}")

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        head = (f"Check {'passed' if self.passed else 'failed'}: {self.header.parts} parts, "
                f"{self.header.variants} variants, {self.header.samples} sample answers")
        return "<" + "\n".join([head, *map(str, self.findings)]) + ">"


def _finding(message: grading_pb2.Finding, text: str) -> Finding:
    fault = message.diagnostic
    place = f"{fault.file_name}:{fault.line}:{fault.column}".lstrip(":") if fault.line else ""
    return Finding(word(grading_pb2.Severity, message.severity), message.part,
                   with_keys(place, text), fault.cause, fault.fix,
                   {each.name: each.value for each in message.variant}, message.count)
