"""The model interfaces. A model in `gogi.config.registry.MODELS` is a subclass of `SenseModel`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from gogi.arrays import IntArray, ScoreMatrix
from gogi.config.model import HierarchyConfig
from gogi.dictionary.graph import Graph
from gogi.models.inputs import ModelData, ModelInputs, build_model_inputs


class TrainableModel(nn.Module, ABC):
    """What the trainer requires. An example is identified by its index."""

    shuffles_batches: ClassVar[bool] = False  # whether the batches of all groups are shuffled together

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def learning_rate_multipliers(self) -> Mapping[str, float]:
        """A factor on the learning rate, by prefix of the parameter name."""
        return {}

    @abstractmethod
    def shuffle_examples(self, rng: np.random.Generator) -> list[IntArray]:
        """Return one epoch's example indices in order, in groups. No batch mixes two groups."""

    @abstractmethod
    def collate_batch(self, example_indices: IntArray) -> Any:
        """Return the examples as tensors on the model's device. The result must not depend on the weights."""

    @abstractmethod
    def compute_loss(self, batch: Any) -> Tensor:
        """Return the scalar loss of a result of `collate_batch`."""


class LinkPredictor(TrainableModel):
    """Scores the entities of `graph` as targets of a query. It may learn from the training partition only."""

    # Whether a query has the same scores through its inverse triple, so that validation can rank it once.
    ties_inverse_relations: ClassVar[bool] = False

    def __init__(self, graph: Graph, config: HierarchyConfig) -> None:
        super().__init__()
        self.graph, self.config = graph, config

    def prepare_scoring(self) -> None:
        """Recompute any state that derives from the weights. This is called after each epoch."""

    @abstractmethod
    def score_candidates(self, heads: IntArray, relations: IntArray) -> ScoreMatrix:
        """Return a new (queries, entities) array of scores."""


class SenseModel(LinkPredictor):
    """A link predictor that reads text, and so generalizes to senses outside its graph.

    Of `config`, a model may read `encoder` and its own section. Those are saved with its weights.
    """

    def __init__(self, data: ModelData, config: HierarchyConfig) -> None:
        super().__init__(data.graph, config)
        self.data = data

    @cached_property
    def graph_inputs(self) -> ModelInputs:
        """The texts of the graph's senses."""
        data = self.data
        return build_model_inputs(data.texts, data.word_vectors, self.config.encoder, data.transformer_vectors)

    @property
    @abstractmethod
    def dimensions(self) -> int:
        """The size of a sense vector."""

    def prepare_training(self) -> None:
        """Initialize any weights that derive from the data. This is called after the initial weights are loaded."""

    @abstractmethod
    def encode_senses(self, inputs: ModelInputs) -> Tensor:
        """Return the (texts, dimensions) sense vectors of `inputs`, without gradients."""

    @abstractmethod
    def score_new_senses(self, inputs: ModelInputs, relation: int) -> ScoreMatrix:
        """Return (texts, entities) logits for the targets of `relation`, with `inputs` as heads outside the graph."""
