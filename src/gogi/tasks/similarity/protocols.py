"""The cross-validation folds of the protocols `paper` and `strict`, and out-of-fold prediction."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from gogi.arrays import BoolArray, DoubleArray
from gogi.tasks.similarity.pairs import Pair, PairSide

IndexArray = npt.NDArray[np.intp]
FeatureMatrix = npt.NDArray[np.floating[Any]]
Fold = tuple[IndexArray, IndexArray]  # training indices, test indices
Predictor = Callable[
    [FeatureMatrix, DoubleArray, FeatureMatrix], DoubleArray
]  # training features and scores, test features

FOLD_COUNT = 10
MIN_TRAINING_PAIRS = 10


def build_paper_folds(pairs: Sequence[Pair], is_covered: BoolArray, seed: int) -> list[Fold]:
    """Return folds over the `pairs` where `is_covered`: the data set's own split, or else folds shuffled by `seed`."""
    is_training = np.array([pair.training for pair in pairs])
    if is_training.any():
        return [(np.flatnonzero(is_covered & is_training), np.flatnonzero(is_covered & ~is_training))]
    indices = np.flatnonzero(is_covered)
    return [(np.setdiff1d(indices, test), test) for test in _split_into_folds(indices, seed)]


def build_strict_folds(pairs: Sequence[Pair], seed: int) -> list[Fold]:
    """Return folds shuffled by `seed` that test all non-training `pairs`. No word is in both parts of a fold."""
    is_training = np.array([pair.training for pair in pairs])
    train_candidates = np.flatnonzero(is_training) if is_training.any() else np.arange(len(pairs))
    words = [_get_word_forms(pair.first) | _get_word_forms(pair.second) for pair in pairs]
    folds = []
    for test in _split_into_folds(np.flatnonzero(~is_training), seed):
        test_words = set().union(*(words[index] for index in test))
        folds.append(
            (np.array([index for index in train_candidates if test_words.isdisjoint(words[index])], np.intp), test)
        )
    return folds


def predict_out_of_fold(
    predict: Predictor, features: FeatureMatrix, gold: DoubleArray, folds: Sequence[Fold]
) -> DoubleArray:
    """Return the prediction of each test pair of `folds`, by `predict` trained on the fold's `features` and `gold`.

    A pair in no test set is NaN. All are NaN if any fold has fewer than MIN_TRAINING_PAIRS training pairs.
    """
    predicted = np.full(len(gold), np.nan)
    if all(len(train) >= MIN_TRAINING_PAIRS for train, _ in folds):
        for train, test in folds:
            if len(test):
                train_features, test_features = impute_missing_values(features[train], features[test])
                predicted[test] = predict(train_features, gold[train], test_features)
    return predicted


def predict_from_measure(values: DoubleArray, folds: Sequence[Fold]) -> DoubleArray:
    """Return `values` for the test pairs of `folds`, with NaN replaced by the mean of the fold's training pairs."""
    predicted = np.full(len(values), np.nan)
    for train, test in folds:
        predicted[test] = impute_missing_values(values[train, None], values[test, None])[1][:, 0]
    return predicted


def impute_missing_values(train: FeatureMatrix, test: FeatureMatrix) -> tuple[FeatureMatrix, FeatureMatrix]:
    """Return `train` and `test` with NaN replaced by the column's mean in `train`."""
    counts = np.maximum(1, (~np.isnan(train)).sum(axis=0))
    means = (np.nansum(train, axis=0) / counts).astype(train.dtype)
    return np.where(np.isnan(train), means, train), np.where(np.isnan(test), means, test)


def _get_word_forms(side: PairSide) -> set[str]:
    return {side.word.lower(), (side.lemma or side.word).lower()}


def _split_into_folds(indices: IndexArray, seed: int) -> Iterator[IndexArray]:
    return (fold for fold in np.array_split(np.random.default_rng(seed).permutation(indices), FOLD_COUNT) if len(fold))
