"""Fine-tunes the transformer as a bi-encoder, so that a child's vectors are close to its parent's."""

import hashlib
import logging
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gogi.arrays import FloatArray, IntArray
from gogi.cache.fingerprint import compute_digest
from gogi.config.model import TrainingConfig
from gogi.devices.precision import move_to_device
from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.embeddings.transformer.source import read_encoder_manifest
from gogi.embeddings.transformer.trainable import TokenizedSenses, TrainableEncoder
from gogi.io.checkpoint_file import CheckpointFile
from gogi.io.formats import NamedArrays, write_arrays
from gogi.models.base import TrainableModel
from gogi.models.features.edges import EdgeSet
from gogi.tasks.placement.training import FineTuner
from gogi.text.token_tables import SenseText
from gogi.training.device import configure_training_device
from gogi.training.fixed_schedule import train_without_validation

TRAINING_CONFIG = TrainingConfig(epochs=4, patience=0, batch=32, learning_rate=3e-5, schedule="decay")
_HARD_NEGATIVES_PER_EDGE = 2
_RANK_OFFSET = 10  # the negative at index i is sampled with weight 1 / (i + _RANK_OFFSET)
_LOGIT_SCALE = 20
_LEMMAS, _DEFINITION, _SUM = range(3)
# The weight of each loss term, by the child's and the candidate's vector. The reranker's features compare the same.
_LOSS_WEIGHTS = {
    (_SUM, _SUM): 1,
    (_DEFINITION, _DEFINITION): 0.2,
    (_DEFINITION, _LEMMAS): 0.2,
    (_LEMMAS, _LEMMAS): 0.1,
    (_LEMMAS, _DEFINITION): 0.1,
}
logger = logging.getLogger(__name__)


class EdgeBatch(NamedTuple):
    senses: TokenizedSenses  # each edge's child, and then the candidates
    targets: Tensor  # (edges,): the index of each edge's parent among the candidates
    is_excluded: Tensor  # (edges, candidates): the child itself, and its other parents


class BiEncoder(TrainableModel):
    """An example is an edge. Its candidates are the parents and the sampled hard negatives of its whole batch."""

    def __init__(
        self, encoder: TrainableEncoder, texts: list[SenseText], edges: EdgeSet, negatives: np.ndarray
    ) -> None:
        super().__init__()
        self.encoder, self.texts, self.edges, self.negatives = encoder, texts, edges, negatives
        self.sampled_negatives = negatives[:, :_HARD_NEGATIVES_PER_EDGE]

    def shuffle_examples(self, rng: np.random.Generator) -> list[IntArray]:
        """Also sample the epoch's hard negatives, without replacement (Efraimidis and Spirakis, 2006)."""
        keys = rng.exponential(size=self.negatives.shape) * (np.arange(self.negatives.shape[1]) + _RANK_OFFSET)
        columns = np.where(self.negatives >= 0, keys, np.inf).argsort(axis=1)[:, :_HARD_NEGATIVES_PER_EDGE]
        self.sampled_negatives = np.take_along_axis(self.negatives, columns, axis=1)
        return [rng.permutation(len(self.edges))]

    def collate_batch(self, example_indices: IntArray) -> EdgeBatch:
        edges, negatives = self.edges[example_indices], self.sampled_negatives[example_indices]
        candidates = np.union1d(edges.parents, negatives[negatives >= 0])
        is_parent = self.edges.parent_matrix[edges.children][:, candidates].toarray() > 0
        is_excluded = (is_parent | (candidates == edges.children[:, None])) & (candidates != edges.parents[:, None])
        return EdgeBatch(
            self.encoder.tokenize_senses([self.texts[index] for index in (*edges.children, *candidates)]),
            move_to_device(np.searchsorted(candidates, edges.parents), self.device),
            move_to_device(is_excluded, self.device),
        )

    def compute_loss(self, batch: EdgeBatch) -> Tensor:
        vectors, edge_count = self.encoder(batch.senses), len(batch.targets)
        vectors = torch.cat([vectors, functional.normalize(vectors.sum(dim=1, keepdim=True), dim=2)], dim=1)
        children, candidates = vectors[:edge_count], vectors[edge_count:]  # (senses, 3, dimensions)
        loss = vectors.new_zeros(())
        for (child_field, candidate_field), weight in _LOSS_WEIGHTS.items():
            logits = _LOGIT_SCALE * children[:, child_field] @ candidates[:, candidate_field].T
            logits = logits.masked_fill(batch.is_excluded, -math.inf)
            losses = functional.cross_entropy(logits, batch.targets, reduction="none")
            has_texts = children[:, child_field].any(dim=1) & candidates[batch.targets, candidate_field].any(dim=1)
            loss = loss + weight * (losses * has_texts).mean()
        return loss


def build_fine_tuner(
    manifest: Path, texts: list[SenseText], seed: int, device_name: str, checkpoint_directory: Path
) -> FineTuner:
    """Return a function that fine-tunes the encoder of `manifest`, from its pretrained weights on every call.

    Edges and negatives are indices into `texts`. A call resumes from its own files in `checkpoint_directory`.
    Raises GogiError if the encoder is unusable, or the device is unavailable or runs out of memory.
    """
    source, device = read_encoder_manifest(manifest), configure_training_device(device_name, seed)

    def train_weights(edges: EdgeSet, negatives: np.ndarray, checkpoint_path: Path) -> NamedArrays:
        logger.info("fine-tuning the transformer on %d edges", len(edges))
        model = BiEncoder(TrainableEncoder(source.directory, device), texts, edges, negatives)
        if len(edges):
            train_without_validation(model, TRAINING_CONFIG, seed, checkpoint_path)
        return model.encoder.export_weights()

    def fine_tune(edges: EdgeSet, negatives: np.ndarray) -> tuple[FloatArray, NamedArrays]:
        examples = np.column_stack([edges.children, edges.parents, negatives]).astype(np.int64)
        key = compute_digest(source.digest, texts, seed, hashlib.sha256(examples.tobytes()).hexdigest())
        checkpoint_path = checkpoint_directory / f"fine-tuning-{key}.safetensors"
        # The final weights replace the checkpoint, which is four times as large and may lack the last epochs.
        weights_path = checkpoint_directory / f"fine-tuned-{key}.safetensors"
        if saved := CheckpointFile(weights_path).load_checkpoint():
            logger.info("reusing the transformer that was fine-tuned on these %d edges", len(edges))
            weights = saved[0]
        else:
            weights = train_weights(edges, negatives, checkpoint_path)
            write_arrays(weights_path, weights)
        checkpoint_path.unlink(missing_ok=True)
        # The same class as in inference, so that queries and candidates are encoded alike.
        encoder = PretrainedEncoder(source.directory, device)
        encoder.load_weights(weights)
        return encoder.encode_senses(texts), weights

    return fine_tune
