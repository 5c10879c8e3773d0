"""Filtered ranks: the rank of a query's target among all entities, after removing its other known targets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gogi.arrays import DoubleArray, IntArray, ScoreMatrix
from gogi.dictionary.graph import Graph, Queries

Scorer = Callable[[IntArray, IntArray], ScoreMatrix]  # heads, relations → a new (queries, entities) array
_MAX_SCORES_PER_CHUNK = 1 << 22
_MAX_QUERIES_PER_CHUNK = 512


@dataclass(frozen=True)
class Ranks:
    """A target is equally likely to have each rank from  better_counts + 1  to  better_counts + tie_counts."""

    better_counts: IntArray
    tie_counts: IntArray  # including the target
    predictions: IntArray  # an entity with the highest score

    def compute_reciprocal_ranks(self) -> DoubleArray:
        """Return the expectation over ties. Breaking them in either direction would bias a constant scorer."""
        worst_ranks = self.better_counts + self.tie_counts
        harmonic = np.r_[0, np.cumsum(1 / np.arange(1, worst_ranks.max(initial=0) + 1))]
        expected: DoubleArray = (harmonic[worst_ranks] - harmonic[self.better_counts]) / self.tie_counts
        return expected

    def compute_hits_at_k(self, k: int) -> DoubleArray:
        return np.clip(k - self.better_counts, 0, self.tie_counts) / self.tie_counts


def compute_ranks(scorer: Scorer, queries: Queries, graph: Graph) -> Ranks:
    """Rank the targets of `queries`. Raises FloatingPointError if a score is NaN or infinity."""
    chunk_size = min(_MAX_QUERIES_PER_CHUNK, max(1, _MAX_SCORES_PER_CHUNK // len(graph.entities)))
    columns = np.empty((3, len(queries)), np.int64)
    for start in range(0, len(queries), chunk_size):
        chunk = queries[start : start + chunk_size]
        scores = scorer(chunk.heads, chunk.relations)
        if not np.isfinite(scores.max()):
            raise FloatingPointError("a score is NaN or infinite")
        target_indices = np.arange(len(chunk)), chunk.targets
        target_scores = scores[target_indices]
        scores[graph.known_targets.find_targets(chunk.heads, chunk.relations)] = -np.inf
        scores[target_indices] = target_scores
        better_counts = (scores > target_scores[:, None]).sum(axis=1)
        tie_counts = (scores == target_scores[:, None]).sum(axis=1)
        columns[:, start : start + chunk_size] = better_counts, tie_counts, scores.argmax(axis=1)
    return Ranks(*columns)
