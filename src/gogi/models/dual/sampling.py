"""Negative sampling for the two losses of `dual`. A batch is a set of training edges of one edge type."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from gogi.arrays import IntArray
from gogi.devices.precision import move_to_device
from gogi.models.dual.feature_scorer import FeatureBatch, collate_features
from gogi.models.encoders.base import Collator
from gogi.models.features.edges import EdgeSet
from gogi.models.features.pairs import build_sense_features
from gogi.models.features.representations import Representations

_EDGE_DROPOUT = 0.15  # hides other training edges in each step, as held-out edges are hidden in evaluation
_LEMMA_DROPOUT_PERIOD = 4  # one batch in this many also queries without lemmas, as `gogi place` may


class EncoderSample(NamedTuple):
    """The distinct senses of a batch, which serve as each other's negatives."""

    texts: Any
    children: Tensor  # (edges,) indices into `texts`
    parents: Tensor
    is_excluded: Tensor  # (senses, senses): known edges and self pairs, which are not negatives


class FeatureSample(NamedTuple):
    """Queries in one direction. The candidates are their targets, followed by the sampled negatives."""

    to_parent: bool
    features: FeatureBatch
    is_excluded: Tensor  # (queries, negatives)
    log_sampling_correction: float


def collate_in_batch_negatives(
    edges: EdgeSet, batch_indices: IntArray, collate_texts: Collator, device: torch.device
) -> EncoderSample:
    batch = edges[batch_indices]
    senses, (children, parents) = np.unique([batch.children, batch.parents], return_inverse=True)
    is_excluded = (edges.parent_matrix[senses][:, senses].toarray() > 0) | np.eye(len(senses), dtype=bool)
    tensors = (move_to_device(array, device) for array in (children, parents, is_excluded))
    return EncoderSample(collate_texts(senses), *tensors)


def sample_feature_negatives(
    edges: EdgeSet,
    batch_indices: IntArray,
    representations: Representations,
    lemma_free_representations: Representations | None,
    negative_count: int,
    device: torch.device,
) -> Iterator[FeatureSample]:
    """Yield the batch's queries in both directions, with the batch's own edges hidden from the features."""
    rng, batch = np.random.default_rng(batch_indices), edges[batch_indices]
    is_visible = rng.random(len(edges)) > _EDGE_DROPOUT
    is_visible[batch_indices] = False
    visible_edges = edges[np.flatnonzero(is_visible)]
    for to_parent, known_targets in ((True, edges.parent_matrix), (False, edges.child_matrix)):
        heads, targets = (batch.children, batch.parents) if to_parent else (batch.parents, batch.children)
        # A sense with no parent in the training set may be a held-out child, so it is not sampled as a negative child.
        pool = np.unique([edges.children, edges.parents] if to_parent else edges.children)
        negatives = rng.choice(pool, min(len(pool), negative_count), replace=False)
        candidates = build_sense_features(representations, visible_edges, np.r_[targets, negatives], not to_parent)
        is_excluded = (known_targets[heads][:, negatives].toarray() > 0) | (heads[:, None] == negatives)
        replacements: list[Representations | None] = [None]
        if lemma_free_representations and to_parent and not rng.integers(_LEMMA_DROPOUT_PERIOD):
            replacements.append({name: matrix[heads] for name, matrix in lemma_free_representations.items()})
        for replacement in replacements:
            queries = build_sense_features(representations, visible_edges, heads, to_parent, replacement)
            features = collate_features(queries, candidates, device)
            correction = np.log(len(pool) / len(negatives))
            yield FeatureSample(to_parent, features, move_to_device(is_excluded, device), correction)
