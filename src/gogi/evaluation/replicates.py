"""A replicate is an independent pretraining and fit. Each scores its own part of a task's instances.

The spread between those parts measures the noise of training, at the cost of one pass over the instances. This module
imports no numeric library, as the workflow's plan reads it.
"""

import hashlib

REPLICATE_COUNT = 5
MIN_SEEDS = 3  # for a verdict on a model that is trained once per seed


def derive_seed(seed: int, replicate: int) -> int:
    """Return the seed of `replicate`. That of replicate 0 is `seed`, and neighboring seeds share no replicate."""
    return (seed + replicate * 1_000_003) % 2**31


def compute_fold_hash(key: str, seed: int) -> int:
    """Return a 32-bit hash of `key`. Folds that derive from it are the same under every setting."""
    return int.from_bytes(hashlib.sha256(f"{seed}\t{key}".encode()).digest()[:4])
