"""Init (Ishii and Sasaki, section 2.3): ConvE on the triples alone, with head vectors from its entity table."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gogi.arrays import IntArray, ScoreMatrix
from gogi.config.model import HierarchyConfig
from gogi.devices.precision import move_to_device, use_mixed_precision
from gogi.dictionary.graph import Graph
from gogi.models.base import LinkPredictor
from gogi.models.conve.loss import compute_smoothed_cross_entropy
from gogi.models.conve.network import ConvE


class ConvEBatch(NamedTuple):
    heads: Any  # from `collate_heads`
    relations: Tensor
    target_rows: Tensor  # with `target_columns`, the positives in the (batch, entities) logits
    target_columns: Tensor


class TableConvE(LinkPredictor):
    """An example is a (head, relation) pair with all its training targets."""

    def __init__(self, graph: Graph, config: HierarchyConfig) -> None:
        super().__init__(graph, config)
        self.conve = ConvE(len(graph.entities), len(graph.relations), config.conve)

    @cached_property
    def examples(self) -> tuple[IntArray, IntArray]:
        """The head and the relation of each example."""
        return self.graph.training_targets.list_pairs()

    def collate_heads(self, heads: IntArray) -> Any:
        return move_to_device(heads, self.device)

    def embed_heads(self, collated_heads: Any) -> Tensor:
        return functional.embedding(collated_heads, self.conve.entities)

    def shuffle_examples(self, rng: np.random.Generator) -> list[IntArray]:
        return [np.argsort(rng.permutation(len(self.examples[0])), kind="stable")]

    def collate_batch(self, example_indices: IntArray) -> ConvEBatch:
        heads, relations = (column[example_indices] for column in self.examples)
        arrays = relations, *self.graph.training_targets.find_targets(heads, relations)
        return ConvEBatch(self.collate_heads(heads), *(move_to_device(array, self.device) for array in arrays))

    def compute_loss(self, batch: ConvEBatch) -> Tensor:
        with use_mixed_precision(batch.relations.device):
            logits = self.conve(self.embed_heads(batch.heads), batch.relations)
        smoothing = self.config.conve.label_smoothing
        return compute_smoothed_cross_entropy(logits.float(), batch.target_rows, batch.target_columns, smoothing)

    @torch.no_grad()
    def score_candidates(self, heads: IntArray, relations: IntArray) -> ScoreMatrix:
        self.eval()
        logits = self.conve(self.embed_heads(self.collate_heads(heads)), move_to_device(relations, self.device))
        return np.asarray(logits.cpu())
