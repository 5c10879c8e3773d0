"""The cluster bootstrap. Instances that succeed or fail together share a resampling unit."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import numpy.typing as npt

from gogi.arrays import DoubleArray, IntArray

RESAMPLE_COUNT = 2_000
_MAX_DRAWS_PER_CHUNK = 1 << 18


def resample_means(values: DoubleArray, units: IntArray) -> DoubleArray:
    """Return the mean of `values` along its first axis, in each resample of whole units.

    `values` has shape (instances,) or (instances, columns). `units` numbers each instance's unit, from 0 without gaps.
    """
    columns = [np.bincount(units, column) for column in values.reshape(len(values), -1).T]
    unit_sums = np.stack([*columns, np.bincount(units)], axis=1)  # (units, columns + 1)
    totals = np.concatenate([counts @ unit_sums for counts in _draw_unit_counts(len(unit_sums), RESAMPLE_COUNT)])
    return (totals[:, :-1] / totals[:, -1:]).reshape(-1, *values.shape[1:])


def compute_confidence_interval(
    values: DoubleArray, units: IntArray, statistic: Callable[[DoubleArray], DoubleArray] = np.asarray
) -> tuple[float, float]:
    """Return the 95% percentile interval of the mean of `values`, or of `statistic` of the resampled means."""
    if not len(values):
        return np.nan, np.nan
    low, high = np.nanquantile(statistic(resample_means(values, units)), [0.025, 0.975])
    return low, high


@lru_cache(maxsize=3)
def _draw_unit_counts(unit_count: int, resample_count: int) -> list[npt.NDArray[np.uint8]]:
    """Return chunks of a (resamples, units) matrix of how often each unit is drawn. Drawing dominates the cost."""
    rng, chunk_size = np.random.default_rng(0), max(1, _MAX_DRAWS_PER_CHUNK // unit_count)
    chunks = []
    for start in range(0, resample_count, chunk_size):
        draws = rng.integers(unit_count, size=(min(chunk_size, resample_count - start), unit_count))
        draws += unit_count * np.arange(len(draws))[:, None]
        chunks.append(np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(np.uint8))
    return chunks
