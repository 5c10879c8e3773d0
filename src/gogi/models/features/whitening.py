"""Partial whitening, so that a few high-variance directions do not dominate a cosine similarity."""

import numpy as np

from gogi.arrays import FloatArray, normalize_rows

Whitening = dict[str, FloatArray]  # "mean" and "projection"


def fit_whitening(vectors: FloatArray, max_dimensions: int | None = None) -> Whitening:
    """Whiten `vectors` halfway, retaining at most `max_dimensions` principal components."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(vectors.T, ddof=min(1, len(vectors) - 1))))
    scales = (np.maximum(variances, 0) + 1e-3 * variances.mean() + 1e-12) ** -0.25
    projection = (axes * scales)[:, -(max_dimensions or 0) :]
    return {"mean": vectors.mean(axis=0), "projection": np.ascontiguousarray(projection, np.float32)}


def whiten_vectors(vectors: FloatArray, whitening: Whitening) -> FloatArray:
    """Return unit vectors."""
    return normalize_rows((vectors - whitening["mean"]) @ whitening["projection"])


def center_transformer_vectors(vectors: FloatArray, mean: FloatArray) -> FloatArray:
    """A zero vector, which is that of a blank text, stays zero."""
    return np.asarray(normalize_rows(vectors - mean) * vectors.any(axis=-1, keepdims=True), np.float32)
