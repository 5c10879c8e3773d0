"""Selects and partitions training instances, by hash, so that every setting has the same ones."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from gogi.arrays import BoolArray, FloatArray, IntArray
from gogi.dictionary.inventory import SenseInventory
from gogi.evaluation.replicates import REPLICATE_COUNT, compute_fold_hash
from gogi.models.wsd.instances import Instance, list_pairs

CORPUS_FOLD_COUNT = 7
_MIN_DOCUMENTS, _MAX_UNSAMPLED_INSTANCES = 30, 20_000
# A sentence is used if one of its senses has fewer instances than the first limit. This bounds the transformer's work.
_SUFFICIENT_INSTANCES_PER_SENSE, _MAX_INSTANCES_PER_SENSE = 12, 100


def compute_hash(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])


def sample_sentences(instances: Sequence[Instance]) -> list[Instance]:
    """Return those of `instances` that are worth training on: frequent senses need only some of theirs."""
    if len(instances) <= _MAX_UNSAMPLED_INSTANCES:
        return sorted(instances, key=lambda instance: compute_hash(instance.text))
    by_sentence, counts, sample = defaultdict[str, list[Instance]](list), Counter[tuple[str, int]](), list[Instance]()
    for instance in instances:
        by_sentence[instance.text].append(instance)
    for text in sorted(by_sentence, key=compute_hash):
        keyed = [((instance.lemma, instance.gold[0]), instance) for instance in by_sentence[text]]
        if any(counts[key] < _SUFFICIENT_INSTANCES_PER_SENSE for key, _ in keyed):
            sample += [instance for key, instance in keyed if counts[key] < _MAX_INSTANCES_PER_SENSE]
            counts.update(key for key, _ in keyed)
    return sample


def select_answerable(instances: Sequence[Instance], inventory: SenseInventory) -> list[Instance]:
    """Return the instances with a gold sense among their candidates, without any other gold sense."""
    senses, answerable = inventory.entry_senses.tolist(), []
    for instance in instances:
        candidates = [senses[entry] for entry in instance.candidates]
        if gold := [sense for sense in instance.gold if sense in candidates]:
            answerable.append(instance if gold == instance.gold else instance._replace(gold=gold))
    return answerable


def select_ambiguous(instances: Sequence[Instance]) -> list[Instance]:
    return [instance for instance in instances if len(instance.candidates) > 1]


def build_corpus_partitioner(corpus: Sequence[Instance]) -> Callable[[Sequence[Instance]], IntArray]:
    """Return a function that assigns instances of `corpus` to folds: by document if it has enough, or by sentence.

    A document repeats its senses, so a fold that shared one with the others would overrate the corpus's features.
    """
    document_ids = {instance.instance_id.partition(".")[0] for instance in corpus}
    has_documents = _MIN_DOCUMENTS <= len(document_ids) < len({instance.text for instance in corpus})
    get_fold = cache(lambda key: compute_hash(key) % CORPUS_FOLD_COUNT)

    def assign_folds(instances: Sequence[Instance]) -> IntArray:
        keys = (item.instance_id.partition(".")[0] if has_documents else item.text for item in instances)
        return np.fromiter(map(get_fold, keys), np.int64)

    return assign_folds


def assign_lemma_folds(instances: Sequence[Instance], fold_seed: int) -> IntArray:
    """Return the fold of each instance's lemma, which is also the replicate that scores it."""
    return np.array([compute_fold_hash(item.lemma, fold_seed) % REPLICATE_COUNT for item in instances], np.int64)


def cross_validate(
    instances: Sequence[Instance],
    inventory: SenseInventory,
    fit_and_score: Callable[[BoolArray], FloatArray],
    fold_seed: int = 0,
) -> FloatArray:
    """Return each pair's logit from a model that saw no instance of its lemma.

    `fit_and_score` takes a mask of training instances, and returns the logits of all pairs.
    """
    folds = assign_lemma_folds(instances, fold_seed)
    pair_folds = folds[list_pairs(instances, inventory).rows]
    logits = np.zeros(len(pair_folds), np.float32)
    for fold in np.unique(folds):
        logits[pair_folds == fold] = fit_and_score(folds != fold)[pair_folds == fold]
    return logits
