"""Restores the trained models of two settings, and ranks their common queries. It trains nothing."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from gogi import progress
from gogi.embeddings.word_vectors import read_vectors
from gogi.models.model_files import ModelFiles
from gogi.models.storage import load_model
from gogi.tasks.hierarchy.common_ranking import rank_common_queries


def rerank_models(pairs: Sequence[tuple[ModelFiles, ModelFiles]]) -> pd.DataFrame:
    """Return the ranks of both models of each of `pairs` on their common queries, with the models' labels."""
    load_vectors = lru_cache(maxsize=1)(read_vectors)  # one set of word vectors can take gigabytes
    tables = []
    for pair_index, pair in enumerate(sorted(pairs, key=lambda pair: pair[0].vectors)):
        models = [load_model(files, load_vectors(files.vectors)) for files in pair]
        for files, model, other_model in zip(pair, models, reversed(models), strict=True):
            for partition in ("valid", "test"):
                ranks = rank_common_queries(model.score_candidates, model.graph, other_model.graph, partition)
                tables.append(ranks.assign(**files.labels))
        progress.update("ranking pairs of models", pair_index + 1, len(pairs))
    return pd.concat(tables, ignore_index=True)
