"""Matplotlib and pandas, which are loaded only when a result is plotted or made a table."""

import importlib
from collections.abc import Mapping
from typing import Any

from atwood._html import label


def library(module: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.split(".")[0]
        if error.name not in (package, module):
            raise
        raise ModuleNotFoundError(f"{purpose} needs {package}: pip install {package}",
                                  name=package) from None


def data_frame(columns: Mapping[str, Any], units: Mapping[str, str] | None = None) -> Any:
    frame = library("pandas", "to_pandas()").DataFrame(dict(columns))
    frame.attrs["units"] = dict(units or {})
    return frame


def plain(words: str) -> str:
    """Matplotlib would read what lies between dollars as a formula."""
    return words.replace("$", r"\$")


def panels(heights: list[float], title: str) -> list[Any]:
    """Axes one above another, which share their x axis. The heights are in inches."""
    figure, axes = library("matplotlib.pyplot", "plot()").subplots(
        len(heights), squeeze=False, sharex=True, figsize=(6.4, 0.8 + sum(heights)),
        gridspec_kw={"height_ratios": heights}, constrained_layout=True)
    axes[0, 0].set_title(plain(title))
    return list(axes[:, 0])


def one_panel(ax: Any, title: str) -> Any:
    return panels([3.6], title)[0] if ax is None else ax


def name_axes(ax: Any, units: Mapping[str, str], x: str, y: str) -> None:
    ax.set_xlabel(plain(label(x, units.get(x, ""))))
    ax.set_ylabel(plain(label(y, units.get(y, ""))))
