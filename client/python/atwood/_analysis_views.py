"""How sweeps, modes, Lyapunov exponents and fits show themselves."""

import collections
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from atwood import _html
from atwood._html import number, with_error
from atwood._optional import data_frame, name_axes, one_panel, panels, plain
from atwood._sympy_writer import key_among

if TYPE_CHECKING:
    from atwood._fits import Fit, FittedSeries
    from atwood._stability import Lyapunov, Modes
    from atwood._sweeps import Sweep

_MOST_TICKS = 12
_MOST_MODES = 6  # In one plot, unless more are asked for.
_MOST_COMPONENTS = 6  # Of a mode's shape, in a table.


def _is_geometric(rising: Any) -> bool:
    if len(rising) < 4 or not 0 < 10 * rising[0] <= rising[-1]:
        return False
    return bool(np.allclose(rising[1:] / rising[:-1], rising[1] / rising[0]))


class SweepViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each point. Its `attrs["units"]` has the columns' units."""
        sweep = cast("Sweep", self)
        return data_frame({name: values.ravel() for name, values in sweep.items()}, sweep.units)

    def _main_column(self) -> str:
        sweep = cast("Sweep", self)
        if "lyapunov_exponent" in sweep:
            return "lyapunov_exponent"
        if (sweep.outcome == "stopped").any():
            return "end_time"
        return next(name for name in sweep if name.startswith("final_") and name not in sweep.axes)

    def _round_off_in(self, name: str) -> Any:
        """Marks the points at which round-off has decided this column."""
        sweep = cast("Sweep", self)
        if name in ("end_time", "outcome", "stop"):
            return sweep.round_off["t"]
        marks = sweep.round_off.get(name.removeprefix("final_"))
        is_final = marks is not None and name.startswith("final_")
        return marks if is_final else np.zeros(sweep.shape, bool)

    def plot(self, y: Any = None, *, ax: Any = None, **style: Any) -> Any:
        """Plots the column `y`: a curve over one axis, or a map over two. Returns the Axes.

        By default that is the Lyapunov exponent, or else the end time if a run was stopped, or else
        the first coordinate's final value. A cross marks a value that round-off has decided.
        """
        sweep = cast("Sweep", self)
        y = self._main_column() if y is None else key_among(y, [*sweep, *sweep.final])
        if y in sweep.final and (y not in sweep or y in sweep.axes):
            y = "final_" + y
        values, words = sweep[y], None
        if values.dtype == object:
            words, codes = np.unique(values.astype(str), return_inverse=True)
            values = codes.reshape(sweep.shape)
        ax = one_panel(ax, sweep.header.title)
        axes = list(sweep)[:len(sweep.shape)]
        x, *others = [name for name, size in zip(axes, sweep.shape) if size > 1] or axes[:1]
        if others:
            scale = self._map(ax, values, words, style)
            scale.set_label(plain(_html.label(y, sweep.units[y])))
        else:
            order = np.argsort(sweep[x].ravel())
            errors = (np.nan_to_num(sweep.lyapunov_uncertainty).ravel()[order]
                      if y == "lyapunov_exponent" else None)
            ax.errorbar(sweep[x].ravel()[order], values.ravel()[order], errors,
                        **{"marker": ".", "elinewidth": 0.6, **style})
            scale = ax.yaxis
        if words is not None:
            scale.set_ticks(range(len(words)))
            scale.set_ticklabels([plain(word or "none") for word in words])
        if (marked := self._round_off_in(y)).any():
            ax.plot(sweep[x][marked], (sweep[others[0]] if others else values)[marked], "x",
                    color="#d55e00", markersize=4, label="decided by round-off", zorder=3)
            ax.legend()
        for name, set_scale in zip((x, *others), (ax.set_xscale, ax.set_yscale)):
            if _is_geometric(np.unique(sweep[name])):
                set_scale("log")
        name_axes(ax, sweep.units, x, others[0] if others else y)
        return ax

    def _map(self, ax: Any, values: Any, words: Any, style: dict[str, Any]) -> Any:
        """Returns its colour bar."""
        across, up = cast("Sweep", self).axes.values()
        # The axes may be in any order, and end in NaN if a quota cut the sweep short.
        columns, rows = (np.argsort(each)[:np.isfinite(each).sum()] for each in (across, up))
        limits: dict[str, Any] = {} if words is None else {
            "vmin": -0.5, "vmax": len(words) - 0.5}
        mesh = ax.pcolormesh(across[columns], up[rows], values[np.ix_(columns, rows)].T,
                             **{**limits, "shading": "nearest", **style})
        steps = {} if words is None else {"boundaries": np.arange(len(words) + 1) - 0.5}
        for values, set_limits in (across[columns], ax.set_xlim), (up[rows], ax.set_ylim):
            if _is_geometric(values):  # The outer edge of the first cell may be below zero.
                set_limits(values[0], values[-1])
        return ax.figure.colorbar(mesh, ax=ax, **steps)

    def _repr_html_(self) -> str:
        sweep = cast("Sweep", self)
        endings = collections.Counter(f"{outcome or 'not run'} {stop}".strip()
                                      for outcome, stop in zip(sweep.outcome.flat, sweep.stop.flat))
        numbers = [name for name, values in sweep.items() if values.dtype.kind == "f"]

        def row(name: str) -> list[str]:
            known = sweep[name][np.isfinite(sweep[name])]
            ends = (known.min(), known.max()) if known.size else (np.nan, np.nan)
            decided = self._round_off_in(name).sum()
            return [_html.label(name, sweep.units[name]), *map(number, ends),
                    f"{decided:,} decided by round-off" if decided else ""]

        return _html.card(
            sweep.header.title or "Sweep",
            f"{' × '.join(map(str, sweep.shape))} points: "
            + ", ".join(f"{count:,} {ending}" for ending, count in endings.most_common()),
            _html.table(["", "least", "greatest", ""], map(row, numbers), len(numbers)),
            sweep.summary.budget_spent)


class ModesViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each mode: its rates, and each coordinate's part in it."""
        modes = cast("Modes", self)
        columns = {"angular_frequency": modes.angular_frequencies, "frequency": modes.frequencies,
                   "period": modes.periods, "growth_rate": modes.growth_rates,
                   "stability": [mode.stability for mode in modes]}
        units = dict(zip(columns, ("rad/s", "Hz", "s", "1/s")))
        for kind, table in ("shape", modes.shapes), ("phase", modes.phases):
            if kind == "shape" or table.any():
                columns.update(zip((f"{kind}_{name}" for name in modes.coordinates), table.T))
        return data_frame(columns, units)

    def plot(self, count: int = _MOST_MODES, *, ax: Any = None, **style: Any) -> Any:
        """Plots the shapes of the first `count` modes over the coordinates. Returns the Axes."""
        modes = cast("Modes", self)
        ax = one_panel(ax, modes.title)
        ax.axhline(0, color="0.8", linewidth=0.8)
        for mode in modes[:count]:
            growth = f", growth {mode.growth_rate:.3g} 1/s" if mode.growth_rate else ""
            ax.plot(mode.shape, **{
                "marker": "o", "label": f"ω = {mode.angular_frequency:.4g} rad/s{growth}", **style})
        places = range(0, len(modes.coordinates), 1 + len(modes.coordinates) // _MOST_TICKS)
        ax.set_xticks(places)
        ax.set_xticklabels([plain(modes.coordinates[place]) for place in places])
        name_axes(ax, {}, "coordinate", "relative amplitude")
        if modes[:count]:
            ax.legend()
        return ax

    def _repr_html_(self) -> str:
        modes = cast("Modes", self)
        names = modes.coordinates if len(modes.coordinates) <= _MOST_COMPONENTS else []
        grows = bool(modes.growth_rates.any())

        def row(mode: Any) -> list[str]:
            shape = [number(round(size, 9), digits=4) + (f" ∠ {phase:.3g} rad" if phase else "")
                     for _, size, phase in zip(names, mode.shape, mode.phases)]
            return [number(mode.angular_frequency), number(mode.frequency),
                    *[number(mode.growth_rate)] * grows, mode.stability, *shape]

        state = {name: value for name, value in modes.equilibrium.items()
                 if value or name in modes.coordinates} | modes.constraint_forces
        listed = [f"{name} = {number(value, modes.units[name])}" for name, value in state.items()]
        return _html.card(
            modes.title or "Normal modes",
            f"The equilibrium is {modes.stability}: {_html.some_of(listed)}",
            _html.table(["ω (rad/s)", "f (Hz)", *["growth rate (1/s)"] * grows, "", *names],
                        map(row, modes), len(modes)))


class LyapunovViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each running estimate."""
        found = cast("Lyapunov", self)
        return data_frame(found, found.units)

    def plot(self, *, ax: Any = None, **style: Any) -> Any:
        """Plots the running estimate, and the uncertainty of the last. Returns the Axes."""
        found = cast("Lyapunov", self)
        ax = one_panel(ax, found.header.title)
        ax.axhline(0, color="0.8", linewidth=0.8)
        line, = ax.plot(found["t"], found["exponent"], **style)
        if np.isfinite(found.exponent + found.uncertainty):
            ax.axhspan(found.exponent - found.uncertainty, found.exponent + found.uncertainty,
                       color=line.get_color(), alpha=0.15, linewidth=0)
        name_axes(ax, {"t": "s", "Lyapunov exponent": "1/s"}, "t", "Lyapunov exponent")
        if "label" in style:
            ax.legend()
        return ax

    def _repr_html_(self) -> str:
        found = cast("Lyapunov", self)
        run = found.summary.run
        meaning = (f"chaotic: an error grows by a factor of e in {found.lyapunov_time:.3g} s"
                   if found.chaotic else "errors die away" if found.summary.differs_from_zero
                   else "it cannot be told from zero")
        return _html.card(found.header.title or "Lyapunov exponent", _html.table([], [
            ("largest exponent", with_error(found.exponent, found.uncertainty, "1/s")),
            ("", "the run was too short" if np.isnan(found.exponent) else meaning),
            ("ended", f"at t = {run.end_time:.6g} s: {run.reason}")]))


class FitViews:
    def to_pandas(self, *, residuals: bool = False) -> Any:
        """A DataFrame with a row for each unknown or, with `residuals`, for each measurement."""
        fit = cast("Fit", self)
        if residuals:
            counts = [len(each.t) for each in fit.series]
            columns = {name: np.repeat([getattr(each, name) for each in fit.series], counts)
                       for name in ("table", "name", "unit")}
            for name in "t", "measured", "fitted", "residuals":
                columns[name] = np.concatenate([getattr(each, name) for each in fit.series])
            return data_frame(columns, {"t": "s"})
        found = {**fit.estimates, **fit.combinations}
        return data_frame({"name": list(found), **{
            name: [getattr(each, name) for each in found.values()]
            for name in ("value", "uncertainty", "unit")}}).set_index("name")

    def plot(self, y: Any = None, *, ax: Any = None, **style: Any) -> Any:
        """Plots the measurements and the fitted motion of the column `y`, or of each.

        The residuals go in a panel below, unless `ax` is given. Returns that, or the list of Axes.
        """
        fit = cast("Fit", self)
        units = {each.name: each.unit for each in fit.series}
        y = None if y is None else key_among(y, units)
        if y is not None and y not in units:
            raise KeyError(f"the column {y} was not fitted; choose from {', '.join(units)}")
        names = [y] if y else list(units)
        if ax is not None and len(names) > 1:
            raise ValueError(f"say which column goes in `ax`: {', '.join(names)}")
        axes = [ax] if ax is not None else panels([2.6, 1.1] * len(names), fit.header.title)
        for place, name in enumerate(names):
            above, *below = axes[2 * place:2 * place + 2]
            series = [each for each in fit.series if each.name == name]
            for each in series:
                label = plain(each.table) if len(series) > 1 else "measured"
                _plot_series(each, above, below, {"label": label, **style}, each is series[-1])
            above.legend()
            name_axes(above, {**units, "t": "s"}, "t", name)
            for panel in below:
                panel.axhline(0, color="0.2", linewidth=0.8)
                name_axes(panel, {"t": "s", "residual": units[name]}, "t", "residual")
        for panel in axes[:-1]:
            panel.set_xlabel("")
        return axes if ax is None else ax

    def _repr_html_(self) -> str:
        fit = cast("Fit", self)
        found = [(name, with_error(each.value, each.uncertainty, each.unit)
                  if each.determined else "not determined")
                 for name, each in {**fit.estimates, **fit.combinations}.items()]
        several = len(fit.header.tables) > 1
        agreement = [(f"residuals of {each.name}" + f" in {each.table}" * several,
                      f"{number(each.rms, each.unit, 2)} rms, over {len(each.t):,} measurements")
                     for each in fit.series]
        if fit.chi_squared is not None:
            agreement.append(
                ("χ²", f"{fit.chi_squared:.4g}, for {fit.degrees_of_freedom:,} degrees of freedom"))
        agreement.append(("AIC", f"{fit.information_criterion:.1f}"))
        return _html.card(
            fit.header.title or "Fit", _html.table(["", "value ± standard error"], found),
            _html.table([], agreement), *(f"Warning: {each}" for each in fit.warnings))


def _plot_series(series: "FittedSeries", above: Any, below: list[Any], style: dict[str, Any],
                 names_curve: bool) -> None:
    marks = {"linestyle": "none", "marker": ".", "elinewidth": 0.6, **style}
    points = above.errorbar(series.t, series.measured, series.sigma, **marks)
    above.plot(series.curve_t, series.curve, color="0.2", linewidth=0.9, zorder=3,
               label="fitted" if names_curve else None)
    for panel in below:
        panel.errorbar(series.t, series.residuals, series.sigma,
                       **{**marks, "color": points[0].get_color()})
