"""Fits the weights that combine a pair's features into a score."""

from typing import NamedTuple

import numpy as np

from gogi.arrays import BoolArray, FloatArray
from gogi.models.scoring.network import Network, fit_network
from gogi.models.scoring.softmax import TrainingSet, fit_softmax
from gogi.models.wsd.features import Features, is_context_free
from gogi.models.wsd.instances import Pairs

# The weights without any training data. Training is regularized toward them.
_PRIOR_WEIGHTS = {
    "words/entry/terms": 3,
    "words/entry/characters": 1,
    "words/entry/vectors": 2,
    "window/examples_window/terms": 3,
    "collocations/examples/terms": 3,
    "transformer/gloss/text": 6,
    "transformer/gloss/middle": 4,
    "transformer/examples/middle": 2,
    "transformer/corpus/middle": 4,
    "window/corpus_window/terms": 2,
    "collocations/corpus/terms": 2,
    "entry_count": 0.5,
    "projection": 0.5,
}
_L2_PENALTY, _MIN_FEATURE_SCALE = 30, 0.02
_CONSTRAINT_PENALTY = 1e9
_MIN_NETWORK_INSTANCES = 10_000  # a hidden layer overfits fewer
_MAX_TRAINING_CANDIDATES = 16


class PairScorer(NamedTuple):
    feature_names: list[str]
    network: Network

    def compute_logits(self, features: Features) -> FloatArray:
        return self.network.compute_logits(_stack_features(features, self.feature_names)[None]).ravel()


def fit_scorer(features: Features, pairs: Pairs, is_gold: BoolArray, is_used: BoolArray, seed: int = 0) -> PairScorer:
    """Fit to the instances in `is_used` whose gold sense is a candidate."""
    names = list(features)
    data = _build_training_set(_stack_features(features, names), pairs, is_gold, is_used, seed)
    if len(data.targets) >= _MIN_NETWORK_INSTANCES:
        return PairScorer(names, fit_network(data, seed))
    weights = _fit_linear_weights(data, names)
    return PairScorer(names, Network(weights[:, None], np.zeros(1, np.float32), np.ones(1, np.float32)))


def _fit_linear_weights(data: TrainingSet, names: list[str]) -> FloatArray:
    """A similarity to the context whose weight is negative is fixed at 0, and the others are fitted again.

    So a sense never loses by matching the context, which an unconstrained fit to a small dictionary allows.
    """
    sample = data.features[data.is_candidate] if len(data.targets) else np.zeros((1, len(names)))
    penalties = _L2_PENALTY * np.maximum(sample.std(axis=0), _MIN_FEATURE_SCALE) ** 2
    prior = np.array([_PRIOR_WEIGHTS.get(name, 0) for name in names])
    is_similarity, is_fixed = np.array([not is_context_free(name) for name in names]), np.zeros(len(names), bool)
    weights = prior
    while True:
        current_penalties = np.where(is_fixed, _CONSTRAINT_PENALTY, penalties)
        weights = fit_softmax(data, prior * ~is_fixed, current_penalties, weights * ~is_fixed)
        weights[is_fixed] = 0
        if not (is_negative := is_similarity & (weights < 0)).any():
            return weights
        is_fixed |= is_negative


def _stack_features(features: Features, names: list[str]) -> FloatArray:
    return np.stack([features[name] for name in names], axis=1)


def _build_training_set(
    features: FloatArray, pairs: Pairs, is_gold: BoolArray, is_used: BoolArray, seed: int
) -> TrainingSet:
    """Each row has the first gold candidate, and then a random sample of the wrong ones."""
    targets = pairs.select_best(is_gold.astype(np.float32))
    rows = np.flatnonzero(is_used & (targets >= 0) & np.r_[is_gold, False][targets])
    keys = np.where(is_gold, 2, np.random.default_rng(seed).random(len(is_gold)))
    keys[targets[rows]] = -1
    order, columns = np.lexsort((keys, pairs.rows)), np.arange(_MAX_TRAINING_CANDIDATES)
    indices = order[np.minimum(pairs.offsets[rows, None] + columns, pairs.offsets[rows + 1, None] - 1)]
    is_candidate = (columns < np.diff(pairs.offsets)[rows, None]) & (keys[indices] < 2)
    return TrainingSet(features[indices], is_candidate, np.zeros(len(rows), np.int64))
