"""Trains the reranker on a set of edges, and ranks candidate parents with it."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gogi.arrays import FloatArray, IntArray
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.candidate_features import CandidateFeaturizer
from gogi.models.reranker.scorer import CandidateScorer, fit_scorer
from gogi.models.reranker.sense_index import QuerySet, SenseIndex
from gogi.models.scoring.kernels import IndexMatrix
from gogi.models.scoring.softmax import TrainingSet

_MAX_QUERIES_PER_FIT, _MAX_QUERIES_PER_JOB = 12_000, 20_000  # these bound the memory, and the time
_MAX_HIDDEN_FRACTION = 0.125
_QUERIES_PER_CHUNK = 4096  # the queries of a chunk share their candidates' rows in the CPU cache


class Ranking(NamedTuple):
    """Each query's candidates, in no particular order. The index -1 is padding."""

    candidates: IndexMatrix
    scores: FloatArray


def train_scorer(
    index: SenseIndex,
    edges: EdgeSet,
    children: IntArray,
    fit_count: int,
    get_queries: Callable[[IntArray], QuerySet] | None = None,
    seed: int = 0,
) -> CandidateScorer:
    """Fit a scorer to the edges of the first `children`, which should be shuffled. The job has `fit_count` such fits.

    The queries are split into groups. A group's edges are all hidden from its retrieval and features, as a new
    sense's are. `get_queries` maps sense indices to queries; by default, they have the dictionary's own texts.
    """
    children, get_queries = (
        children[: min(_MAX_QUERIES_PER_FIT, _MAX_QUERIES_PER_JOB // fit_count)],
        get_queries or index.get_queries,
    )
    group_size = max(1, _MAX_HIDDEN_FRACTION * len(np.unique(edges.children)))
    blocks = []
    for group in np.array_split(children, max(1, math.ceil(len(children) / group_size))):
        is_hidden = np.isin(edges.children, group)
        hidden_edges, featurizer = edges[is_hidden], CandidateFeaturizer(index, edges[~is_hidden])
        candidates, features = featurizer.compute_features(get_queries(hidden_edges.children))
        is_target = candidates == hidden_edges.parents[:, None]
        is_candidate = is_target | ((candidates >= 0) & ~hidden_edges.mark_parents(candidates))
        blocks.append(
            TrainingSet(features, is_candidate, np.where(is_target.any(axis=1), is_target.argmax(axis=1), -1))
        )
    return fit_scorer(TrainingSet(*map(np.concatenate, zip(*blocks, strict=True))), seed)


def rank_candidates(featurizer: CandidateFeaturizer, scorer: CandidateScorer, queries: QuerySet) -> Ranking:
    """The scores are calibrated probabilities."""
    rankings = []
    for chunk in _split_queries(queries):
        candidates, features = featurizer.compute_features(chunk)
        rankings.append(Ranking(candidates, scorer.compute_probabilities(features, candidates >= 0)))
    return Ranking(*map(np.concatenate, zip(*rankings, strict=True)))


def _split_queries(queries: QuerySet) -> Iterator[QuerySet]:
    """Without queries, this yields one empty chunk."""
    for start in range(0, max(1, len(queries)), _QUERIES_PER_CHUNK):
        yield queries[start : start + _QUERIES_PER_CHUNK]
