"""Times gogi and a peer implementation alternately, on the same input."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Contender:
    run: Callable[[int], Any]  # takes the run index, which may serve as its seed
    compute_quality: Callable[[Any], float] = float  # computed from the result of `run`; not timed
    get_seconds: Callable[[Any], float] | None = None  # extracts the seconds from the result, if `run` times itself


@dataclass(frozen=True)
class Comparison:
    peer: str
    size: str
    thread_count: int
    measure: str  # the name of the quality metric
    # If positive, how far gogi's quality may be below the peer's. If negative, the fraction by which its loss may
    # exceed the peer's.
    tolerance: float
    gogi_contender: Contender
    peer_contender: Contender


@dataclass(frozen=True)
class Skipped:
    peer: str
    reason: str


def run_comparison(case: str, comparison: Comparison | Skipped, repeat_count: int) -> dict[str, Any]:
    """Run both implementations of `comparison` `repeat_count` times, and return the result row for `case`."""
    row = {"case": case, "peer": comparison.peer}
    if isinstance(comparison, Skipped):
        print(f"{case}: skipped {comparison.peer}, as {comparison.reason}", flush=True)
        return row | {"skipped": comparison.reason}
    gogi_runs, peer_runs = [], []
    with threadpool_limits(comparison.thread_count):
        for run_index in range(repeat_count):
            gogi_runs.append(_time_run(comparison.gogi_contender, run_index))
            peer_runs.append(_time_run(comparison.peer_contender, run_index))
    seconds, quality = map(median, zip(*gogi_runs, strict=True))
    peer_seconds, peer_quality = map(median, zip(*peer_runs, strict=True))
    ratio = median(peer_run[0] / gogi_run[0] for gogi_run, peer_run in zip(gogi_runs, peer_runs, strict=True))
    tolerance = comparison.tolerance
    has_equal_quality = (
        quality >= peer_quality - tolerance if tolerance > 0 else quality <= peer_quality * (1 - tolerance)
    )
    print(
        f"{case}, {comparison.size}: {seconds:.2f} s against {peer_seconds:.2f} s for {comparison.peer}, "
        f"ratio {ratio:.1f}; {comparison.measure} "
        f"{quality:.4g} against {peer_quality:.4g}{'' if has_equal_quality else ', WORSE'}",
        flush=True,
    )
    timings = {"ratio": ratio, "seconds": seconds, "peer_seconds": peer_seconds, "threads": comparison.thread_count}
    qualities = {
        "measure": comparison.measure,
        "quality": quality,
        "peer_quality": peer_quality,
        "equal_quality": has_equal_quality,
    }
    return row | {"size": comparison.size} | timings | qualities


def _time_run(contender: Contender, run_index: int) -> tuple[float, float]:
    """Return the seconds and the quality of one run of `contender`."""
    start_time = time.perf_counter()
    result = contender.run(run_index)
    seconds = contender.get_seconds(result) if contender.get_seconds else time.perf_counter() - start_time
    return seconds, contender.compute_quality(result)
