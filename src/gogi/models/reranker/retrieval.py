"""Retrieves candidate parents: senses whose lemma the query mentions, its nearest neighbors, and their parents."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.sense_index import QuerySet, SenseIndex, build_search_profiles, sum_parent_lemmas
from gogi.models.scoring.kernels import (
    IndexMatrix,
    build_inverted_index,
    compute_row_products,
    remove_subtrees,
    search_top_k,
)

CANDIDATE_COUNT = 100
_NEIGHBOR_COUNT, _MENTIONED_SENSE_COUNT = 40, 60
# The weight in the retrieval score of a retrieved sense, of its parents and of its grandparents.
_NEIGHBOR_WEIGHTS, _MENTION_WEIGHTS, _TRANSFORMER_WEIGHTS = (0.35, 1, 0.15), (0.25, 0.05), (0.4, 0.5)
_TRANSFORMER_SEARCHES = (("topic_transformer", "topic_transformer"), ("gloss_transformer", "lemma_transformer"))


class Retrieval(NamedTuple):
    candidates: IndexMatrix  # (queries, CANDIDATE_COUNT)
    scores: FloatArray
    votes: list[Matrix]  # sparse (queries, senses): sums of the similarities of neighbors below each sense


@dataclass(frozen=True)
class Retriever:
    """It sees only `edges`, which must not hold a query's own edges if its result is to be trained or tested on."""

    index: SenseIndex
    edges: EdgeSet

    @cached_property
    def child_counts(self) -> FloatArray:
        return np.asarray(np.diff(self.edges.child_matrix.indptr), np.float32)

    @cached_property
    def weighted_lemmas(self) -> Matrix:
        """Each sense's lemmas, weighted by how often it is a parent."""
        return (diags_array(1 + np.log1p(self.child_counts)) @ self.index.representations["lemmas"]).tocsr()

    @cached_property
    def identity(self) -> Matrix:
        return eye_array(self.index.sense_count, dtype=np.float32, format="csr")

    @cached_property
    def _lemma_index(self) -> Matrix:
        return build_inverted_index(self.weighted_lemmas)

    def retrieve_candidates(self, queries: QuerySet, extra_candidates: IndexMatrix | None = None) -> Retrieval:
        """Each row of `extra_candidates` is appended to its query's candidates."""
        representations, parents = queries.representations, self.edges.parent_matrix
        neighbors = self._search(
            queries, build_search_profiles(representations), self.index.neighbor_index, _NEIGHBOR_COUNT
        )
        mentioned = self._search(queries, sum_parent_lemmas(representations), self._lemma_index, _MENTIONED_SENSE_COUNT)
        sources = [(neighbors, _NEIGHBOR_WEIGHTS), (mentioned, _MENTION_WEIGHTS)]
        votes = [neighbors @ parents, neighbors.power(3) @ parents]
        votes.append(votes[0] @ parents)
        if "topic_transformer" in representations:
            for query_name, sense_name in _TRANSFORMER_SEARCHES:
                sense_vectors = self.index.representations[sense_name]
                similar = self._search(queries, representations[query_name], sense_vectors.T, _NEIGHBOR_COUNT)
                sources.append((similar, _TRANSFORMER_WEIGHTS))
                votes += [similar @ parents, similar.power(4) @ parents]
        total = csr_array(neighbors.shape, dtype=np.float32)
        for matrix, weights in sources:
            for level, weight in enumerate(weights):
                matrix = matrix @ parents if level else matrix
                total += matrix * np.float32(weight)
        candidates, scores = search_top_k(total, self.identity, CANDIDATE_COUNT)
        candidates = self.remove_descendants(candidates, queries.sense_indices)
        if extra_candidates is not None:
            scores = np.c_[scores, compute_row_products(total, self.identity, extra_candidates)]
            candidates = np.c_[candidates, extra_candidates]
        return Retrieval(candidates, scores, votes)

    def remove_descendants(self, candidates: IndexMatrix, sense_indices: IntArray) -> IndexMatrix:
        """Replace by -1 each candidate that is the query itself, or a descendant of it."""
        return remove_subtrees(candidates, sense_indices, self.edges.child_matrix)

    def _search(self, queries: QuerySet, vectors: Matrix, index: Matrix, count: int) -> Matrix:
        """Return the sparse (queries, senses) scores of the best senses other than the query itself."""
        indices, values = search_top_k(vectors, index, count + 1)
        is_valid = (indices >= 0) & (indices != queries.sense_indices[:, None])
        is_valid &= is_valid.cumsum(axis=1) <= count
        offsets = np.r_[0, is_valid.sum(axis=1).cumsum()].astype(np.int32)
        return csr_array((values[is_valid], indices[is_valid], offsets), (len(queries), self.index.sense_count))
