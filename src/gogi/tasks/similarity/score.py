"""Scores one set of vectors on one data set, by every method of the paper."""

from pathlib import Path

import numpy as np

from gogi.embeddings.sense_vectors import read_sense_vectors
from gogi.embeddings.word_vectors import read_vectors
from gogi.errors import GogiError
from gogi.io.formats import write_table
from gogi.tasks.similarity.measures import MEASURES, compute_measures
from gogi.tasks.similarity.pairs import read_pairs, read_source_name
from gogi.tasks.similarity.predictions import build_prediction_table, predict_from_measures
from gogi.tasks.similarity.regressions import compute_importances, predict_by_regressions


def score_vectors(
    pairs_path: Path, word_vectors_path: Path, sense_vectors_path: Path, seed: int, output_directory: Path
) -> None:
    """Write predictions.parquet and importance.parquet to `output_directory`, for the pairs in `pairs_path`.

    `word_vectors_path` and `sense_vectors_path` hold one vector set, and `seed` determines the folds and the models.
    Raises GogiError if the vectors cover no pair.
    """
    pairs = read_pairs(pairs_path)
    measure_vectors = compute_measures(pairs, read_vectors(word_vectors_path), read_sense_vectors(sense_vectors_path))
    if np.isnan(measure_vectors.cosines).all():
        message = (
            f"no pair has {word_vectors_path.stem} vectors for both its words. Check the columns and the language."
        )
        raise GogiError(message, read_source_name(pairs_path), 1)
    predictions = predict_from_measures(pairs, measure_vectors, MEASURES, seed) | predict_by_regressions(
        pairs, measure_vectors, seed
    )
    write_table(output_directory / "predictions.parquet", build_prediction_table(pairs, predictions))
    write_table(output_directory / "importance.parquet", compute_importances(pairs, measure_vectors))
