"""How well predicted probabilities match observed frequencies."""

import numpy as np

from gogi.arrays import BoolArray, FloatArray

_BIN_COUNT = 10


def compute_calibration_error(probabilities: FloatArray, is_correct: BoolArray) -> float:
    """Return the expected calibration error over bins of equal width, or NaN without predictions."""
    bins = np.minimum(probabilities * _BIN_COUNT, _BIN_COUNT - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - is_correct)).sum() / len(bins)) if len(bins) else np.nan
