"""The regressions of Kanada, Kobayashi and Hayashi, section 4.3, and their table of importances."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold

from gogi import progress
from gogi.arrays import DoubleArray
from gogi.tasks.similarity.measures import MEASURES, MeasureVectors
from gogi.tasks.similarity.pairs import Pair
from gogi.tasks.similarity.predictions import Predictions
from gogi.tasks.similarity.protocols import (
    MIN_TRAINING_PAIRS,
    FeatureMatrix,
    build_paper_folds,
    build_strict_folds,
    predict_out_of_fold,
)

REGRESSIONS = ("RF", "Linear", "Ridge", "RidgeCV", "LassoCV")
# The paper's names for each measure's vectors. For a single sense, the Max vector duplicates the Sum vector.
_FIRST_NAMES = ("w1", "l1_sum", "l1_max", "s1_sum", "s1_max")
_SECOND_NAMES = ("w2", "l2_sum", "l2_max", "s2_sum", "s2_max")
_SENSE_NAMES = ("w2", "l2", "", "s2", "")


def build_regressor(name: str, with_vectors: bool, seed: int) -> Any:
    """Return the regression `name`, seeded with `seed`, with scikit-learn's default parameters.

    If `with_vectors`, RF and LassoCV are reduced, because their defaults take minutes on thousands of features.
    """
    if name == "RF":
        overrides = {"n_estimators": 10, "max_features": 0.1} if with_vectors else {}
        return RandomForestRegressor(random_state=seed, **overrides)
    if name == "LassoCV":
        # Shuffled, because pair files are often sorted by score.
        inner_folds = KFold(3 if with_vectors else 5, shuffle=True, random_state=seed)
        return LassoCV(alphas=12, eps=0.02, cv=inner_folds) if with_vectors else LassoCV(cv=inner_folds)
    return {"Linear": LinearRegression, "Ridge": Ridge, "RidgeCV": RidgeCV}[name]()


def predict_by_regressions(pairs: Sequence[Pair], measure_vectors: MeasureVectors, seed: int) -> Predictions:
    """Return out-of-fold predictions for `pairs` by each regression, under both protocols.

    The features are the cosines of `measure_vectors` and, for the `+v` methods, the vectors too. `seed` determines the
    folds and the models.
    """
    gold, cosines = np.array([pair.gold for pair in pairs]), measure_vectors.cosines
    is_missing = np.isnan(cosines)
    inputs_by_protocol = {
        "paper": (
            build_paper_folds(pairs, is_missing.sum(axis=1) == 0, seed),
            cosines,
            _build_paper_vector_features(pairs, measure_vectors)[1],
        ),
        "strict": (
            build_strict_folds(pairs, seed),
            np.hstack([cosines, is_missing]),
            _build_symmetric_vector_features(measure_vectors),
        ),
    }
    predictions: Predictions = {}
    model_count = len(inputs_by_protocol) * 2 * len(REGRESSIONS)  # with and without vectors
    for protocol, (folds, scalar_features, vectors) in inputs_by_protocol.items():
        for suffix, features in (
            ("", scalar_features),
            ("+v", np.hstack([scalar_features, vectors], dtype=np.float32)),
        ):
            for name in REGRESSIONS:
                predict = partial(_fit_and_predict, build_regressor(name, bool(suffix), seed))
                predictions[name + suffix, protocol] = predict_out_of_fold(predict, features, gold, folds)
                progress.update("fitting regressions", len(predictions), model_count)
    return predictions


def compute_importances(pairs: Sequence[Pair], measure_vectors: MeasureVectors) -> pd.DataFrame:
    """Return the importance of each cosine and vector of `measure_vectors` for predicting the scores of `pairs`.

    An importance is the feature's fraction of the total absolute coefficients of LassoCV+v.
    """
    names, vectors = _build_paper_vector_features(pairs, measure_vectors)
    features, is_training = np.hstack([measure_vectors.cosines, vectors]), np.array([pair.training for pair in pairs])
    row_mask = ~np.isnan(features).any(axis=1) & (is_training if is_training.any() else True)
    magnitudes = np.full(features.shape[1], np.nan)
    if row_mask.sum() >= MIN_TRAINING_PAIRS:
        gold = np.array([pair.gold for pair in pairs])
        magnitudes = np.abs(_fit_model(build_regressor("LassoCV", True, 0), features[row_mask], gold[row_mask]).coef_)
    importances = np.r_[magnitudes[: len(MEASURES)], magnitudes[len(MEASURES) :].reshape(len(names), -1).sum(axis=1)]
    return pd.DataFrame(
        {"feature": [*MEASURES, *(f"{name}+v" for name in names)], "importance": importances / (importances.sum() or 1)}
    )


def _build_paper_vector_features(
    pairs: Sequence[Pair], measure_vectors: MeasureVectors
) -> tuple[list[str], FeatureMatrix]:
    second_names = _SENSE_NAMES if pairs[0].second.given else _SECOND_NAMES
    names = np.array([_FIRST_NAMES, second_names]).T  # (measures, 2 sides)
    return names[names != ""].tolist(), measure_vectors.vectors[:, names != ""].reshape(len(pairs), -1)


def _build_symmetric_vector_features(measure_vectors: MeasureVectors) -> FeatureMatrix:
    """Return the elementwise product (rescaled to the magnitude of a component) and the absolute difference."""
    first, second = measure_vectors.vectors[:, :, 0], measure_vectors.vectors[:, :, 1]
    features = np.hstack([first * second * first.shape[-1] ** 0.5, np.abs(first - second)])
    return features.reshape(len(first), -1)


def _fit_model(model: Any, features: FeatureMatrix, gold: DoubleArray) -> Any:
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):  # a forest validates each tree
        warnings.simplefilter("ignore", ConvergenceWarning)  # from small penalties that the inner folds reject
        return model.fit(features, gold)


def _fit_and_predict(model: Any, train: FeatureMatrix, gold: DoubleArray, test: FeatureMatrix) -> DoubleArray:
    return np.asarray(_fit_model(model, train, gold).predict(test))
