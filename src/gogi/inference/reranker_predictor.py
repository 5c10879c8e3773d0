"""Answers queries with the reranker. Without a transformer, this imports no torch."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gogi.arrays import FloatArray
from gogi.config.model import Config
from gogi.dictionary.triples import HYPERNYM
from gogi.inference.model_directory import SENSES_FILE, WEIGHTS_FILE
from gogi.inference.predictor import Parent
from gogi.io.formats import read_arrow_table
from gogi.models.reranker.model import rank_candidates
from gogi.models.reranker.sense_index import QuerySet, build_search_profiles
from gogi.models.reranker.storage import load_reranker
from gogi.models.scoring.kernels import compute_row_products, search_top_k
from gogi.text.token_tables import SenseText

if TYPE_CHECKING:
    from gogi.embeddings.transformer.encoder import PretrainedEncoder

_MIN_IDENTICAL_COSINE = 0.9999
_IDENTITY_SEARCH_DEPTH = 20


class RerankerPredictor:
    def __init__(self, directory: Path, config: Config) -> None:
        self._reranker, self._config = load_reranker(directory / WEIGHTS_FILE), config
        self._senses = read_arrow_table(directory / SENSES_FILE)

    @property
    def relations(self) -> list[str]:
        return [HYPERNYM]

    def encode_texts(self, texts: Sequence[SenseText]) -> FloatArray:
        """Return the whitened mean vectors: of the transformer if there is one, and otherwise of the words."""
        name = "topic_transformer" if self._transformer else "topic"
        vectors: FloatArray = self._build_queries(texts).representations[name]
        return vectors

    def rank_parents(self, texts: Sequence[SenseText], count: int, relation: str) -> list[list[Parent]]:
        queries, has_headword = self._build_queries(texts), np.array([bool(text.lemmas) for text in texts])
        queries = QuerySet(queries.representations, self._find_own_indices(texts, queries))
        rankings: list[list[Parent]] = [[] for _ in texts]
        for name, rows in (("headword", np.flatnonzero(has_headword)), ("definition", np.flatnonzero(~has_headword))):
            ranking = rank_candidates(self._reranker.featurizer, self._reranker.scorers[name], queries[rows])
            for row, candidates, scores in zip(rows, *ranking, strict=True):
                columns = np.flatnonzero(candidates >= 0)
                columns = columns[np.argsort(-scores[columns], kind="stable")[:count]]
                senses = (
                    self._senses.slice(index, 1).to_pylist()[0].values() for index in candidates[columns].tolist()
                )
                rankings[row] = [
                    Parent(score, *sense) for score, sense in zip(scores[columns].tolist(), senses, strict=True)
                ]
        return rankings

    @cached_property
    def _transformer(self) -> "PretrainedEncoder | None":
        if not (record := self._reranker.transformer):
            return None
        from gogi.embeddings.transformer.record import load_relocated_encoder

        encoder = load_relocated_encoder(record, self._config.transformer.name)
        if self._reranker.transformer_weights:
            encoder.load_weights(self._reranker.transformer_weights)
        return encoder

    @cached_property
    def _index_by_sense_id(self) -> dict[str, int]:
        return {sense_id: index for index, sense_id in enumerate(self._senses["sense_id"].to_pylist())}

    def _build_queries(self, texts: Sequence[SenseText]) -> QuerySet:
        vectors = self._transformer.encode_senses(texts) if self._transformer else None
        return self._reranker.index.build_queries(texts, vectors, np.full(len(texts), -1))

    def _find_own_indices(self, texts: Sequence[SenseText], queries: QuerySet) -> np.ndarray:
        """Return the dictionary's index of each query, or -1. A query without an id is matched by its text."""
        index, representations = self._reranker.index, queries.representations
        neighbors, _ = search_top_k(
            build_search_profiles(representations), index.neighbor_index, _IDENTITY_SEARCH_DEPTH
        )
        cosines, shared_lemmas = (
            compute_row_products(representations[name], index.representations[name], neighbors)
            for name in ("gloss", "lemmas")
        )
        # Equal lengths rule out extra words that are not in the dictionary's vocabulary.
        has_equal_length = index.representations["sizes"][neighbors, 1] == representations["sizes"][:, 1:2]
        has_no_headword = np.array([not text.lemmas for text in texts])[:, None]
        is_identical = (cosines > _MIN_IDENTICAL_COSINE) & has_equal_length & (has_no_headword | (shared_lemmas > 0))
        matches = np.where(is_identical.any(axis=1), neighbors[np.arange(len(texts)), is_identical.argmax(axis=1)], -1)
        return np.array(
            [self._index_by_sense_id.get(text.sense_id, match) for text, match in zip(texts, matches, strict=True)]
        )
