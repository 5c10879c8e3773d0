"""Answers queries with a model of the hierarchy task."""

from collections.abc import Sequence

import numpy as np
import torch

from gogi.arrays import FloatArray
from gogi.config.model import Config
from gogi.embeddings.transformer.record import load_recorded_encoder
from gogi.embeddings.transformer.source import EncoderSource, relocate_encoder
from gogi.inference.predictor import Parent
from gogi.models.inputs import ModelInputs, build_model_inputs
from gogi.models.model_files import ModelFiles
from gogi.models.storage import load_model
from gogi.text.token_tables import SenseText


class SenseModelPredictor:
    def __init__(self, files: ModelFiles, config: Config, encoder_source: EncoderSource | None) -> None:
        self._model, self._transformer = load_model(files), None
        if files.transformer_vectors and (name := self._model.config.encoder.transformer):
            encoder = encoder_source or relocate_encoder(name, config.hierarchy.encoder.transformer)
            self._transformer = load_recorded_encoder(files.transformer_vectors, files.tokens, encoder)

    @property
    def relations(self) -> list[str]:
        return self._model.graph.forward_relations

    def encode_texts(self, texts: Sequence[SenseText]) -> FloatArray:
        if not texts:
            return np.empty((0, self._model.dimensions), np.float32)
        return self._model.encode_senses(self._build_inputs(texts)).numpy()

    def rank_parents(self, texts: Sequence[SenseText], count: int, relation: str) -> list[list[Parent]]:
        """The scores are a softmax over the graph's senses, other than the query itself."""
        candidates, rankings = self._model.data.texts, []
        logits = torch.as_tensor(
            self._model.score_new_senses(self._build_inputs(texts), self.relations.index(relation))
        )
        own_indices = {candidate.sense_id: index for index, candidate in enumerate(candidates)}
        for row, text in enumerate(texts):
            if text.sense_id in own_indices:
                logits[row, own_indices[text.sense_id]] = -torch.inf
        best = logits.softmax(dim=1).topk(min(count, len(candidates)))
        for text, scores, indices in zip(texts, best.values.tolist(), best.indices.tolist(), strict=True):
            parents = zip(scores, map(candidates.__getitem__, indices), strict=True)
            rankings.append(
                [
                    Parent(score, parent.sense_id, parent.headword, parent.definition)
                    for score, parent in parents
                    if parent.sense_id != text.sense_id
                ]
            )
        return rankings

    def _build_inputs(self, texts: Sequence[SenseText]) -> ModelInputs:
        vectors = self._transformer.encode_senses(texts) if self._transformer else None
        return build_model_inputs(texts, self._model.data.word_vectors, self._model.config.encoder, vectors)
