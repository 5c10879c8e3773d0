"""Array types, and row normalization."""

from typing import Any

import numpy as np
import numpy.typing as npt

IntArray = npt.NDArray[np.int64]
BoolArray = npt.NDArray[np.bool_]
FloatArray = npt.NDArray[np.float32]
DoubleArray = npt.NDArray[np.float64]
ScoreMatrix = npt.NDArray[np.floating[Any]]  # (queries, candidates)
Matrix = Any  # a NumPy array or a SciPy sparse array


def normalize_rows(matrix: FloatArray) -> FloatArray:
    """Return `matrix` with unit length along its last axis. A zero row stays zero."""
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), 1e-12))
