"""atwood's own Python package, with its private server. A job returns its seconds, and no error."""

import statistics
import time
from pathlib import Path

import atwood

MODEL = (Path(__file__).resolve().parents[2] / "data/reference/swinging-atwood.yaml").read_text()


def frames(count: int, interval: float) -> tuple[float, float]:
    start = time.perf_counter()
    run = atwood.simulate(MODEL, until=(count - 1) * interval, every=interval)
    seconds = time.perf_counter() - start
    if len(run["t"]) != count:
        raise RuntimeError(f"{len(run['t'])} frames came")
    return seconds, 0


def short_call() -> tuple[float, float]:
    """The median of many, with their computing."""
    return statistics.median(frames(101, 0.01)[0] for _ in range(51)), 0
