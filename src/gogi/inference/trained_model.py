"""A trained model, loaded from its directory. It encodes definitions and ranks their parents."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from gogi import progress
from gogi.arrays import FloatArray
from gogi.cleaning.lookup import build_lookup
from gogi.config.model import Config
from gogi.dictionary.model import Sense
from gogi.dictionary.triples import HYPERNYM
from gogi.embeddings.transformer.source import EncoderSource
from gogi.errors import GogiError
from gogi.inference.model_directory import (
    RERANKER,
    check_weights,
    list_lookup_files,
    list_model_files,
    load_source_texts,
    read_model_manifest,
)
from gogi.inference.predictor import Parent, Predictor
from gogi.inference.preprocessing import TextPreprocessor
from gogi.text.token_tables import SenseText

_ENCODE_BATCH_SIZE, _PLACE_BATCH_SIZE = 16_384, 512


class TrainedModel:
    def __init__(self, directory: Path, config: Config, encoder_source: EncoderSource | None = None) -> None:
        """`config` is the user's, and supplies only what a model directory cannot contain.

        `encoder_source` is the model's transformer, if the caller has resolved it already.
        """
        self.directory, self.manifest, self._config = directory, read_model_manifest(directory), config
        check_weights(directory, self.manifest.weights_sha256)
        self._source_texts = load_source_texts(directory)
        lookup = build_lookup([], *list_lookup_files(directory, self.manifest))
        self._preprocessor = TextPreprocessor(self.manifest, config, lookup)
        self._predictor = self._load_predictor(encoder_source)

    @property
    def is_calibrated(self) -> bool:
        """Whether the scores of `place` are calibrated probabilities."""
        return self.manifest.labels["model"] == RERANKER

    def encode(self, definitions: Sequence[str | Sense]) -> FloatArray:
        """Return a (definitions, dimensions) array. Each text is cleaned and tokenized as in training."""
        if self._encoder_model:
            return self._encoder_model.encode(definitions)
        batches = list(map(self._predictor.encode_texts, self._iterate_batches(definitions, _ENCODE_BATCH_SIZE)))
        return np.concatenate(batches or [self._predictor.encode_texts([])])

    def place(self, definitions: Sequence[str | Sense], top: int = 5, relation: str = HYPERNYM) -> list[list[Parent]]:
        """Return up to `top` probable parents of each definition; in a pre-split graph, the tails of `relation`.

        Raises:
            GogiError: the model's graph has no such relation.
        """
        if relation not in (relations := self._predictor.relations):
            raise GogiError(
                f"this model has no relation `{relation}`. Name one with --relation: {', '.join(relations)}."
            )
        batches = self._iterate_batches(definitions, _PLACE_BATCH_SIZE)
        rankings = (parents for texts in batches for parents in self._predictor.rank_parents(texts, top, relation))
        get_text = self._source_texts.get_text
        return [
            [parent._replace(definition=get_text(parent.sense_id, parent.definition)) for parent in parents]
            for parents in rankings
        ]

    @cached_property
    def _encoder_model(self) -> "TrainedModel | None":
        """The hierarchy model that supplies a reranker's sense vectors."""
        subdirectory = self.manifest.encoder_directory
        return TrainedModel(self.directory / subdirectory, self._config) if subdirectory else None

    def _load_predictor(self, encoder_source: EncoderSource | None) -> Predictor:
        if self.manifest.labels["model"] == RERANKER:
            from gogi.inference.reranker_predictor import RerankerPredictor

            return RerankerPredictor(self.directory, self._config)
        from gogi.inference.sense_model_predictor import SenseModelPredictor

        return SenseModelPredictor(list_model_files(self.directory, self.manifest), self._config, encoder_source)

    def _iterate_batches(self, definitions: Sequence[str | Sense], batch_size: int) -> Iterator[list[SenseText]]:
        if isinstance(definitions, str | Sense):
            raise TypeError("`definitions` must be a list, not a single definition")
        definitions = list(definitions)
        for start in range(0, len(definitions), batch_size):
            texts = self._preprocessor.build_texts(definitions[start : start + batch_size])
            yield texts
            progress.update("processing definitions", start + len(texts), len(definitions))
