"""Joint training (Ishii and Sasaki, section 2.3): ConvE with each head encoded from its definition."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gogi.arrays import IntArray, ScoreMatrix
from gogi.config.model import HierarchyConfig
from gogi.models.base import SenseModel
from gogi.models.conve.encoder_start import fit_output_layer
from gogi.models.conve.table import TableConvE
from gogi.models.encoders.base import Collator, create_text_encoder
from gogi.models.inputs import ModelData, ModelInputs

_MAX_FITTED_SENSES = 10_000


class JointConvE(SenseModel, TableConvE):
    """Equation 3."""

    def __init__(self, data: ModelData, config: HierarchyConfig) -> None:
        super().__init__(data, config)
        self.encoder = create_text_encoder(data, self.dimensions, config.encoder)

    @property
    def dimensions(self) -> int:
        return self.config.conve.dimensions

    @property
    def learning_rate_multipliers(self) -> Mapping[str, float]:
        return {"conve.entities": self.config.joint.table_pace}

    @cached_property
    def collator(self) -> Collator:
        return self.encoder.build_collator(self.graph_inputs, self.device)

    @torch.no_grad()
    def prepare_training(self) -> None:
        if self.config.joint.encoder_start == "random" or (layer := self.encoder.output_layer) is None:
            return
        sense_count, features = len(self.graph.entities), list[Tensor]()
        senses = np.arange(0, sense_count, 1 + sense_count // _MAX_FITTED_SENSES)
        with layer.register_forward_pre_hook(lambda _, inputs: features.extend(inputs)):
            self.encoder.eval()(self.collator(senses))
        fit_output_layer(layer, features[0], self.conve.entities[senses])

    def collate_heads(self, heads: IntArray) -> Any:
        return self.collator(heads)

    def embed_heads(self, collated_heads: Any) -> Tensor:
        vectors: Tensor = self.encoder(collated_heads)
        return vectors

    def shuffle_examples(self, rng: np.random.Generator) -> list[IntArray]:
        if not self.config.joint.group_by_head:
            return super().shuffle_examples(rng)
        # With the examples of a head adjacent, a batch encodes its definition once for all of them.
        return [np.argsort(rng.permutation(len(self.graph.entities))[self.examples[0]], kind="stable")]

    def encode_senses(self, inputs: ModelInputs) -> Tensor:
        return self.encoder.encode_texts(inputs)

    @torch.no_grad()
    def score_new_senses(self, inputs: ModelInputs, relation: int) -> ScoreMatrix:
        """Average over `relation` and its inverse relation, which was trained on the inverse triples."""
        heads = self.eval().encode_senses(inputs)
        relations = [index for index in (relation, self.graph.inverse_relations[relation]) if index >= 0]
        logits = [self.conve(heads, torch.full((len(heads),), index, device=self.device)) for index in relations]
        return np.asarray(torch.stack(logits).mean(0).cpu())
