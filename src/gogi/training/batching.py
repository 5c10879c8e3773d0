"""Splits an epoch's examples into batches."""

import math

import numpy as np

from gogi.arrays import IntArray
from gogi.models.base import TrainableModel


def split_into_batches(indices: IntArray, batch_size: int) -> list[IntArray]:
    """Split `indices` into batches of nearly equal size. Batch normalization requires two examples in each."""
    return np.array_split(indices, max(1, min(math.ceil(len(indices) / batch_size), len(indices) // 2)))


def sample_batches(model: TrainableModel, batch_size: int, rng: np.random.Generator) -> list[IntArray]:
    """Return the example indices of each batch of one epoch."""
    groups = [group for group in model.shuffle_examples(rng) if len(group)]
    batches = [batch for group in groups for batch in split_into_batches(group, batch_size)]
    return [batches[index] for index in rng.permutation(len(batches))] if model.shuffles_batches else batches
