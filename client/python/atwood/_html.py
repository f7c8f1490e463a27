"""Small tables for a notebook. Every string that is given here is shown as text."""

import html
import itertools
import math
import re
from collections.abc import Iterable, Sequence

_MOST_ROWS = 30
_MOST_LISTED = 20


class Markup(str):
    """What is HTML already."""


def text(value: str) -> Markup:
    if isinstance(value, Markup):
        return value
    # MathJax would typeset what lies between dollars, but it never looks across elements.
    escaped = re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(value))
    return Markup(escaped.replace("\n", "<br>"))


def maths(latex: str) -> Markup:
    """`latex` must be the server's own writing."""
    return Markup(rf"$\begin{{gathered}}{html.escape(latex)}\end{{gathered}}$")


def number(value: float, unit: str = "", digits: int = 6) -> str:
    return "–" if math.isnan(value) else f"{value + 0:.{digits}g} {unit}".strip()


def with_error(value: float, error: float, unit: str = "") -> str:
    """Rounded to the second digit of the error: "9.812 ± 0.023 m/s^2"."""
    if not (0 < error < math.inf and math.isfinite(value)):
        return number(value, unit)
    size = max(abs(value), error)
    power = 0 if 1e-3 <= size < 1e5 else math.floor(math.log10(size))
    places = 1 - math.floor(math.log10(error)) + power
    pair = " ± ".join(f"{round(each / 10 ** power, places) + 0:.{max(0, places)}f}"
                      for each in (value, error))
    return (f"({pair})e{power} {unit}" if power else f"{pair} {unit}").strip()


def label(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def some_of(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(
        f'<{tag} style="text-align:left">{text(cell)}</{tag}>' for cell in cells) + "</tr>"


def table(headings: Sequence[str], rows: Iterable[Iterable[str]], count: int = 0) -> Markup:
    """Nothing if there are no rows, and only the first if `count` says that there are many."""
    body = [_row("td", row) for row in itertools.islice(rows, _MOST_ROWS if count else None)]
    if not body:
        return Markup()
    head = f"<thead>{_row('th', headings)}</thead>" if headings else ""
    rest = f"<p>and {count - len(body):,} more</p>" if count > len(body) else ""
    return Markup(
        f'<table style="margin-left:0">{head}<tbody>{"".join(body)}</tbody></table>{rest}')


def card(title: str, *parts: str) -> str:
    """A title, above tables and remarks. Those that are empty are left out."""
    blocks = [each if isinstance(each, Markup) else f"<p>{text(each)}</p>"
              for each in parts if each]
    return f"<div><p><b>{text(title)}</b></p>{''.join(blocks)}</div>"
