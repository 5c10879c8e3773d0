"""Ranks the parents of every edge's child, with a reranker that has seen none of that child's parent edges."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from gogi import progress
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.candidate_features import CandidateFeaturizer
from gogi.models.reranker.model import Ranking, rank_candidates, train_scorer
from gogi.models.reranker.sense_index import QuerySet
from gogi.tasks.placement.baselines import Baselines
from gogi.tasks.placement.dataset import Fold, PlacementData
from gogi.tasks.placement.training import TrainingPreparer, TrainingSetup

_QUERIES_PER_CHUNK = 4000  # just under the reranker's chunk size, as a chunk extends to a boundary between children


def cross_validate(preparer: TrainingPreparer, fold_count: int) -> pa.Table:
    """Return a row for each model and edge. See `_build_rank_table` for the columns."""
    data, tables, completed = preparer.data, [], 0
    total = sum(len(fold.edges) for fold in data.held_out) or len(data.edges)
    for training_edges, folds in data.split_folds(fold_count):
        for chunk_tables in _rank_folds(preparer, training_edges, folds, 1 if data.held_out else fold_count):
            tables += chunk_tables
            progress.update("ranking held-out edges", completed := completed + len(chunk_tables[0]), total)
    return pa.concat_tables(tables)


def _rank_folds(
    preparer: TrainingPreparer, training_edges: EdgeSet, folds: list[Fold], fit_count: int
) -> Iterator[list[pa.Table]]:
    """Yield each model's table for each chunk of queries. The featurizer is freed before the next one is built."""
    data, setup = preparer.data, preparer.prepare_training(training_edges)
    sense_ids = pa.array([text.sense_id for text in data.texts], pa.string())
    scorer = train_scorer(setup.index, training_edges, setup.children, fit_count)
    featurizer = CandidateFeaturizer(setup.index, training_edges)
    baselines = Baselines(featurizer.retriever)
    for partition, edges in folds:
        for chunk in _split_edges(edges):
            queries = _build_queries(data, setup, chunk)
            rankings = [("reranker", rank_candidates(featurizer, scorer, queries)), *baselines.rank_candidates(queries)]
            yield [_build_rank_table(model, partition, ranking, chunk, sense_ids) for model, ranking in rankings]


def _split_edges(edges: EdgeSet) -> Iterator[EdgeSet]:
    """Split `edges`, which are sorted by child, between children. Without edges, this yields one empty chunk."""
    boundaries = np.searchsorted(edges.children, edges.children[_QUERIES_PER_CHUNK::_QUERIES_PER_CHUNK])
    return (edges[rows] for rows in np.split(np.arange(len(edges)), boundaries))


def _build_queries(data: PlacementData, setup: TrainingSetup, edges: EdgeSet) -> QuerySet:
    if not (data.held_out and len(edges)):
        return setup.index.get_queries(edges.children)
    vectors = None if setup.transformer_vectors is None else setup.transformer_vectors[edges.children]
    return setup.index.build_queries([data.texts[child] for child in edges.children], vectors, np.full(len(edges), -1))


def _build_rank_table(model: str, partition: str, ranking: Ranking, edges: EdgeSet, sense_ids: pa.Array) -> pa.Table:
    """`better` lists the candidates that outrank the parent, if it was retrieved, other than the child's parents."""
    candidates = ranking.candidates
    is_target = candidates == edges.parents[:, None]
    is_retrieved, is_parent = is_target.any(axis=1), edges.mark_parents(candidates)
    scores = np.where(candidates >= 0, ranking.scores, -1)
    target_scores = np.where(is_retrieved, (scores * is_target).sum(axis=1), np.inf)[:, None]
    is_better = (scores > target_scores) & ~is_parent
    best = np.arange(len(edges)), scores.argmax(axis=1)
    columns = {
        "model": pa.repeat(model, len(edges)),
        "part": pa.repeat(partition, len(edges)),
        "sense_id": sense_ids.take(edges.children),
        "parent_id": sense_ids.take(edges.parents),
        "retrieved": is_retrieved,
        "better": pa.ListArray.from_arrays(
            np.r_[0, is_better.sum(axis=1).cumsum()], sense_ids.take(candidates[is_better])
        ),
        "tied": 1 + ((scores == target_scores) & ~is_parent).sum(axis=1),
        "prediction": sense_ids.take(pa.array(candidates[best], mask=candidates[best] < 0)),
        "score": np.maximum(scores[best], 0).astype(np.float32),
        "correct": is_parent[best],
    }
    return pa.table(columns)
