"""The `wsd` model: features of each (context, candidate) pair, and the scorer that combines them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from gogi import progress
from gogi.arrays import FloatArray, IntArray
from gogi.dictionary.inventory import SenseInventory
from gogi.models.features.term_vectorizer import TermVectorizer
from gogi.models.wsd.features import Features, PairBatch, compute_prior_features, compute_similarity_features
from gogi.models.wsd.instances import Instance, Pairs, iterate_batches, list_pairs, remove_candidates
from gogi.models.wsd.profiles import CorpusProfiles, SenseProfiles
from gogi.models.wsd.scorer import PairScorer

if TYPE_CHECKING:
    from gogi.models.wsd.transformer_features import TransformerFeatures

# The weight of the dictionary's sense frequencies in running text. A training corpus supplies frequencies of its own.
_PRIOR_WEIGHT, _PRIOR_WEIGHT_WITH_CORPUS = 1.5, 0.3
# Subtracted from the logit of a sense that the corpus has, as other text has more new senses than a fold of the corpus.
_SEEN_SENSE_PENALTY = 0.5


@dataclass(frozen=True)
class Featurizer:
    inventory: SenseInventory
    vectorizer: TermVectorizer
    profiles: SenseProfiles
    corpus: CorpusProfiles
    transformer: "TransformerFeatures | None" = None

    def remove_dropped_candidates(self, instances: Sequence[Instance]) -> list[Instance]:
        """Return `instances` without the senses that the cleaning setting drops."""
        return remove_candidates(instances, self.profiles.is_retained, self.inventory)

    def compute_features(self, instances: Sequence[Instance]) -> Features:
        """Each of `instances` has a candidate."""
        if not instances:  # the names are still required
            features = self.compute_features([Instance("", "a", 0, 1, "", [0], [])])
            return {name: values[:0] for name, values in features.items()}
        batches = []
        completed = 0
        for group in iterate_batches(instances, lambda instance: len(instance.candidates)):
            batch = PairBatch(group, self.inventory)
            features = compute_similarity_features(batch, self.inventory, self.vectorizer, self.profiles, self.corpus)
            features |= compute_prior_features(batch, self.inventory, self.profiles, self.corpus)
            if self.transformer:
                features |= self.transformer.compute_features(batch, self.profiles.definitions)
            batches.append(features)
            if len(group) < len(instances):
                progress.update("computing features", completed := completed + len(group), len(instances))
        return concatenate_features(batches)


@dataclass(frozen=True)
class WsdModel:
    featurizer: Featurizer
    scorer: PairScorer

    def score_candidates(self, instances: Sequence[Instance]) -> tuple[Pairs, FloatArray]:
        """Return the probability of each candidate of `instances`, which are words of running text."""
        pairs = list_pairs(instances, self.featurizer.inventory)
        is_ambiguous, logits = np.diff(pairs.offsets) > 1, np.zeros(len(pairs.rows), np.float32)
        if is_ambiguous.any():
            features = self.featurizer.compute_features(list(compress(instances, is_ambiguous)))
            mask = is_ambiguous[pairs.rows]
            logits[mask] = self.compute_logits(features, pairs.entries[mask])
        return pairs, compute_probabilities(pairs, logits)

    def compute_logits(self, features: Features, entries: IntArray) -> FloatArray:
        """Add the frequency of each sense in running text. The scorer lacks it, as every sense has one example."""
        logits, priors = self.scorer.compute_logits(features), self.featurizer.inventory.entry_priors[entries]
        if self.featurizer.corpus.sense_counts.any():
            offsets = _PRIOR_WEIGHT_WITH_CORPUS * priors - _SEEN_SENSE_PENALTY * features["has_sense_count"]
        else:
            offsets = _PRIOR_WEIGHT * priors
        return np.asarray(logits + offsets, np.float32)


def compute_probabilities(pairs: Pairs, logits: FloatArray) -> FloatArray:
    """Return the softmax of `logits` over each instance's candidates."""
    exponentials = np.exp(logits - logits[pairs.select_best(logits)[pairs.rows]])
    return np.asarray(exponentials / pairs.sum_rows(exponentials), np.float32)


def concatenate_features(batches: Sequence[Features]) -> Features:
    return {name: np.concatenate([features[name] for features in batches]) for name in batches[0]}
