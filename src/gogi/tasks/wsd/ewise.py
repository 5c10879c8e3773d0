"""The second half of EWISE (Kumar et al. 2019), on the sense vectors of a model of the hierarchy task.

A context's encoding is a learned function of its word vectors, and its score is the dot product with a sense vector.
"""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from gogi.arrays import BoolArray, FloatArray, IntArray, normalize_rows
from gogi.cache.artifact_cache import CACHE_DIRECTORY
from gogi.config.model import TokenizerConfig, TrainingConfig
from gogi.dictionary.inventory import read_inventory
from gogi.embeddings.transformer.cached_encoder import CachedEncoder
from gogi.embeddings.transformer.source import EncoderSource
from gogi.models.features.term_vectorizer import build_vectorizer, fit_tfidf, list_bases
from gogi.models.inputs import build_model_inputs
from gogi.models.model_files import ModelFiles
from gogi.models.storage import load_model
from gogi.models.wsd.bi_encoder import Projection, ProjectionObjective
from gogi.models.wsd.instances import Instance, list_pairs, read_instances, remove_candidates
from gogi.tasks.wsd.files import EXAMPLES, TaskFiles
from gogi.tasks.wsd.predictions import build_prediction_table
from gogi.tasks.wsd.sampling import cross_validate, sample_sentences, select_ambiguous, select_answerable
from gogi.text.definitions import build_sense_texts, read_cleaned_senses
from gogi.text.morphology import create_analyzer
from gogi.training.trainer import Trainer

TRAINING_CONFIG = TrainingConfig(epochs=3, patience=0, batch=256, learning_rate=0.01, schedule="decay")
_CONTEXT_BAGS = ("words", "left", "right")
_MAX_TRAINING_INSTANCES = 30_000


class LinearProjection(Projection):
    def __init__(self, context_dimensions: int, sense_dimensions: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(context_dimensions, sense_dimensions))

    def forward(self, contexts: Tensor, senses: Tensor) -> tuple[Tensor, Tensor]:
        return contexts @ self.weights, senses


class EwiseExperiment:
    """Holds what all the models of one setting share: the instances, and the tokens of their candidates."""

    def __init__(
        self, files: TaskFiles, senses: Path, cleaned_senses: Path, tokenizer: TokenizerConfig, include_headwords: bool
    ) -> None:
        self.inventory = inventory = read_inventory(files.inventory)
        self.has_corpus, self.analyzer = bool(files.corpus), create_analyzer(inventory)
        datasets = {name: read_instances(path) for name, path in files.datasets.items()}
        training = read_instances(path) if (path := files.corpus or files.examples) else []
        if files.corpus:
            training = sample_sentences(select_ambiguous(select_answerable(training, inventory)))
            training = training[:_MAX_TRAINING_INSTANCES]
        instances = select_ambiguous([instance for group in (training, *datasets.values()) for instance in group])
        sense_ids = {inventory.sense_ids[index] for index in list_pairs(instances, inventory).senses.tolist()}
        retained_senses = read_cleaned_senses(senses, cleaned_senses, sense_ids)
        self.texts = list(build_sense_texts(retained_senses, tokenizer, include_headwords))
        dropped_ids = sense_ids - {text.sense_id for text in self.texts}
        is_retained = np.array([sense_id not in dropped_ids for sense_id in inventory.sense_ids])
        self.senses = np.flatnonzero(is_retained & np.array([item in sense_ids for item in inventory.sense_ids]))
        self.datasets = {name: remove_candidates(group, is_retained, inventory) for name, group in datasets.items()}
        self.training = select_ambiguous(remove_candidates(training, is_retained, inventory))
        self.documents = [list_bases(text, self.analyzer) for text in dict.fromkeys(item.text for item in instances)]

    def score_model(self, files: ModelFiles, transformer: EncoderSource | None) -> pd.DataFrame:
        """See `build_prediction_table` for the columns, besides `dataset`."""
        model, inventory = load_model(files), self.inventory
        sense_vectors = np.zeros((0, model.dimensions), np.float32)
        if self.texts:
            encoder = CachedEncoder(transformer, "cpu", CACHE_DIRECTORY) if transformer else None
            vectors = encoder.encode_senses(self.texts) if encoder else None
            inputs = build_model_inputs(self.texts, model.data.word_vectors, model.config.encoder, vectors)
            sense_vectors = model.encode_senses(inputs).numpy()
            sense_vectors = normalize_rows(sense_vectors - sense_vectors.mean(axis=0))
        tfidf = fit_tfidf(self.documents, model.data.word_vectors)
        vectorizer = build_vectorizer(self.analyzer, tfidf, model.data.word_vectors)

        def encode_contexts(instances: Sequence[Instance]) -> FloatArray:
            bags = vectorizer.build_context_bags([instance.context for instance in instances])
            return np.hstack([normalize_rows(bags[name] @ vectorizer.embeddings) for name in _CONTEXT_BAGS])

        training_vectors = encode_contexts(self.training)

        def compute_logits(instances: Sequence[Instance], contexts: FloatArray, is_used: BoolArray) -> FloatArray:
            projection = self._train_projection(training_vectors, sense_vectors, is_used)
            pairs, (projected, _) = list_pairs(instances, inventory), projection.project_arrays(contexts, sense_vectors)
            rows: IntArray = np.searchsorted(self.senses, pairs.senses)
            return np.asarray(np.einsum("ij,ij->i", projected[pairs.rows], sense_vectors[rows]))

        tables = []
        for name, instances in self.datasets.items():
            ambiguous = select_ambiguous(instances)
            score_pairs = partial(compute_logits, ambiguous, encode_contexts(ambiguous))
            if name == EXAMPLES and not self.has_corpus:
                logits = cross_validate(ambiguous, inventory, score_pairs)
            else:
                logits = score_pairs(np.ones(len(self.training), bool))
            table = build_prediction_table(instances, {f"ewise-{files.model_type}": logits}, inventory)
            tables.append(table.assign(dataset=name))
        return pd.concat(tables, ignore_index=True)

    def _train_projection(self, contexts: FloatArray, sense_vectors: FloatArray, is_used: BoolArray) -> Projection:
        projection = LinearProjection(contexts.shape[1], sense_vectors.shape[1])
        is_used = is_used & np.isin([instance.gold[0] for instance in self.training], self.senses)
        if instances := list(compress(self.training, is_used)):
            arrays = contexts[is_used], self.senses, sense_vectors
            trainer = Trainer(ProjectionObjective(projection, instances, self.inventory, *arrays), TRAINING_CONFIG, 0)
            for epoch in range(1, TRAINING_CONFIG.epochs + 1):
                trainer.train_epoch(epoch)
        return projection
