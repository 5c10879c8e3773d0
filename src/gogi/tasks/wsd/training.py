"""Trains the `wsd` model, on a sense-annotated corpus or on the dictionary's own examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from gogi.arrays import BoolArray
from gogi.models.wsd.features import Features
from gogi.models.wsd.instances import Instance, list_pairs
from gogi.models.wsd.model import Featurizer, concatenate_features
from gogi.models.wsd.profiles import build_corpus_profiles
from gogi.models.wsd.scorer import PairScorer, fit_scorer
from gogi.tasks.wsd.sampling import (
    CORPUS_FOLD_COUNT,
    build_corpus_partitioner,
    sample_sentences,
    select_ambiguous,
    select_answerable,
)

if TYPE_CHECKING:
    from gogi.tasks.wsd.transformer_training import TransformerTrainer

_SUFFICIENT_SCORER_INSTANCES = 15_000


@dataclass(frozen=True)
class TrainingData:
    featurizer: Featurizer  # of the trained model
    instances: Sequence[Instance]
    features: Features

    def fit_scorer(self, seed: int, is_used: BoolArray | None = None) -> PairScorer:
        """Fit a scorer to the instances in `is_used`, or to all."""
        pairs = list_pairs(self.instances, self.featurizer.inventory)
        is_used = np.ones(len(self.instances), bool) if is_used is None else is_used
        return fit_scorer(self.features, pairs, pairs.mark_gold(self.instances), is_used, seed)


def prepare_corpus_training(
    featurizer: Featurizer, corpus: Sequence[Instance], trainer: "TransformerTrainer | None"
) -> TrainingData:
    """The training instances are folds of `corpus`, each with features that come from the other folds alone.

    With a transformer that is one fold, as the encoders are trained once. The result's featurizer uses all folds.
    """
    inventory, vectorizer = featurizer.inventory, featurizer.vectorizer
    counted = select_answerable(featurizer.remove_dropped_candidates(corpus), inventory)
    sampled, assign_folds = sample_sentences(select_ambiguous(counted)), build_corpus_partitioner(counted)
    counted_folds, sampled_folds = assign_folds(counted), assign_folds(sampled)
    transformer, vectors = trainer.train_on_corpus(sampled, sampled_folds > 0) if trainer else (None, None)
    senses = np.array([instance.gold[0] for instance in sampled], np.int64)

    def build_featurizer(excluded_fold: int) -> Featurizer:
        is_counted, is_sampled = counted_folds != excluded_fold, sampled_folds != excluded_fold
        if transformer and vectors is not None:
            transformer.set_corpus(senses[is_sampled], vectors[is_sampled])
        selected = list(compress(counted, is_counted)), list(compress(sampled, is_sampled))
        return replace(
            featurizer, corpus=build_corpus_profiles(*selected, inventory, vectorizer), transformer=transformer
        )

    instances, features = list[Instance](), list[Features]()
    for fold in range(1 if trainer else CORPUS_FOLD_COUNT):
        if len(instances) < _SUFFICIENT_SCORER_INSTANCES and (counted_folds != fold).any():
            held_out = list(compress(sampled, sampled_folds == fold))
            features.append(build_featurizer(fold).compute_features(held_out))
            instances += held_out
    featurizer = build_featurizer(-1)
    all_features = concatenate_features(features or [featurizer.compute_features([])])
    return TrainingData(featurizer, instances, all_features)
