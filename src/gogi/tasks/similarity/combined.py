"""`combined`: the mean of four regressions on the paper's measures and on wordnet, gloss and graph features.

It was developed on SCWS and the word-to-sense train file, and never tuned on a test set.
"""

import itertools
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from gogi import progress
from gogi.arrays import DoubleArray
from gogi.tasks.similarity.pairs import Pair
from gogi.tasks.similarity.predictions import Predictions
from gogi.tasks.similarity.protocols import (
    FeatureMatrix,
    build_strict_folds,
    impute_missing_values,
    predict_out_of_fold,
)

Regressor = Callable[[FeatureMatrix], DoubleArray]
_MAX_Z_SCORE = 4  # a rare binary feature would otherwise have a very large standardized value


def predict_combined(pairs: Sequence[Pair], features: DoubleArray, seed: int) -> Predictions:
    """Return out-of-fold predictions for `pairs` from `features`, on the `strict` folds of `seed`."""
    gold = np.array([pair.gold for pair in pairs])
    missing_indicators = np.unique(np.isnan(features), axis=1)
    folds = build_strict_folds(pairs, seed)
    completed_counts = itertools.count()

    def predict_fold(train: FeatureMatrix, train_gold: DoubleArray, test: FeatureMatrix) -> DoubleArray:
        progress.update("fitting combined", next(completed_counts), len(folds))
        return _fit_ensemble(seed, train, train_gold)(test)

    predicted = predict_out_of_fold(predict_fold, np.hstack([features, missing_indicators]), gold, folds)
    return {("combined", "strict"): predicted}


def fit_combined(features: DoubleArray, gold: DoubleArray, seed: int) -> Regressor:
    """Fit to all of `features`, and return a function from other pairs' features to their scores."""
    indicator_columns = np.unique(np.isnan(features), axis=1, return_index=True)[1]

    def complete_features(values: FeatureMatrix) -> FeatureMatrix:
        return np.hstack([impute_missing_values(features, values)[1], np.isnan(values)[:, indicator_columns]])

    predict_scores = _fit_ensemble(seed, complete_features(features), gold)
    return lambda values: predict_scores(complete_features(values))


def _fit_ensemble(seed: int, train: FeatureMatrix, gold: DoubleArray) -> Regressor:
    scaler, mean, standard_deviation = StandardScaler().fit(train), gold.mean(), gold.std() or 1

    def standardize_features(features: FeatureMatrix) -> FeatureMatrix:
        return np.asarray(scaler.transform(features).clip(-_MAX_Z_SCORE, _MAX_Z_SCORE))

    models = [
        RidgeCV(np.logspace(0, 4, 17)),
        SVR(C=2, gamma=0.1 / train.shape[1], epsilon=0.3),
        ExtraTreesRegressor(100, min_samples_leaf=3, max_features=0.33, random_state=seed),
        GradientBoostingRegressor(
            n_estimators=200,
            learning_rate=0.03,
            subsample=0.6,
            max_features=0.15,
            min_samples_leaf=8,
            max_depth=4,
            random_state=seed,
        ),
    ]
    for model in models:
        model.fit(standardize_features(train), (gold - mean) / standard_deviation)

    def predict_scores(features: FeatureMatrix) -> DoubleArray:
        predicted: DoubleArray = np.mean([model.predict(standardize_features(features)) for model in models], axis=0)
        return predicted * float(standard_deviation) + float(mean)

    return predict_scores
