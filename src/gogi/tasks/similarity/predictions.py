"""Each method's prediction for each pair, as a table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gogi.arrays import DoubleArray
from gogi.embeddings.word_vectors import WordVectors
from gogi.tasks.similarity.measures import MEASURES, MeasureVectors, compute_synset_measures
from gogi.tasks.similarity.pairs import Pair
from gogi.tasks.similarity.protocols import build_strict_folds, predict_from_measure

Predictions = dict[tuple[str, str], DoubleArray]  # by method and protocol; NaN where a pair is not scored


def predict_from_measures(
    pairs: Sequence[Pair], measure_vectors: MeasureVectors, measure_names: Sequence[str], seed: int
) -> Predictions:
    """Return each cosine of `measure_vectors` as a prediction for `pairs`, under both protocols.

    `measure_names` names the cosines, and `seed` determines the `strict` folds.
    """
    cosines, folds = measure_vectors.cosines, build_strict_folds(pairs, seed)
    is_covered = ~np.isnan(cosines).any(axis=1)
    predictions: Predictions = {}
    for name, values in zip(measure_names, cosines.T, strict=True):
        predictions[name, "paper"] = np.where(is_covered, values, np.nan)
        predictions[name, "strict"] = predict_from_measure(values, folds)
    return predictions


def build_encoder_predictions(
    datasets: Mapping[str, Sequence[Pair]], synsets: Mapping[str, WordVectors], seed: int
) -> pd.DataFrame:
    """Return the prediction table of each of `datasets` for each model's `synsets`, on the folds of `seed`."""
    tables = []
    for dataset, pairs in datasets.items():
        for model, vectors in synsets.items():
            predictions = predict_from_measures(pairs, compute_synset_measures(pairs, vectors), MEASURES[3:], seed)
            tables.append(build_prediction_table(pairs, predictions).assign(dataset=dataset, model=model))
    return pd.concat(tables, ignore_index=True)


def build_prediction_table(pairs: Sequence[Pair], predictions: Predictions) -> pd.DataFrame:
    """Return a row for each method and protocol of `predictions` and each of `pairs`, except training pairs."""
    rows = [row for row, pair in enumerate(pairs) if not pair.training]
    pair_table = pd.DataFrame(
        [(row, pairs[row].first.word, pairs[row].second.word, pairs[row].group, pairs[row].gold) for row in rows],
        columns=["pair", "word1", "word2", "group", "gold"],
    )
    tables = [
        pair_table.assign(method=method, protocol=protocol, predicted=values[rows])
        for (method, protocol), values in predictions.items()
    ]
    return pd.concat(tables, ignore_index=True)
