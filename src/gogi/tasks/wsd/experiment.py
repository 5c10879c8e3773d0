"""Trains the `wsd` model under one setting, and scores it and the baselines on each data set."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gogi.arrays import FloatArray
from gogi.dictionary.inventory import read_inventory
from gogi.embeddings.word_vectors import WordVectors
from gogi.evaluation.controls import LAYOUT
from gogi.models.features.term_vectorizer import build_vectorizer, fit_tfidf
from gogi.models.wsd.features import Features, is_context_free
from gogi.models.wsd.instances import Instance, Pairs, list_pairs, read_instances
from gogi.models.wsd.model import Featurizer, WsdModel
from gogi.models.wsd.profiles import analyze_senses, build_corpus_profiles, build_sense_profiles
from gogi.models.wsd.scorer import PairScorer
from gogi.tasks.wsd.files import EXAMPLES, TaskFiles, read_definitions
from gogi.tasks.wsd.predictions import RANDOM, build_prediction_table
from gogi.tasks.wsd.replicates import Replicates
from gogi.tasks.wsd.sampling import select_ambiguous
from gogi.tasks.wsd.training import TrainingData, prepare_corpus_training
from gogi.text.morphology import create_analyzer

if TYPE_CHECKING:
    from gogi.tasks.wsd.transformer_training import TransformerTrainer

_BASELINE_FEATURES = {"lesk": "words/entry/terms", "mean-vector": "words/entry/vectors"}
_LAYOUT_FEATURES = ("spelling_count", "has_parent", "relative_count", "has_relative", "entry_count", "entry_fraction")


def build_featurizer(files: TaskFiles, training_senses: Path, word_vectors: WordVectors) -> Featurizer:
    """Return a featurizer without a corpus or a transformer."""
    inventory = read_inventory(files.inventory)
    analyzer = create_analyzer(inventory)
    texts = analyze_senses(read_definitions(training_senses), inventory, analyzer)
    vectorizer = build_vectorizer(analyzer, fit_tfidf(texts.documents, word_vectors), word_vectors)
    corpus = build_corpus_profiles([], [], inventory, vectorizer)
    return Featurizer(inventory, vectorizer, build_sense_profiles(texts, inventory, vectorizer), corpus)


def run_experiment(
    files: TaskFiles,
    featurizer: Featurizer,
    trainer: "TransformerTrainer | None",
    complete_senses: Path | None,
    replicate_vectors: Iterable[WordVectors] = (),
    fold_seed: int = 0,
) -> tuple[WsdModel, pd.DataFrame]:
    """Return the model and the predictions. See `build_prediction_table` for their columns, besides `dataset`.

    Args:
        complete_senses: the definitions with their held-out examples, if `featurizer` lacks those and another data
            set than `examples` is to be scored.
        replicate_vectors: the word vectors of the replicates after the first, which has those of `featurizer`.
    """
    inventory = featurizer.inventory
    vectorizer = featurizer.vectorizer
    other_vectorizers = (build_vectorizer(vectorizer.analyzer, vectorizer.tfidf, item) for item in replicate_vectors)
    replicates = Replicates([vectorizer, *other_vectorizers], fold_seed)
    examples = featurizer.remove_dropped_candidates(read_instances(files.examples) if files.examples else [])
    if files.corpus:
        data = prepare_corpus_training(featurizer, read_instances(files.corpus), trainer)
    else:
        featurizer = replace(featurizer, transformer=trainer.train_on_examples() if trainer else None)
        ambiguous = select_ambiguous(examples)
        data = TrainingData(featurizer, ambiguous, replicates.compute_features(featurizer, ambiguous))
    tables = {}
    if EXAMPLES in files.datasets and files.corpus:
        tables[EXAMPLES] = _predict_instances(data, replicates, examples, is_running_text=False)
    elif EXAMPLES in files.datasets:
        tables[EXAMPLES] = _cross_validate_examples(data, replicates, examples)

    if complete_senses:
        texts = analyze_senses(read_definitions(complete_senses), inventory, vectorizer.analyzer)
        profiles = build_sense_profiles(texts, inventory, vectorizer)
        data = replace(data, featurizer=replace(data.featurizer, profiles=profiles))
    for name, path in files.datasets.items():
        if name != EXAMPLES:
            instances = data.featurizer.remove_dropped_candidates(read_instances(path))
            tables[name] = _predict_instances(data, replicates, instances, is_running_text=True)
    predictions = pd.concat([table.assign(dataset=name) for name, table in tables.items()], ignore_index=True)
    return WsdModel(data.featurizer, data.fit_scorer(fold_seed)), predictions


def _cross_validate_examples(data: TrainingData, replicates: Replicates, examples: Sequence[Instance]) -> pd.DataFrame:
    """`data` holds the ambiguous ones of `examples`."""
    inventory = data.featurizer.inventory
    features_by_model = {
        "wsd": data.features,
        "no-context": {name: values for name, values in data.features.items() if is_context_free(name)},
        LAYOUT: _select_layout_features(data.features, list_pairs(data.instances, inventory)),
    }
    logits = {
        model: replicates.cross_validate(replace(data, features=features))
        for model, features in features_by_model.items()
    }
    return build_prediction_table(examples, logits | _get_baseline_logits(data.features), inventory)


def _predict_instances(
    data: TrainingData, replicates: Replicates, instances: Sequence[Instance], is_running_text: bool
) -> pd.DataFrame:
    """Only running text has the prior of the senses' frequencies."""
    featurizer = data.featurizer
    ambiguous = select_ambiguous(instances)
    features = replicates.compute_features(featurizer, ambiguous)
    pairs = list_pairs(ambiguous, featurizer.inventory)

    def compute_logits(scorer: PairScorer) -> FloatArray:
        if is_running_text:
            return WsdModel(featurizer, scorer).compute_logits(features, pairs.entries)
        return scorer.compute_logits(features)

    training_layout = _select_layout_features(data.features, list_pairs(data.instances, featurizer.inventory))
    layout_scorer = replace(data, features=training_layout).fit_scorer(replicates.fold_seed)
    logits = {
        "wsd": replicates.score_instances(data, ambiguous, compute_logits),
        LAYOUT: layout_scorer.compute_logits(_select_layout_features(features, pairs)),
    }
    return build_prediction_table(instances, logits | _get_baseline_logits(features), featurizer.inventory)


def _select_layout_features(features: Features, pairs: Pairs) -> Features:
    """Return the features that need no text, and each candidate's position among its lemma's senses."""
    positions = {
        "position": np.log1p(pairs.columns, dtype=np.float32),
        "is_first": np.float32(1) * (pairs.columns == 0),
    }
    return {name: values for name, values in features.items() if name in _LAYOUT_FEATURES} | positions


def _get_baseline_logits(features: Features) -> dict[str, FloatArray]:
    """Equal logits select the first sense."""
    similarities = {model: features[name] for model, name in _BASELINE_FEATURES.items()}
    return dict.fromkeys([RANDOM, "first-sense"], np.zeros_like(similarities["lesk"])) | similarities
