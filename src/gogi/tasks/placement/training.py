"""Prepares the reranker's sense index and training queries for a set of training edges."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gogi.arrays import FloatArray, IntArray
from gogi.embeddings.word_vectors import WordVectors
from gogi.io.formats import NamedArrays
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.retrieval import Retriever
from gogi.models.reranker.sense_index import SenseIndex, build_sense_index
from gogi.tasks.placement.dataset import PlacementData

# Takes edges and (edges, k) hard negatives, padded with -1. Returns every sense's vectors, and the encoder's weights.
FineTuner = Callable[[EdgeSet, np.ndarray], tuple[FloatArray, NamedArrays]]
_QUERIES_PER_CHUNK = 2048


@dataclass(frozen=True)
class TrainingSetup:
    index: SenseIndex
    children: IntArray  # shuffled: the senses whose edges the scorer may be fitted to
    transformer_vectors: FloatArray | None
    transformer_weights: NamedArrays  # empty unless the transformer was fine-tuned


@dataclass(frozen=True)
class TrainingPreparer:
    data: PlacementData
    word_vectors: WordVectors
    fine_tune: FineTuner | None = None

    @cached_property
    def frozen_index(self) -> SenseIndex:
        return self._build_index(self.data.transformer_vectors)

    def prepare_training(self, edges: EdgeSet) -> TrainingSetup:
        children = self.data.shuffle_children(edges)
        if not (self.fine_tune and len(edges)):
            return TrainingSetup(self.frozen_index, children, self.data.transformer_vectors, {})
        # The encoder fits its own training edges too well for the scorer to learn from those, so a third is reserved.
        reserved = children[: len(children) // 3]
        encoder_edges = edges[~np.isin(edges.children, reserved)]
        vectors, weights = self.fine_tune(encoder_edges, self._mine_negatives(encoder_edges))
        return TrainingSetup(self._build_index(vectors), reserved, vectors, weights)

    def _build_index(self, vectors: FloatArray | None) -> SenseIndex:
        size = self.data.dictionary_size
        return build_sense_index(self.data.texts[:size], self.word_vectors, None if vectors is None else vectors[:size])

    def _mine_negatives(self, edges: EdgeSet) -> np.ndarray:
        """Return each edge's retrieved candidates, best first, with -1 for its child's parents."""
        retriever = Retriever(self.frozen_index, edges)
        chunks = np.array_split(edges.children, 1 + len(edges) // _QUERIES_PER_CHUNK)
        queries = map(self.frozen_index.get_queries, chunks)
        candidates = np.concatenate([retriever.retrieve_candidates(chunk).candidates for chunk in queries])
        return np.where(edges.mark_parents(candidates), -1, candidates)
