"""Turns the network's scores of a query's candidates into calibrated probabilities."""

from typing import NamedTuple

import numpy as np

from gogi.arrays import BoolArray, FloatArray
from gogi.models.scoring.network import Network, fit_network
from gogi.models.scoring.softmax import TrainingSet, compute_linear_logits, compute_log_softmax, fit_softmax

_CALIBRATION_L2 = 1


class CandidateScorer(NamedTuple):
    network: Network
    calibration_weights: FloatArray

    def compute_probabilities(self, features: FloatArray, is_candidate: BoolArray) -> FloatArray:
        """Return each candidate's probability of being the parent. The remainder is that of a parent not retrieved."""
        inputs, mask = _build_calibration_features(self.network.compute_logits(features), is_candidate)
        return np.exp(compute_log_softmax(compute_linear_logits(inputs, self.calibration_weights), mask))[:, :-1]


def fit_scorer(data: TrainingSet, seed: int = 0) -> CandidateScorer:
    """Fit the network to all of `data`, and the calibration to each half's scores under a network of the other."""
    logits, halves = np.zeros(data.is_candidate.shape, np.float32), (slice(0, None, 2), slice(1, None, 2))
    for half, other_half in (halves, halves[::-1]):
        logits[half] = fit_network(data.select_rows(other_half), seed).compute_logits(data.features[half])
    inputs, mask = _build_calibration_features(logits, data.is_candidate)
    calibration_data = TrainingSet(inputs, mask, np.where(data.targets >= 0, data.targets, mask.shape[1] - 1))
    identity = np.eye(inputs.shape[2])[0]
    return CandidateScorer(
        fit_network(data, seed), fit_softmax(calibration_data, identity, np.full(len(identity), _CALIBRATION_L2))
    )


def _build_calibration_features(logits: FloatArray, is_candidate: BoolArray) -> tuple[FloatArray, BoolArray]:
    """Append a class for "not retrieved". It has a bias, and weights on the best log-probability and its lead."""
    log_probabilities = compute_log_softmax(logits, is_candidate)
    features = np.zeros((len(logits), logits.shape[1] + 1, 4), np.float32)
    features[:, :-1, 0] = np.where(is_candidate, log_probabilities, 0)
    best = log_probabilities.max(axis=1)
    mean = features[:, :, 0].sum(axis=1) / np.maximum(is_candidate.sum(axis=1), 1)
    features[:, -1, 1:] = np.c_[np.ones(len(logits)), best, best - mean]
    return features, np.c_[is_candidate, np.ones(len(logits), bool)]
