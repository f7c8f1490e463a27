"""Fits: their tables as requests, and their results."""

import dataclasses
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import grpc
import numpy as np

from atwood._analysis_views import FitViews
from atwood._errors import AtwoodError, warn
from atwood._requests import number
from atwood._results import Array, ByName, Messages
from atwood._sympy_writer import is_sympy, key_of
from atwood._tables import ColumnNames, Table, choices, file_of, several
from atwood.v1 import fit_pb2

# Names or symbols, or text as on the command line: "g,theta,theta'".
Names = str | Iterable[Any]
# One time for all tables, or one for each.
Times = float | Sequence[float] | None
Runs = str | int | Sequence[str | int] | None


def names(given: Names) -> list[str]:
    if isinstance(given, str):
        return given.replace(",", " ").split()
    return [key_of(name) for name in ([given] if is_sympy(given) and not np.iterable(given)
                                      else given)]


def data_tables(data: Table, column: ColumnNames | None, unit: Mapping[Any, str] | None,
                ignore: Names, run: Runs, from_: Times, to: Times,
                zero: Times) -> list[fit_pb2.DataTable]:
    sources = several(data)
    files = [file_of(table) for table in sources]
    runs = [""] if run is None else [str(each) for each in np.atleast_1d(np.array(run, object))]
    tables = []
    for place, (name, content) in enumerate(files, 1):
        if not name or sum(name == other for other, _ in files) > 1:
            name = f"{name or 'table'} {place}" if len(files) > 1 else "table"
        columns = choices(sources[place - 1], column, unit)
        tables += [fit_pb2.DataTable(name=name if len(runs) == 1 else f"{name}, {each}", run=each,
                                     file=content, columns=columns, ignored=names(ignore))
                   for each in runs]
    for option, field, given in (("from_", "from_time", from_), ("to", "to_time", to),
                                 ("zero", "zero_time", zero)):
        times: Any = given
        if not np.iterable(times) or isinstance(times, str):
            times = [given] * len(tables)
        if len(times) != len(tables):
            raise ValueError(f"give `{option}` once, or once for each of {len(tables)} tables")
        for table, time in zip(tables, times):
            if time is not None:
                setattr(table, field, number(option, time))
    return tables


@dataclasses.dataclass(frozen=True)
class Estimate:
    """A value and its standard error, in an SI unit. Both are NaN if it is not determined."""

    value: float
    uncertainty: float
    unit: str

    @property
    def determined(self) -> bool:
        return not math.isnan(self.value)

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        if not self.determined:
            return "not determined"
        figures = 17
        if self.value and 0 < self.uncertainty < math.inf:
            figures = 2 + (math.floor(math.log10(abs(self.value)))
                           - math.floor(math.log10(self.uncertainty)))
        return (f"{self.value:#.{min(max(figures, 2), 17)}g} ± {self.uncertainty:#.2g} "
                f"{self.unit}").strip()


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class FittedSeries:
    """One column of one table, in SI units and on the model's clock."""

    table: str
    name: str
    unit: str
    t: Array
    measured: Array
    sigma: Array | None
    residuals: Array  # Measured less fitted.
    rms: float
    strays: list[int]  # The indices of measurements that lie far from the rest.
    curve_t: Array  # The fitted motion, finely enough to draw.
    curve: Array

    @property
    def fitted(self) -> Array:
        return self.measured - self.residuals

    def __repr__(self) -> str:
        return f"<FittedSeries {self.name} of {self.table}: {len(self.t)} rows, rms {self.rms:.3g}>"


class Fit(FitViews):
    """What a fit found. `fit["g"]` is an `Estimate`, and `values` has the bare numbers.

    What the data do not determine is NaN, and is listed in `undetermined`; `combinations` may then
    have an estimate of "g/l". With several tables, an initial value is named as in "x (left.txt)".
    `correlations` and `covariance` are in the order of `values`.
    """

    def __init__(self, messages: Messages) -> None:
        self.header: fit_pb2.FitHeader = next(messages)
        for result in messages:
            pass
        self.result: fit_pb2.FitResult = result
        for notice in self.header.notices:
            warn(notice)
        if result.outcome != fit_pb2.FIT_OUTCOME_FITTED:
            raise AtwoodError(f"no fit was found: {result.reason}", grpc.StatusCode.ABORTED)

        self.estimates = ByName(
            (self._name(unknown), Estimate(found.value, found.uncertainty, unknown.unit)
             if found.HasField("value") else Estimate(math.nan, math.nan, unknown.unit))
            for unknown, found in zip(self.header.unknowns, result.values))
        self.values = ByName((name, each.value) for name, each in self.estimates.items())
        self.uncertainties = ByName(
            (name, each.uncertainty) for name, each in self.estimates.items())
        self.units = {name: each.unit for name, each in self.estimates.items()}
        self.undetermined = [name for name, each in self.estimates.items() if not each.determined]
        self.combinations = {each.formula: Estimate(each.value, each.uncertainty, each.unit)
                             for each in result.combinations}

        errors = np.array(list(self.uncertainties.values()))
        self.correlations: Array = np.array(
            [found.correlations[:] or [math.nan] * len(errors) for found in result.values])
        self.correlations[:, np.isnan(errors)] = math.nan
        self.covariance: Array = self.correlations * np.outer(errors, errors)
        self.chi_squared: float | None = (
            result.chi_squared if result.HasField("chi_squared") else None)
        self.degrees_of_freedom: int = result.degrees_of_freedom
        self.information_criterion: float = result.information_criterion
        self.series = [self._series(each) for each in result.residuals]
        self.warnings: list[str] = [warning.message for warning in result.warnings]
        for warning in self.warnings:
            warn(warning)

    def _name(self, unknown: fit_pb2.FitUnknown) -> str:
        if unknown.HasField("table") and len(self.header.tables) > 1:
            return f"{unknown.name} ({self.header.tables[unknown.table].name})"
        return unknown.name

    def _series(self, residuals: fit_pb2.SeriesResiduals) -> FittedSeries:
        table = self.header.tables[residuals.table]
        series = table.series[residuals.series]
        curve = next((each for each in self.result.curves
                      if (each.table, each.series) == (residuals.table, residuals.series)),
                     fit_pb2.FitCurve())
        return FittedSeries(
            table.name, series.column.name, series.column.unit, np.array(series.times),
            np.array(series.values), np.array(series.sigmas) if series.sigmas else None,
            np.array(residuals.residuals), residuals.rms,
            [stray.index for stray in residuals.strays], np.array(curve.times),
            np.array(curve.values))

    def __getitem__(self, name: Any) -> Estimate:
        return self.estimates[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.estimates)

    def __repr__(self) -> str:
        found = {**self.estimates, **self.combinations}
        return f"<Fit: {', '.join(f'{name} = {each}' for name, each in found.items())}>"
