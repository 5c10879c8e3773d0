"""The features of each (context, candidate) pair that come from a pretrained transformer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy.sparse import csr_array

from gogi.arrays import FloatArray, IntArray, Matrix, normalize_rows
from gogi.dictionary.inventory import SenseInventory
from gogi.embeddings.transformer.cached_spans import format_span_key
from gogi.io.state import State
from gogi.models.features.whitening import Whitening, fit_whitening, whiten_vectors
from gogi.models.wsd.bi_encoder import ResidualProjection
from gogi.models.wsd.features import Features, PairBatch
from gogi.text.contexts import Context, build_gloss_context, list_example_contexts
from gogi.text.morphology import Analyzer

SpanFunction = Callable[[Sequence[Context]], FloatArray]  # as `SpanEncoder.encode_spans`
_BLOCKS = ("middle", "last", "text")
_WHITENING_BY_BLOCK = ("middle", "last", "last")  # blocks of one layer share a transform, so they are comparable
_MAX_DIMENSIONS, _VECTORS_PER_CHUNK = 384, 8192
_MAX_EXAMPLES_PER_SENSE = 3


@dataclass
class TransformerFeatures:
    """All its vectors are whitened, and have the shape (rows, blocks, dimensions)."""

    encode_spans: SpanFunction
    inventory: SenseInventory
    analyzer: Analyzer
    whitenings: dict[str, Whitening] = field(default_factory=dict)
    dictionary_vectors: dict[str, FloatArray] = field(default_factory=dict)  # of glosses and examples, by span key
    centroid_senses: IntArray = field(default_factory=lambda: np.empty(0, np.int64))
    centroids: FloatArray = field(default_factory=lambda: np.empty(0, np.float32))  # of the corpus's contexts
    projection: ResidualProjection | None = None

    def fit_whitenings(self, contexts: Sequence[Context]) -> None:
        vectors = self.encode_spans(contexts).astype(np.float32)
        samples = {"middle": vectors[:, 0], "last": vectors[:, 1:].reshape(-1, vectors.shape[2])}
        self.whitenings = {name: fit_whitening(rows, _MAX_DIMENSIONS) for name, rows in samples.items()}

    def encode_contexts(self, contexts: Sequence[Context]) -> FloatArray:
        """Return float16, as a corpus's vectors are large."""
        vectors = self.encode_spans(contexts)
        result = np.empty((*vectors.shape[:2], min(vectors.shape[2], _MAX_DIMENSIONS)), np.float16)
        for start in range(0, len(vectors), _VECTORS_PER_CHUNK):
            rows = slice(start, start + _VECTORS_PER_CHUNK)
            for block, name in enumerate(_WHITENING_BY_BLOCK):
                result[rows, block] = whiten_vectors(vectors[rows, block].astype(np.float32), self.whitenings[name])
        return result  # type: ignore[return-value]

    def encode_senses(self, senses: IntArray, definitions: Sequence[str]) -> tuple[FloatArray, FloatArray]:
        """Return the vectors of the glosses of `senses`, and the centroids of their examples. `senses` is not empty."""
        glosses, examples = list[Context](), list[list[Context]]()
        for index in senses.tolist():
            glosses.append(build_gloss_context(definitions[index], index, self.inventory))
            contexts = list_example_contexts(definitions[index], index, self.inventory, self.analyzer)
            examples.append(contexts[:_MAX_EXAMPLES_PER_SENSE])
        contexts = [*glosses, *(context for group in examples for context in group)]
        keys = list(map(format_span_key, contexts))
        if missing := {
            key: item for key, item in zip(keys, contexts, strict=True) if key not in self.dictionary_vectors
        }:
            self.dictionary_vectors.update(zip(missing, self.encode_contexts(list(missing.values())), strict=True))
        vectors = np.array([self.dictionary_vectors[key] for key in keys], np.float32)
        owners = np.repeat(np.arange(len(senses)), list(map(len, examples)))
        return vectors[: len(senses)], _average_vectors(_build_membership(owners, len(senses)), vectors[len(senses) :])

    def set_corpus(self, senses: IntArray, vectors: FloatArray) -> None:
        """Store the centroid of each sense's `vectors`, whose rows have the labels `senses`."""
        self.centroid_senses, owners = np.unique(senses, return_inverse=True)
        self.centroids = _average_vectors(_build_membership(owners, len(self.centroid_senses)), vectors)

    def compute_features(self, batch: PairBatch, definitions: Sequence[str]) -> Features:
        """Each name is `transformer/sense vector/block`. `batch` has a candidate."""
        glosses, examples = self.encode_senses(batch.senses, definitions)
        contexts, sense_vectors = self.encode_contexts(batch.contexts).astype(np.float32), {"gloss": glosses}
        sense_vectors["examples"] = examples
        if len(self.centroid_senses):
            own = _build_membership(batch.senses, len(self.inventory.sense_ids)).T.tocsr()
            links = {
                "corpus": own,
                "parents": own @ self.inventory.parents,
                "relatives": own @ self.inventory.relatives,
            }
            for name, matrix in links.items():
                sense_vectors[name] = _average_vectors(matrix[:, self.centroid_senses], self.centroids)

        def compare_blocks(context_block: int, vectors: FloatArray, sense_block: int) -> FloatArray:
            return batch.compute_products(contexts[:, context_block], np.ascontiguousarray(vectors[:, sense_block]))

        features = {
            f"transformer/{name}/{block_name}": compare_blocks(block, vectors, block)
            for name, vectors in sense_vectors.items()
            for block, block_name in enumerate(_BLOCKS)
        }
        features["transformer/gloss/last_to_text"] = compare_blocks(1, glosses, 2)
        features["transformer/gloss/text_to_last"] = compare_blocks(2, glosses, 1)
        if self.projection:
            flat_vectors = (vectors.reshape(len(vectors), -1) for vectors in (contexts, glosses))
            features["projection"] = batch.compute_products(*self.projection.project_arrays(*flat_vectors))
        return features

    def get_state(self) -> State:
        weights = self.projection.state_dict() if self.projection else {}
        return {
            "whitenings": self.whitenings,
            "keys": list(self.dictionary_vectors),
            "vectors": np.array(list(self.dictionary_vectors.values()), np.float16),
            "centroid_senses": self.centroid_senses,
            "centroids": self.centroids.astype(np.float16),
            "projection": {name: tensor.cpu().numpy() for name, tensor in weights.items()},
        }

    def load_state(self, state: State) -> None:
        self.whitenings, self.dictionary_vectors = (
            state["whitenings"],
            dict(zip(state["keys"], state["vectors"], strict=True)),
        )
        self.centroid_senses, self.centroids = state["centroid_senses"], state["centroids"].astype(np.float32)
        if weights := state.get("projection"):
            self.projection = ResidualProjection(self.centroids[0].size)
            self.projection.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


def _build_membership(owners: IntArray, owner_count: int) -> Matrix:
    return csr_array((np.ones(len(owners), np.float32), (owners, np.arange(len(owners)))), (owner_count, len(owners)))


def _average_vectors(weights: Matrix, vectors: FloatArray) -> FloatArray:
    sums = weights @ vectors.reshape(len(vectors), math.prod(vectors.shape[1:])).astype(np.float32, copy=False)
    return normalize_rows(sums.reshape(-1, *vectors.shape[1:]))
