"""Ranks the parents of every edge's child, with a reranker that has seen none of that child's parent edges."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from gogi import progress
from gogi.arrays import IntArray
from gogi.embeddings.word_vectors import WordVectors
from gogi.evaluation.replicates import REPLICATE_COUNT, derive_seed
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.candidate_features import CandidateFeaturizer
from gogi.models.reranker.model import rank_candidates, train_scorer
from gogi.models.reranker.sense_index import QuerySet
from gogi.tasks.placement.baselines import Baselines
from gogi.tasks.placement.dataset import Fold, PlacementData
from gogi.tasks.placement.rank_tables import build_rank_table, split_edges
from gogi.tasks.placement.training import TrainingPreparer, TrainingSetup


def cross_validate(
    preparer: TrainingPreparer, fold_count: int, load_vectors: Callable[[int], WordVectors] | None = None
) -> pa.Table:
    """Return a row for each model and edge. See `build_rank_table` for the columns.

    Each fold has its own fit, and the word vectors that `load_vectors` returns for its replicate. Those of `preparer`
    are replicate 0, and without `load_vectors` they serve every fold.
    """
    data = preparer.data
    tables = []
    completed = 0
    total = sum(len(fold.edges) for fold in data.held_out) or len(data.edges)
    fit_count = 1 if data.held_out else fold_count
    for fold_index, (training_edges, folds) in enumerate(data.split_folds(fold_count)):
        setup = preparer.prepare_training(training_edges)
        if load_vectors and (replicate := fold_index % REPLICATE_COUNT):
            setup = replace(setup, index=setup.index.replace_word_vectors(load_vectors(replicate)))
        for chunk_tables in _rank_folds(data, setup, training_edges, folds, fold_index, fit_count):
            tables += chunk_tables
            progress.update("ranking held-out edges", completed := completed + len(chunk_tables[0]), total)
    return pa.concat_tables(tables)


def _rank_folds(
    data: PlacementData,
    setup: TrainingSetup,
    training_edges: EdgeSet,
    folds: list[Fold],
    fold_index: int,
    fit_count: int,
) -> Iterator[list[pa.Table]]:
    """Yield each model's table for each chunk of queries. The featurizer is freed before the next one is built."""
    sense_ids = pa.array([text.sense_id for text in data.texts], pa.string())
    build_queries = partial(_build_queries, data, setup)
    seed = derive_seed(data.fold_seed, fold_index)
    scorer = train_scorer(setup.index, training_edges, setup.children, fit_count, build_queries, seed)
    featurizer = CandidateFeaturizer(setup.index, training_edges)
    baselines = Baselines(featurizer.retriever)
    for partition, edges in folds:
        for chunk in split_edges(edges):
            queries = build_queries(chunk.children)
            rankings = [("reranker", rank_candidates(featurizer, scorer, queries)), *baselines.rank_candidates(queries)]
            yield [
                build_rank_table(model, partition, fold_index, ranking, chunk, sense_ids) for model, ranking in rankings
            ]


def _build_queries(data: PlacementData, setup: TrainingSetup, children: IntArray) -> QuerySet:
    """A query has its sense's own row of the index, unless it is masked or held out."""
    rows = np.array([data.masked_rows.get(data.texts[child].sense_id, child) for child in children.tolist()], np.int64)
    if (rows < data.dictionary_size).all():
        return setup.index.get_queries(children)
    vectors = None if setup.transformer_vectors is None else setup.transformer_vectors[rows]
    sense_indices = np.where(children < data.dictionary_size, children, -1)
    return setup.index.build_queries([data.texts[row] for row in rows], vectors, sense_indices)
