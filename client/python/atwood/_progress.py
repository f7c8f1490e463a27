"""How far a long call has come: a bar in a notebook, a line on a terminal, and nothing in a log."""

import contextlib
import html
import shutil
import sys
import threading
import time
from collections.abc import Generator
from typing import Any

import grpc

_QUIET_SECONDS = 1.0  # A shorter call shows nothing.
_REFRESH_SECONDS = 0.25


class _TerminalLine:
    def show(self, share: float | None, text: str) -> None:
        bar = "" if share is None else f"[{'#' * round(20 * share):-<20}] "
        self._write(bar + text)

    def clear(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        # A line that wrapped could not be overwritten.
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{line[:width]}\x1b[K", end="", file=sys.stderr, flush=True)


class _NotebookBar:
    """Plain HTML that is updated in place, which needs no widgets."""

    def __init__(self) -> None:
        self._handle: Any = None

    def show(self, share: float | None, text: str) -> None:
        value = "" if share is None else f' value="{share:.3f}"'
        output = {"text/html": f"<progress{value}></progress> {html.escape(text)}",
                  "text/plain": text}
        if self._handle:
            self._handle.update(output, raw=True)
        else:
            # The handle comes first, so that an interrupt cannot leave a bar without one.
            self._handle = sys.modules["IPython.display"].DisplayHandle()
            self._handle.display(output, raw=True)

    def clear(self) -> None:
        if self._handle:
            self._handle.update({"text/html": "", "text/plain": ""}, raw=True)


def _screen() -> _TerminalLine | _NotebookBar | None:
    if threading.current_thread() is not threading.main_thread():
        return None  # The calls of a pool would write over each other.
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _NotebookBar()
    return _TerminalLine() if sys.stderr and sys.stderr.isatty() else None


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"


class _Progress:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._next = self._start + _QUIET_SECONDS
        self._screen: _TerminalLine | _NotebookBar | None = None

    def show(self, share: float | None, text: str) -> None:
        """`share` is from 0 to 1, or None if the end cannot be foreseen."""
        now = time.monotonic()
        if now < self._next:
            return
        self._next = now + _REFRESH_SECONDS
        self._screen = self._screen or _screen()
        if not self._screen:
            return
        spent = now - self._start
        if share:
            self._screen.show(share, f"{text}, about {_duration(spent * (1 / share - 1))} left")
        else:
            self._screen.show(share, f"{text}, {_duration(spent)} so far")

    def close(self) -> None:
        if self._screen:
            self._screen.clear()


def _reached(header: Any, batch: Any) -> tuple[float | None, str]:
    if hasattr(batch, "iterations"):
        return None, f"fitting: step {batch.iterations}, on {batch.share:.0%} of the measurements"
    if hasattr(batch, "progress"):
        return batch.progress, f"{batch.progress:.0%} done"
    if hasattr(batch, "time_reached"):
        done, whole = batch.time_reached, header.end_time
        text = f"t = {done:.6g} s of {whole:.6g} s"
    elif hasattr(batch, "orbits"):
        done, whole = batch.finished, header.starts
        text = f"{done:,} of {whole:,} starts"
    elif hasattr(batch, "results"):
        done, whole = batch.finished, header.submissions
        text = f"{done:,} of {whole:,} answers"
    else:
        done, whole = batch.finished, header.points
        text = f"{done:,} of {whole:,} points"
    return min(1, done / whole) if whole else 1, text


def with_progress(messages: Generator[Any, None, None],
                  header: Any = None) -> Generator[Any, None, None]:
    """Passes on a stream, whose `header` may have been taken. Closing it cancels the call."""
    with contextlib.closing(messages), contextlib.closing(_Progress()) as progress:
        for message in messages:
            if header is None:
                header = message
            elif type(message).__name__.endswith(("Batch", "Progress")):
                progress.show(*_reached(header, message))
            else:
                progress.close()  # Before any warning of the summary's is printed.
            yield message


def result_of(call: grpc.Future) -> Any:
    """Waits for the one answer of a call, which an interrupt cancels."""
    try:
        with contextlib.closing(_Progress()) as progress:
            while True:
                try:
                    return call.result(_REFRESH_SECONDS)
                except grpc.FutureTimeoutError:
                    progress.show(None, "working")
    finally:
        call.cancel()
