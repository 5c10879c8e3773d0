"""Prepares the transformer's features: it fine-tunes the encoder if so configured, and trains the projection."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gogi.arrays import BoolArray, FloatArray, IntArray
from gogi.cache.artifact_cache import CACHE_DIRECTORY
from gogi.config.model import TrainingConfig
from gogi.devices.precision import move_to_device, use_mixed_precision
from gogi.dictionary.examples import find_examples
from gogi.embeddings.transformer.cached_spans import CachedSpanEncoder
from gogi.embeddings.transformer.source import EncoderSource
from gogi.embeddings.transformer.span_encoder import SpanBatch, SpanEncoder
from gogi.io.formats import NamedArrays
from gogi.models.wsd.bi_encoder import LOGIT_SCALE, BiEncoderObjective, ProjectionObjective, ResidualProjection
from gogi.models.wsd.instances import Instance, list_pairs
from gogi.models.wsd.model import Featurizer
from gogi.models.wsd.transformer_features import SpanFunction, TransformerFeatures
from gogi.tasks.wsd.sampling import select_ambiguous, select_answerable
from gogi.text.contexts import build_gloss_context, locate_target
from gogi.training.device import configure_training_device
from gogi.training.fixed_schedule import train_without_validation

PROJECTION_CONFIG = TrainingConfig(epochs=2, patience=0, batch=256, learning_rate=1e-3, schedule="decay")
FINE_TUNING_CONFIG = TrainingConfig(epochs=4, patience=0, batch=64, learning_rate=3e-5, schedule="decay")
_MIN_WHITENING_TEXTS, _MAX_WHITENING_TEXTS = 3000, 20_000
logger = logging.getLogger(__name__)


class FineTuningObjective(BiEncoderObjective):
    """One transformer encodes both the contexts and the glosses."""

    def __init__(self, encoder: SpanEncoder, instances: Sequence[Instance], featurizer: Featurizer) -> None:
        super().__init__(instances, featurizer.inventory)
        self.encoder, self.definitions = encoder, featurizer.profiles.definitions

    def collate_inputs(self, instance_indices: IntArray, senses: IntArray) -> tuple[list[SpanBatch], Tensor, int]:
        contexts = [self.instances[index].context for index in instance_indices]
        glosses = [build_gloss_context(self.definitions[index], index, self.inventory) for index in senses.tolist()]
        batches = list(self.encoder.collate_spans([*contexts, *glosses]))
        order = np.argsort([index for batch in batches for index in batch.span_indices])
        return batches, move_to_device(order, self.device), len(contexts)

    def compute_logits(self, inputs: tuple[list[SpanBatch], Tensor, int]) -> Tensor:
        batches, order, context_count = inputs
        with use_mixed_precision(self.device):
            vectors = torch.cat([self.encoder(batch)[:, 1] for batch in batches])  # the target in the last layer
        vectors = functional.normalize(functional.embedding(order, vectors.float()), dim=1)
        return LOGIT_SCALE * vectors[:context_count] @ vectors[context_count:].T


@dataclass
class TransformerTrainer:
    featurizer: Featurizer
    source: EncoderSource
    fine_tunes: bool
    seed: int
    device_name: str
    checkpoint_directory: Path
    encoder_weights: NamedArrays = field(default_factory=dict)  # the result of fine-tuning

    def train_on_examples(self) -> TransformerFeatures:
        """Fine-tuning uses the examples that remain in the definitions, so never a held-out one."""
        features = self._build_features(self._list_remaining_examples() if self.fine_tunes else [])
        self._fit_whitening(features, [])
        return features

    def train_on_corpus(
        self, instances: Sequence[Instance], is_used: BoolArray
    ) -> tuple[TransformerFeatures, FloatArray]:
        """Train on the instances in `is_used`, and also return the vectors of all `instances`."""
        used, inventory = list(compress(instances, is_used)), self.featurizer.inventory
        features = self._build_features(used)
        self._fit_whitening(features, instances)
        vectors = features.encode_contexts([instance.context for instance in instances])
        if used:
            senses = np.unique(list_pairs(instances, inventory).senses)
            glosses = features.encode_senses(senses, self.featurizer.profiles.definitions)[0]
            device = configure_training_device(self.device_name, self.seed, thread_count=1)
            features.projection = ResidualProjection(glosses[0].size)
            arrays = vectors[is_used].reshape(len(used), -1), senses, glosses.reshape(len(senses), -1)
            objective = ProjectionObjective(features.projection, used, inventory, *arrays).to(device)
            checkpoint_path = self.checkpoint_directory / "projection-checkpoint.safetensors"
            train_without_validation(objective, PROJECTION_CONFIG, self.seed, checkpoint_path)
        return features, vectors

    def _build_features(self, instances: Sequence[Instance]) -> TransformerFeatures:
        encode_spans: SpanFunction = CachedSpanEncoder(self.source, self.device_name, CACHE_DIRECTORY).encode_spans
        if self.fine_tunes and instances:
            logger.info("fine-tuning the transformer on %d instances", len(instances))
            device = configure_training_device(self.device_name, self.seed, thread_count=1)
            encoder = SpanEncoder(self.source.directory, device, force_float32=True)
            checkpoint_path = self.checkpoint_directory / "fine-tuning-checkpoint.safetensors"
            objective = FineTuningObjective(encoder, instances, self.featurizer)
            train_without_validation(objective, FINE_TUNING_CONFIG, self.seed, checkpoint_path)
            self.encoder_weights = {name: value.detach().cpu().numpy() for name, value in encoder.named_parameters()}
            encode_spans = partial(encoder.eval().encode_spans, reports_progress=True)
        return TransformerFeatures(encode_spans, self.featurizer.inventory, self.featurizer.vectorizer.analyzer)

    def _fit_whitening(self, features: TransformerFeatures, instances: Sequence[Instance]) -> None:
        """Use the contexts of `instances` if they are many, and otherwise also glosses of ambiguous words."""
        inventory, definitions = self.featurizer.inventory, self.featurizer.profiles.definitions
        contexts = [instance.context for instance in instances[:: 1 + len(instances) // _MAX_WHITENING_TEXTS]]
        if len(contexts) < _MIN_WHITENING_TEXTS:
            sense_counts = np.diff(inventory.entry_offsets)
            senses = np.unique(
                inventory.entry_senses[np.repeat(sense_counts > min(1, sense_counts.max() - 1), sense_counts)]
            )
            sample = senses[:: 1 + len(senses) // _MIN_WHITENING_TEXTS].tolist()
            contexts += [build_gloss_context(definitions[index], index, inventory) for index in sample]
        features.fit_whitenings(contexts)

    def _list_remaining_examples(self) -> list[Instance]:
        inventory, analyzer, instances = self.featurizer.inventory, self.featurizer.vectorizer.analyzer, []
        for index, definition in enumerate(self.featurizer.profiles.definitions):
            for example in find_examples(definition, inventory.conventions.language):
                context, lemma = locate_target(example.text, index, inventory, analyzer)
                candidates = inventory.list_entries(lemma, int(inventory.parts_of_speech[index]))
                instances.append(Instance(inventory.sense_ids[index], *context, lemma, candidates, [index]))
        return select_ambiguous(select_answerable(self.featurizer.remove_dropped_candidates(instances), inventory))
