"""How runs and sections show themselves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from atwood import _html
from atwood._animation import Animation, Rerun, animate
from atwood._errors import AtwoodError
from atwood._optional import data_frame, name_axes, one_panel, panels, plain
from atwood._sympy_writer import key_among
from atwood.v1 import model_pb2

if TYPE_CHECKING:
    from atwood._results import Frames, Run, Section

_MOST_PANELS = 6
_MOST_IN_LEGEND = 10
_PATIENCE_SECONDS = 1.5  # For an animation that nobody asked for by name.


def _coordinates(columns: Sequence[model_pb2.Column]) -> list[str]:
    return [column.name for column in columns if column.kind == model_pb2.COLUMN_KIND_COORDINATE]


class FramesViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each frame. Its `attrs["units"]` has the columns' units."""
        frames = cast("Frames", self)
        errors = {"estimated error": frames.errors} if len(frames.errors) else {}
        return data_frame({**frames, **errors}, frames.units)

    def plot(self, y: Any = None, *, x: Any = "t", ax: Any = None, **style: Any) -> Any:
        """Plots a column `y` or a list of them, by default the coordinates, against `x`.

        Each unit gets a panel of its own, unless `ax` is given. Returns the Axes, or a list of
        them if there are several. `style` goes to Matplotlib.
        """
        frames = cast("Frames", self)
        y = _coordinates(frames.header.columns) if y is None else y
        listed = [y] if isinstance(y, str) or not np.iterable(y) else y
        x, *names = (key_among(name, frames.units) for name in (x, *listed))
        across, curves = frames[x], {name: frames[name] for name in names}
        units = list(dict.fromkeys(frames.units[name] for name in names))
        if ax is not None or not 1 < len(units) <= _MOST_PANELS:
            groups, axes = [names], [one_panel(ax, frames.header.title)]
        else:
            groups = [[name for name in names if frames.units[name] == unit] for unit in units]
            axes = panels([1.8] * len(groups), frames.header.title)
        for group, panel in zip(groups, axes):
            for name in group:
                own = _html.label(name, frames.units[name]) if len(units) > len(groups) else name
                panel.plot(across, curves[name], **{"label": plain(own), **style})
            shown = ", ".join(group) if len(group) <= 3 else f"{group[0]} … {group[-1]}"
            unit = ", ".join(dict.fromkeys(frames.units[name] or "1" for name in group))
            name_axes(panel, {**frames.units, shown: "" if unit == "1" else unit}, x, shown)
            if 1 < len(group) <= _MOST_IN_LEGEND or "label" in style:
                panel.legend()
        for panel in axes[:-1]:
            panel.set_xlabel("")
        return axes if len(axes) > 1 else axes[0]


class RunViews(FramesViews):
    _rerun: Rerun | None = None

    def animate(self, *, until: float | None = None, speed: float | None = None,
                forces: bool = False) -> Animation:
        """The model's drawing in motion, to show in a notebook or to `save`.

        Of a long run it has the beginning, unless `until` says how much. `speed` is the seconds of
        motion in each second; by default it is 1 where that can be watched.
        """
        animation = animate(cast("Run", self), self._rerun, until=until, speed=speed, forces=forces)
        if animation is None:
            raise AtwoodError("there is nothing to animate: give the model a `drawing`, "
                              "`particles` or `bodies`")
        return animation

    def _picture(self) -> list[str]:
        run = cast("Run", self)
        try:
            animation = animate(run, self._rerun, patience=_PATIENCE_SECONDS)
        except AtwoodError as error:
            return [f"There is no animation: {error}"]
        if animation is None:
            return []
        is_whole = animation.end >= 0.999 * run.summary.end_time
        return [_html.Markup(animation._repr_html_()),
                "" if is_whole else f"The first {animation.end:.3g} s; animate(until=…) has more."]

    def _repr_html_(self) -> str:
        run = cast("Run", self)
        summary = run.summary
        facts = [("ended", f"at t = {summary.end_time:.6g} s: {summary.reason}")]
        if summary.drifts:
            facts.append(("drift", _html.some_of(
                [f"{drift.name} {drift.maximum:.2g}" for drift in summary.drifts])))
        if summary.HasField("trust"):
            facts.append(("trusted", f"to {summary.trust.tolerance:g} until t = "
                                     f"{summary.trust.trusted_until:.6g} s"))
        if events := [f"{each.count} × {each.name}" for each in summary.event_counts if each.count]:
            facts.append(("events", _html.some_of(events)))
        facts += [("frames", f"{len(run['t']):,}"), ("columns", _column_list(run.units))]
        return _html.card(run.header.title or "Run", *self._picture(), _html.table([], facts))


def _column_list(units: dict[str, str]) -> str:
    return _html.some_of([_html.label(*each) for each in units.items()])


class SectionViews:
    def to_pandas(self) -> Any:
        """A DataFrame with a row for each crossing, and last the `start` that it belongs to."""
        section = cast("Section", self)
        start = "start number" if "start" in section else "start"
        return data_frame({**section, start: section.start}, section.units)

    def _plane(self) -> tuple[str, str]:
        """A coordinate that the surface leaves free, and its rate."""
        section = cast("Section", self)
        rates = [column.name for column in section.header.columns
                 if column.kind == model_pb2.COLUMN_KIND_RATE]
        names = _coordinates(section.header.columns)
        words = "".join(each if each.isalnum() or each == "_" else " "
                        for each in section.header.surface).split()

        def is_fixed(name: str) -> bool:
            values = section[name]
            return bool(len(values) > 1 and values.std() <= 1e-9 * (1 + abs(values).max()))

        x = min(names, key=lambda name: (is_fixed(name), name in words))
        return x, x + "'" if x + "'" in section else rates[min(names.index(x), len(rates) - 1)]

    def plot(self, y: Any = None, *, x: Any = None, ax: Any = None, **style: Any) -> Any:
        """Plots the crossings, with a colour for each start, and returns the Axes.

        By default `x` is a coordinate that the surface leaves free, and `y` is its rate.
        """
        section = cast("Section", self)
        free, rate = self._plane()
        x = free if x is None else key_among(x, section.units)
        own_rate = x + "'" if x + "'" in section else rate
        y = own_rate if y is None else key_among(y, section.units)
        across, up = section[x], section[y]
        ax = one_panel(ax, section.header.title)
        colours: dict[str, Any] = {} if {"c", "color"} & style.keys() else {
            "c": section.start % 10, "cmap": "tab10", "vmin": -0.5, "vmax": 9.5}
        size = 2 if len(across) > 500 else 10
        ax.scatter(across, up, **{**colours, "s": size, "linewidths": 0, **style})
        name_axes(ax, section.units, x, y)
        return ax

    def _repr_html_(self) -> str:
        section = cast("Section", self)
        header = section.header
        facts = [("crossings", f"{len(section.start):,}, from {header.starts:,} "
                               f"start{'s' * (header.starts != 1)}")]
        if header.HasField("period"):
            facts.append(("period", _html.number(header.period, "s")))
        else:
            facts += [("surface", header.surface),
                      ("energy", _html.number(header.energy, section.units.get("energy", "")))]
        drift = max((orbit.energy_drift for orbit in section.orbits), default=0)
        facts += [("drift", f"energy {drift:.2g}"), ("columns", _column_list(section.units))]
        return _html.card(header.title or "Poincaré section",
                          _html.table([], [fact for fact in facts if fact[1]]),
                          section.summary.budget_spent)
