"""Trains the `wsd` model under one setting, and scores it and the baselines on each data set."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gogi.arrays import FloatArray
from gogi.dictionary.inventory import read_inventory
from gogi.embeddings.word_vectors import WordVectors
from gogi.models.features.term_vectorizer import build_vectorizer, fit_tfidf
from gogi.models.wsd.features import Features, is_context_free
from gogi.models.wsd.instances import Instance, list_pairs, read_instances
from gogi.models.wsd.model import Featurizer, WsdModel
from gogi.models.wsd.profiles import analyze_senses, build_corpus_profiles, build_sense_profiles
from gogi.tasks.wsd.files import EXAMPLES, TaskFiles, read_definitions
from gogi.tasks.wsd.predictions import RANDOM, build_prediction_table
from gogi.tasks.wsd.sampling import cross_validate, select_ambiguous
from gogi.tasks.wsd.training import fit_instances, train_on_corpus
from gogi.text.morphology import create_analyzer

if TYPE_CHECKING:
    from gogi.tasks.wsd.transformer_training import TransformerTrainer

_BASELINE_FEATURES = {"lesk": "words/entry/terms", "mean-vector": "words/entry/vectors"}


def build_featurizer(files: TaskFiles, training_senses: Path, word_vectors: WordVectors) -> Featurizer:
    """Return a featurizer without a corpus or a transformer."""
    inventory = read_inventory(files.inventory)
    analyzer = create_analyzer(inventory)
    texts = analyze_senses(read_definitions(training_senses), inventory, analyzer)
    vectorizer = build_vectorizer(analyzer, fit_tfidf(texts.documents, word_vectors), word_vectors)
    corpus = build_corpus_profiles([], [], inventory, vectorizer)
    return Featurizer(inventory, vectorizer, build_sense_profiles(texts, inventory, vectorizer), corpus)


def run_experiment(
    files: TaskFiles, featurizer: Featurizer, trainer: "TransformerTrainer | None", complete_senses: Path | None
) -> tuple[WsdModel, pd.DataFrame]:
    """Return the model and the predictions. See `build_prediction_table` for their columns, besides `dataset`.

    `complete_senses` has the definitions with their held-out examples, if `featurizer` lacks those and another data
    set than `examples` is to be scored.
    """
    inventory, tables = featurizer.inventory, {}
    examples = featurizer.remove_dropped_candidates(read_instances(files.examples) if files.examples else [])
    ambiguous = select_ambiguous(examples)
    if files.corpus:
        model = train_on_corpus(featurizer, read_instances(files.corpus), trainer)
        features = model.featurizer.compute_features(ambiguous)
        logits = {"wsd": model.scorer.compute_logits(features)}
    else:
        featurizer = replace(featurizer, transformer=trainer.train_on_examples() if trainer else None)
        features = featurizer.compute_features(ambiguous)
        model = WsdModel(featurizer, fit_instances(featurizer, ambiguous, features))
        fixed_features = {name: values for name, values in features.items() if is_context_free(name)}
        logits = {
            name: cross_validate(ambiguous, inventory, _bind_scorer(featurizer, ambiguous, selected))
            for name, selected in (("wsd", features), ("no-context", fixed_features))
        }
    if EXAMPLES in files.datasets:
        tables[EXAMPLES] = build_prediction_table(examples, logits | _get_baseline_logits(features), inventory)

    if complete_senses:
        texts = analyze_senses(read_definitions(complete_senses), inventory, featurizer.vectorizer.analyzer)
        profiles = build_sense_profiles(texts, inventory, featurizer.vectorizer)
        model = replace(model, featurizer=replace(model.featurizer, profiles=profiles))
    for name, path in files.datasets.items():
        if name != EXAMPLES:
            instances = model.featurizer.remove_dropped_candidates(read_instances(path))
            features = model.featurizer.compute_features(ambiguous := select_ambiguous(instances))
            logits = {"wsd": model.compute_logits(features, list_pairs(ambiguous, inventory).entries)}
            tables[name] = build_prediction_table(instances, logits | _get_baseline_logits(features), inventory)
    return model, pd.concat([table.assign(dataset=name) for name, table in tables.items()], ignore_index=True)


def _bind_scorer(
    featurizer: Featurizer, instances: Sequence[Instance], features: Features
) -> Callable[[np.ndarray], FloatArray]:
    return lambda is_used: fit_instances(featurizer, instances, features, is_used).compute_logits(features)


def _get_baseline_logits(features: Features) -> dict[str, FloatArray]:
    """Equal logits select the first sense."""
    similarities = {model: features[name] for model, name in _BASELINE_FEATURES.items()}
    return dict.fromkeys([RANDOM, "first-sense"], np.zeros_like(similarities["lesk"])) | similarities
