"""The features of each retrieved (query, candidate parent) pair. Stored weights depend on their order."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gogi.arrays import FloatArray, Matrix, normalize_rows
from gogi.models.features.edges import EdgeSet
from gogi.models.features.lemma_mentions import GLOSS_MENTIONS
from gogi.models.features.representations import Representations
from gogi.models.reranker.retrieval import Retrieval, Retriever
from gogi.models.reranker.sense_index import QuerySet, SenseIndex, sum_parent_lemmas
from gogi.models.scoring.kernels import IndexMatrix, compute_row_products

_LEMMA_MATCHES = (*GLOSS_MENTIONS, "lemma_suffix")
# The query's representation, and the candidate's.
_TEXT_PAIRS = [
    *(
        (f"{query}{suffix}", f"{candidate}{suffix}")
        for suffix in ("", "_ngrams", "_mean", "_transformer")
        for query in ("gloss", "lemma")
        for candidate in ("gloss", "lemma")
    ),
    *((name, name) for name in ("all", "topic", "topic_transformer", "lemmas", "headword")),
    *((name, name) for name in ("mention_at_start", "mention_at_end")),
    ("genus", "lemma"),
    ("genus_mean", "lemma_mean"),
    ("lemmas", "mention"),
    *((name, "lemmas") for name in _LEMMA_MATCHES),
]
# These are compared with their sums over the candidate's children.
_CHILD_REPRESENTATIONS = (
    "mention",
    "mention_at_start",
    "mention_at_end",
    "lemma_suffix",
    "gloss",
    "lemma_ngrams",
    "lemmas",
)
_MAX_REGRESSION_EDGES, _RIDGE_PENALTY = 50_000, 3
_DENSE_NAMES = ("topic", "topic_transformer", "gloss_transformer", "lemma_transformer")


class CandidateFeaturizer:
    """It sees only `edges`, which must not hold a query's own edges if its result is to be trained or tested on."""

    def __init__(self, index: SenseIndex, edges: EdgeSet) -> None:
        self.senses, self.edges, self.retriever = index.representations, edges, Retriever(index, edges)

    def compute_features(
        self, queries: QuerySet, extra_candidates: IndexMatrix | None = None
    ) -> tuple[IndexMatrix, FloatArray]:
        """Return the candidates, and (queries, candidates, features). The first feature is the retrieval score."""
        retrieval = self.retriever.retrieve_candidates(queries, extra_candidates)
        representations, candidates = queries.representations, retrieval.candidates
        columns = [
            *self._compute_retrieval_features(retrieval),
            *self._compute_text_features(representations, candidates),
            *self._compute_graph_features(representations, candidates),
        ]
        features = np.empty((*candidates.shape, len(columns) + self._sense_features.shape[1]), np.float32)
        features[:, :, : len(columns)] = np.array(columns).transpose(1, 2, 0)
        features[:, :, len(columns) :] = self._sense_features[candidates]
        return candidates, features

    @cached_property
    def _child_sums(self) -> Representations:
        sums = {name: self.edges.child_matrix @ self.senses[name] for name in _CHILD_REPRESENTATIONS}
        dense_names = (name for name in _DENSE_NAMES if name in self.senses)
        return sums | {name: normalize_rows(self.edges.child_matrix @ self.senses[name]) for name in dense_names}

    @cached_property
    def _parent_projections(self) -> dict[str, tuple[FloatArray, FloatArray]]:
        """The mean child, and a ridge regression from a child's deviation from it to its parent's."""
        projections = {}
        sample = self.edges[np.arange(0, len(self.edges), 1 + len(self.edges) // _MAX_REGRESSION_EDGES)]
        for name in (name for name in (*_DENSE_NAMES, "opening") if name in self.senses):
            children, parents = self.senses[name][sample.children], self.senses[name][sample.parents]
            mean = children.sum(axis=0) / max(1, len(children))
            children -= mean
            covariance = children.T @ children + _RIDGE_PENALTY * np.eye(len(mean), dtype=np.float32)
            projections[name] = mean, np.linalg.solve(covariance, children.T @ parents)
        return projections

    @cached_property
    def _first_parents(self) -> IndexMatrix:
        """Each sense's first parent or -1, followed by a -1 for the padding index."""
        parents = np.full(self.edges.sense_count + 1, -1, np.int32)
        children, positions = np.unique(self.edges.children, return_index=True)
        parents[children] = self.edges.parents[positions]
        return parents

    @cached_property
    def _lemma_priors(self) -> Matrix:
        """For each sense and lemma, a prior probability that a mention of the lemma means that sense."""
        priors = self.retriever.weighted_lemmas.copy()
        priors.data /= np.bincount(priors.indices, priors.data).astype(np.float32)[priors.indices]
        return priors

    @cached_property
    def _sense_features(self) -> FloatArray:
        child_counts, lemmas = self.retriever.child_counts, self.senses["lemmas"]
        has_parent, lemma_counts = self._first_parents[:-1] >= 0, np.diff(lemmas.indptr)
        uniqueness = lemmas @ (1 / np.maximum(lemmas.sum(axis=0), 1)) / np.maximum(lemma_counts, 1)
        structure = np.log1p(child_counts), child_counts > 0, has_parent, has_parent | (child_counts > 0)
        sizes = self.senses["sizes"][:, [1, 3]]  # the length of the gloss, and the frequency of the lemmas in glosses
        return np.asarray(np.c_[*structure, np.log1p(lemma_counts), uniqueness, sizes], np.float32)

    def _compute_retrieval_features(self, retrieval: Retrieval) -> Iterator[FloatArray]:
        yield np.divide(retrieval.scores, np.maximum(retrieval.scores[:, :1], 1e-9), dtype=np.float32)
        for votes in retrieval.votes:
            yield np.log1p(compute_row_products(votes, self.retriever.identity, retrieval.candidates))

    def _compute_text_features(self, queries: Representations, candidates: IndexMatrix) -> Iterator[FloatArray]:
        for query_name, candidate_name in _TEXT_PAIRS:
            if query_name in queries:
                yield compute_row_products(queries[query_name], self.senses[candidate_name], candidates)

    def _compute_graph_features(self, queries: Representations, candidates: IndexMatrix) -> Iterator[FloatArray]:
        for name in _LEMMA_MATCHES:
            yield compute_row_products(queries[name], self._lemma_priors, candidates)
        child_counts, grandparents = self.retriever.child_counts[candidates], self._first_parents[candidates]
        for name in _CHILD_REPRESENTATIONS:
            sums = compute_row_products(queries[name], self._child_sums[name], candidates)
            yield np.log1p(sums)
            yield sums / (child_counts + 1)
        parent_lemmas = sum_parent_lemmas(queries)
        yield compute_row_products(parent_lemmas, self.senses["lemmas"], grandparents)
        yield np.log1p(compute_row_products(parent_lemmas, self._child_sums["lemmas"], candidates))
        for name, (mean, projection) in self._parent_projections.items():
            yield compute_row_products((queries[name] - mean) @ projection, self.senses[name], candidates)
        for name in _DENSE_NAMES:
            if name in queries:  # the candidate's children, its siblings and its parent
                yield compute_row_products(queries[name], self._child_sums[name], candidates)
                yield compute_row_products(queries[name], self._child_sums[name], grandparents)
                yield compute_row_products(queries[name], self.senses[name], grandparents)
