"""Estimates the probability that each edge has the wrong parent, and suggests another.

A classifier learns to tell the dictionary's edges from corrupted ones. It and the reranker behind its features are
cross-validated, so neither has seen the edge that it scores.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from gogi import progress
from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.devices.hardware import count_usable_cores
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.candidate_features import CandidateFeaturizer
from gogi.models.reranker.model import train_scorer
from gogi.models.reranker.retrieval import CANDIDATE_COUNT
from gogi.models.reranker.scorer import CandidateScorer
from gogi.models.reranker.sense_index import SenseIndex
from gogi.models.scoring.kernels import IndexMatrix, compute_row_products, remove_subtrees
from gogi.text.tfidf import normalize_matrix_rows

MIN_EDGE_COUNT = 30
ERROR_PRIOR = 0.05  # the fraction of wrong edges that the probabilities assume
_FOLD_COUNT, _QUERIES_PER_CHUNK, _MAX_TRAINING_EDGES = 5, 4096, 15_000
_ANCESTOR_DECAYS, _MAX_ANCESTOR_DISTANCE = (0.4, 0.9), 10


class EdgeScores(NamedTuple):
    """An element per edge."""

    probabilities: FloatArray  # that the parent is wrong
    suggestions: IntArray  # the best other parent, or -1


class _Examples(NamedTuple):
    features: FloatArray  # (edges, candidates, features): the edge's parent, and then wrong parents
    is_valid: np.ndarray  # (edges, candidates)
    suggestions: IntArray


def score_edges(index: SenseIndex, edges: EdgeSet) -> EdgeScores:
    """`edges` has at least MIN_EDGE_COUNT edges between the senses of `index`."""
    rng = np.random.default_rng(0)
    shuffled_children = rng.permutation(np.unique(edges.children))
    fold_by_sense = np.zeros(edges.sense_count, np.int64)
    fold_by_sense[shuffled_children] = np.arange(len(shuffled_children)) % _FOLD_COUNT
    folds, builder, blocks = fold_by_sense[edges.children], _ExampleBuilder(index, edges, rng), []
    order = np.argsort(folds, kind="stable")
    for fold in np.unique(folds):
        progress.update("cross-validating the parents", fold, _FOLD_COUNT)
        training_edges, rows = edges[folds != fold], np.flatnonzero(folds == fold)
        children = shuffled_children[fold_by_sense[shuffled_children] != fold]
        scorer, featurizer = (
            train_scorer(index, training_edges, children, _FOLD_COUNT),
            CandidateFeaturizer(index, training_edges),
        )
        chunks = np.array_split(rows, 1 + len(rows) // _QUERIES_PER_CHUNK)
        blocks += [builder.build_examples(edges[chunk], featurizer, scorer) for chunk in chunks]
    examples = _Examples(*(np.concatenate(arrays)[np.argsort(order)] for arrays in zip(*blocks, strict=True)))
    probabilities = np.zeros(len(edges), np.float32)
    with ThreadPoolExecutor(count_usable_cores()) as executor:
        futures = {}
        for fold in np.unique(folds):
            rows = rng.permutation(np.flatnonzero(folds != fold))[:_MAX_TRAINING_EDGES]
            futures[fold] = executor.submit(_classify_edges, examples, rows, examples.features[folds == fold, 0])
        for fold, future in futures.items():
            progress.update("scoring the edges", fold, _FOLD_COUNT)
            probabilities[folds == fold] = future.result()
    return EdgeScores(probabilities, examples.suggestions)


def _classify_edges(examples: _Examples, training_rows: IntArray, features: FloatArray) -> FloatArray:
    is_valid = examples.is_valid[training_rows]
    is_wrong = np.nonzero(is_valid)[1] > 0
    classifier = HistGradientBoostingClassifier(
        max_iter=120, max_leaf_nodes=12, max_features=0.3, l2_regularization=10, early_stopping=False, random_state=0
    )
    # OpenMP's threads spin at each tree node's barrier, which wastes most of their time on a busy machine.
    with threadpool_limits(1, "openmp"):
        classifier.fit(examples.features[training_rows][is_valid], is_wrong)
        logits = classifier.decision_function(features)
    likelihood_ratios = np.exp(logits) * (~is_wrong).sum() / is_wrong.sum()
    return np.asarray(1 - 1 / (1 + likelihood_ratios * ERROR_PRIOR / (1 - ERROR_PRIOR)), np.float32)


class _ExampleBuilder:
    def __init__(self, index: SenseIndex, edges: EdgeSet, rng: np.random.Generator) -> None:
        self._index, self._edges, self._rng = index, edges, rng
        self._ancestors = [_weight_ancestors(edges, decay) for decay in _ANCESTOR_DECAYS]

    def build_examples(self, edges: EdgeSet, featurizer: CandidateFeaturizer, scorer: CandidateScorer) -> _Examples:
        """Each of `edges` gets three wrong parents: any sense, another edge's parent, and a retrieved candidate."""
        rng, all_edges, rows = self._rng, self._edges, np.arange(len(edges))
        random_parents = rng.integers(edges.sense_count, size=len(edges)), rng.choice(all_edges.parents, len(edges))
        extra_candidates = np.c_[edges.parents, *random_parents].astype(np.int32)
        candidates, features = featurizer.compute_features(self._index.get_queries(edges.children), extra_candidates)
        # A descendant's ancestors would reveal the edge, and as a parent it would make a cycle.
        is_valid = remove_subtrees(candidates, edges.children, all_edges.child_matrix) >= 0
        is_other = is_valid & ~edges.mark_parents(candidates, all_edges)
        retrieved = np.s_[:, :CANDIDATE_COUNT]
        probabilities = scorer.compute_probabilities(features[retrieved], is_valid[retrieved])
        logits = scorer.network.compute_logits(features)
        best_logits = np.where(is_valid[retrieved], logits[retrieved], -50).max(axis=1, keepdims=True)

        hard_negatives = (rng.random(probabilities.shape) * is_other[retrieved]).argmax(axis=1)
        columns = np.c_[np.tile(CANDIDATE_COUNT + np.arange(3), (len(edges), 1)), hard_negatives]
        selected, selected_logits = candidates[rows[:, None], columns], logits[rows[:, None], columns]
        context_features = [
            selected_logits,
            selected_logits - best_logits,
            (probabilities[:, None] * (candidates[retrieved][:, None] == selected[:, :, None])).sum(axis=2),
            *(np.broadcast_to(reduce(probabilities, axis=1)[:, None], columns.shape) for reduce in (np.max, np.sum)),
            *self._compare_ancestors(candidates[retrieved], probabilities, selected),
        ]
        other_probabilities = np.where(is_other[retrieved], probabilities, -1)
        best_others = rows, other_probabilities.argmax(axis=1)
        return _Examples(
            np.dstack([features[rows[:, None], columns], *context_features]).astype(np.float32),
            is_other[rows[:, None], columns] | (np.arange(columns.shape[1]) == 0),
            np.where(is_other[best_others], candidates[best_others], -1),
        )

    def _compare_ancestors(
        self, candidates: IndexMatrix, probabilities: FloatArray, selected: IndexMatrix
    ) -> list[FloatArray]:
        """Return how near each of `selected` is, in the hierarchy, to the parents that the reranker predicts."""
        offsets = np.arange(len(candidates) + 1, dtype=np.int32) * candidates.shape[1]
        weights = np.sqrt(probabilities).ravel()
        predictions = csr_array(
            (weights, candidates.clip(0).ravel(), offsets), (len(candidates), self._edges.sense_count)
        )
        return [
            compute_row_products(normalize_matrix_rows(predictions @ ancestors), ancestors, selected)
            for ancestors in self._ancestors
        ]


def _weight_ancestors(edges: EdgeSet, decay: float) -> Matrix:
    """Return sparse (senses, senses): a sense and its ancestors, weighted by `decay` to the power of their distance."""
    total = level = eye_array(edges.sense_count, dtype=np.float32, format="csr")
    for _ in range(_MAX_ANCESTOR_DISTANCE):
        level = level @ edges.parent_matrix * np.float32(decay)
        total = total.maximum(level)
    return normalize_matrix_rows(total)
