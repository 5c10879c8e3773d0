"""Regularized softmax regression over each query's candidates. The loss is convex."""

from typing import NamedTuple

import numpy as np

from gogi.arrays import BoolArray, FloatArray, IntArray

_MASKED_LOGIT = np.float32(-1e4)
_MAX_NEWTON_STEPS, _TOLERANCE = 30, 1e-3
_NEAR_DECREMENT_PER_QUERY = 0.02
_QUERIES_PER_CHUNK = 128
_MIN_HESSIAN_PROBABILITY = 1e-4  # omitting a candidate changes the steps slightly, but not the minimum


class TrainingSet(NamedTuple):
    features: FloatArray  # (queries, candidates, features)
    is_candidate: BoolArray  # (queries, candidates)
    targets: IntArray  # (queries,): the column of the parent, or -1 if it was not retrieved

    def select_rows(self, rows: BoolArray | IntArray | slice) -> "TrainingSet":
        return TrainingSet(self.features[rows], self.is_candidate[rows], self.targets[rows])


def fit_softmax(
    data: TrainingSet, prior: np.ndarray, penalties: np.ndarray, initial_weights: np.ndarray | None = None
) -> FloatArray:
    """Minimize  Σ -log softmax(features · w)[target] + ½ Σ penalties (w - prior)²  by Newton's method."""
    rows = np.arange(len(data.targets))

    def evaluate_loss(weights: np.ndarray) -> tuple[float, FloatArray]:
        log_probabilities = compute_log_softmax(compute_linear_logits(data.features, weights), data.is_candidate)
        loss = penalties @ (weights - prior) ** 2 / 2 - log_probabilities[rows, data.targets].sum(dtype=np.float64)
        return loss, np.exp(log_probabilities)

    weights = (prior if initial_weights is None else initial_weights).astype(np.float64)
    loss, probabilities = evaluate_loss(weights)
    target_sums, is_near_minimum = data.features[rows, data.targets].sum(axis=0, dtype=np.float64), False
    for _ in range(_MAX_NEWTON_STEPS):
        means = (probabilities[:, None, :] @ data.features)[:, 0]  # each query's expected features
        gradient = means.sum(axis=0, dtype=np.float64) - target_sums + penalties * (weights - prior)
        if not is_near_minimum:  # there the Hessian hardly changes
            hessian = _compute_hessian(data.features, probabilities, means) + np.diag(penalties)
        step = np.linalg.solve(hessian, gradient)
        is_near_minimum = gradient @ step < _NEAR_DECREMENT_PER_QUERY * len(rows)
        while gradient @ step > _TOLERANCE and (trial := evaluate_loss(weights - step))[0] >= loss:
            step /= 2
        if gradient @ step <= _TOLERANCE:
            break
        weights, (loss, probabilities) = weights - step, trial
    return weights.astype(np.float32)


def _compute_hessian(features: FloatArray, probabilities: FloatArray, means: FloatArray) -> np.ndarray:
    """Return the Hessian of the cross-entropy, in chunks that fit the CPU cache."""
    hessian = np.zeros((features.shape[2], features.shape[2]))
    for start in range(0, len(features), _QUERIES_PER_CHUNK):
        rows, columns = np.nonzero(probabilities[start : start + _QUERIES_PER_CHUNK] > _MIN_HESSIAN_PROBABILITY)
        rows += start
        weighted = (features[rows, columns] - means[rows]) * np.sqrt(probabilities[rows, columns, None])
        hessian += weighted.T @ weighted
    return hessian


def compute_linear_logits(features: FloatArray, weights: np.ndarray) -> FloatArray:
    return (features.reshape(-1, len(weights)) @ weights.astype(np.float32)).reshape(features.shape[:2])


def compute_log_softmax(logits: FloatArray, mask: BoolArray) -> FloatArray:
    shifted = np.where(mask, logits, _MASKED_LOGIT)
    shifted -= shifted.max(axis=1, keepdims=True)
    log_probabilities: FloatArray = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return log_probabilities
