"""Scores a context against its candidate senses by the dot product of two learned encodings."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from gogi.arrays import FloatArray, IntArray
from gogi.devices.precision import move_to_device
from gogi.dictionary.inventory import SenseInventory
from gogi.models.base import TrainableModel
from gogi.models.wsd.instances import Instance, list_pairs

LOGIT_SCALE = 20
_INSTANCES_PER_LEMMA_RUN = 4  # consecutive instances of one lemma share their candidates' encodings
_BALANCE_EXPONENT = 0.5  # an instance's weight is its sense's frequency to this negative power
_IN_BATCH_WEIGHT = 0.5  # of the loss against all senses of the batch


class ContextBatch(NamedTuple):
    inputs: Any
    is_candidate: Tensor  # (instances, senses)
    targets: Tensor  # (instances,)
    weights: Tensor


class BiEncoderObjective(TrainableModel):
    """An example is one of `instances`, whose first gold sense must be among its candidates."""

    def __init__(self, instances: Sequence[Instance], inventory: SenseInventory) -> None:
        super().__init__()
        self.instances, self.inventory = instances, inventory
        counts = Counter(instance.gold[0] for instance in instances)
        self.weights = np.array([counts[instance.gold[0]] ** -_BALANCE_EXPONENT for instance in instances], np.float32)
        self.lemma_indices = np.unique([instance.lemma for instance in instances], return_inverse=True)[1]

    @abstractmethod
    def collate_inputs(self, instance_indices: IntArray, senses: IntArray) -> Any:
        """Return the input of `compute_logits`."""

    @abstractmethod
    def compute_logits(self, inputs: Any) -> Tensor:
        """Return (instances, senses)."""

    def shuffle_examples(self, rng: np.random.Generator) -> list[IntArray]:
        by_lemma = np.lexsort((rng.random(len(self.instances)), self.lemma_indices))
        run_keys = rng.random(len(by_lemma))[np.arange(len(by_lemma)) // _INSTANCES_PER_LEMMA_RUN]
        return [by_lemma[np.argsort(run_keys, kind="stable")]]

    def collate_batch(self, example_indices: IntArray) -> ContextBatch:
        instances = [self.instances[index] for index in example_indices]
        pairs = list_pairs(instances, self.inventory)
        senses, columns = np.unique(pairs.senses, return_inverse=True)
        is_candidate = np.zeros((len(instances), len(senses)), bool)
        is_candidate[pairs.rows, columns] = True
        targets, weights = np.searchsorted(senses, [item.gold[0] for item in instances]), self.weights[example_indices]
        tensors = (move_to_device(array, self.device) for array in (is_candidate, targets, weights / weights.sum()))
        return ContextBatch(self.collate_inputs(example_indices, senses), *tensors)

    def compute_loss(self, batch: ContextBatch) -> Tensor:
        logits = self.compute_logits(batch.inputs).float()
        own_losses, in_batch_losses = (
            functional.cross_entropy(values, batch.targets, reduction="none")
            for values in (logits.masked_fill(~batch.is_candidate, -torch.inf), logits)
        )
        return (own_losses + _IN_BATCH_WEIGHT * in_batch_losses) @ batch.weights


class Projection(nn.Module):
    """Maps fixed context vectors and sense vectors to a common space."""

    @abstractmethod
    def forward(self, contexts: Tensor, senses: Tensor) -> tuple[Tensor, Tensor]:
        """Return the encodings, whose dot products are logits."""

    @torch.no_grad()
    def project_arrays(self, contexts: FloatArray, senses: FloatArray) -> tuple[FloatArray, FloatArray]:
        projected_contexts, projected_senses = self.cpu().eval()(torch.from_numpy(contexts), torch.from_numpy(senses))
        return projected_contexts.numpy(), projected_senses.numpy()


class ResidualProjection(Projection):
    """For vectors of one encoder. It starts as their cosine similarity, which suits senses without training data."""

    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.context_network, self.sense_network = (build_perceptron(dimensions, 512, dimensions) for _ in range(2))

    def forward(self, contexts: Tensor, senses: Tensor) -> tuple[Tensor, Tensor]:
        contexts, senses = (vectors * (vectors.shape[1] / 3) ** 0.5 for vectors in (contexts, senses))
        contexts, senses = contexts + self.context_network(contexts), senses + self.sense_network(senses)
        return LOGIT_SCALE * functional.normalize(contexts, dim=1), functional.normalize(senses, dim=1)


class ProjectionObjective(BiEncoderObjective):
    """`context_vectors` has a row for each of `instances`, and `sense_vectors` for each of the sorted `senses`."""

    def __init__(
        self,
        projection: Projection,
        instances: Sequence[Instance],
        inventory: SenseInventory,
        context_vectors: FloatArray,
        senses: IntArray,
        sense_vectors: FloatArray,
    ) -> None:
        super().__init__(instances, inventory)
        self.projection, self.context_vectors = projection, context_vectors
        self.senses, self.sense_vectors = senses, sense_vectors

    def collate_inputs(self, instance_indices: IntArray, senses: IntArray) -> list[Tensor]:
        arrays = self.context_vectors[instance_indices], self.sense_vectors[np.searchsorted(self.senses, senses)]
        return [move_to_device(array, self.device).float() for array in arrays]

    def compute_logits(self, inputs: list[Tensor]) -> Tensor:
        contexts, senses = self.projection(*inputs)
        logits: Tensor = contexts @ senses.T
        return logits


def build_perceptron(input_size: int, hidden_size: int, output_size: int) -> nn.Sequential:
    """Its initial output is zero."""
    output_layer = nn.Linear(hidden_size, output_size, bias=False)
    nn.init.zeros_(output_layer.weight)
    return nn.Sequential(nn.Linear(input_size, hidden_size), nn.GELU(), nn.Dropout(0.1), output_layer)
