"""Scores each fold of lemmas with its own word vectors and its own fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count

import numpy as np

from gogi.arrays import FloatArray
from gogi.evaluation.replicates import derive_seed
from gogi.models.features.term_vectorizer import TermVectorizer
from gogi.models.wsd.features import Features
from gogi.models.wsd.instances import Instance, list_pairs
from gogi.models.wsd.model import Featurizer
from gogi.models.wsd.scorer import PairScorer
from gogi.tasks.wsd.sampling import assign_lemma_folds, cross_validate
from gogi.tasks.wsd.training import TrainingData


@dataclass(frozen=True)
class Replicates:
    """The features are cosine similarities, so a scorer applies to the features of any replicate's word vectors."""

    vectorizers: Sequence[TermVectorizer]  # by replicate, repeated if there are fewer
    fold_seed: int

    def compute_features(self, featurizer: Featurizer, instances: Sequence[Instance]) -> Features:
        """Return the features of `instances`, each from the word vectors of its replicate."""
        replicates = assign_lemma_folds(instances, self.fold_seed) % len(self.vectorizers)
        pair_replicates = replicates[list_pairs(instances, featurizer.inventory).rows]
        features: Features = {}
        for replicate, vectorizer in enumerate(self.vectorizers):
            members = list(compress(instances, replicates == replicate))
            for name, values in replace(featurizer, vectorizer=vectorizer).compute_features(members).items():
                column = features.setdefault(name, np.zeros(len(pair_replicates), np.float32))
                column[pair_replicates == replicate] = values
        return features

    def cross_validate(self, data: TrainingData) -> FloatArray:
        """Return the logit of each pair of `data`, from a scorer that was fitted to the other folds."""
        seeds = (derive_seed(self.fold_seed, replicate) for replicate in count())
        return cross_validate(
            data.instances,
            data.featurizer.inventory,
            lambda is_used: data.fit_scorer(next(seeds), is_used).compute_logits(data.features),
            self.fold_seed,
        )

    def score_instances(
        self, data: TrainingData, instances: Sequence[Instance], compute_logits: Callable[[PairScorer], FloatArray]
    ) -> FloatArray:
        """Return the logit of each pair of `instances`, from its replicate's fit to all of `data`."""
        rows = list_pairs(instances, data.featurizer.inventory).rows
        pair_replicates = assign_lemma_folds(instances, self.fold_seed)[rows]
        logits = np.zeros(len(rows), np.float32)
        for replicate in np.unique(pair_replicates).tolist():
            is_member = pair_replicates == replicate
            logits[is_member] = compute_logits(data.fit_scorer(derive_seed(self.fold_seed, replicate)))[is_member]
        return logits
