"""Sums the shards' co-occurrences into bucket files. Each fits in memory and is a shuffled sample of the matrix."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array

from gogi import progress
from gogi.devices.jit import compile_kernel
from gogi.embeddings.glove.cooccurrence import COOCCURRENCE_DTYPE, CooccurrenceArray

_BYTES_PER_ENTRY = 64  # peak memory of `_sum_and_symmetrize`


def sum_into_buckets(
    shard_paths: Sequence[Path], word_count: int, memory_mb: float, seed: int, output_directory: Path
) -> list[Path]:
    """Sum the counts in `shard_paths` into bucket files in `output_directory`, and return their paths.

    `word_count` is the vocabulary size. `memory_mb` limits the size of a bucket, and `seed` determines its order.
    """
    max_entries = max(1, int(memory_mb * 1e6 / _BYTES_PER_ENTRY))
    entry_count = sum(shard.stat().st_size for shard in shard_paths) // COOCCURRENCE_DTYPE.itemsize
    bucket_paths = [output_directory / f"bucket-{index}" for index in range(math.ceil(entry_count / max_entries))]
    for bucket_path in bucket_paths:
        bucket_path.write_bytes(b"")
    partitioned_count = 0
    for entries in _read_chunks(shard_paths, max_entries):
        partitioned_count += len(entries)
        partitioned, ends = _partition_into_buckets(entries, len(bucket_paths))
        for bucket_path, bucket_entries in zip(bucket_paths, np.split(partitioned, ends[:-1]), strict=True):
            with bucket_path.open("ab") as file:
                file.write(bucket_entries.data)
        del entries, partitioned, bucket_entries
        progress.update("partitioning co-occurrences", partitioned_count, entry_count)
    rng = np.random.default_rng(seed)
    for index, bucket_path in enumerate(bucket_paths):
        entries = _sum_and_symmetrize(np.fromfile(bucket_path, COOCCURRENCE_DTYPE), word_count)
        _shuffle_entries(entries, rng)
        bucket_path.write_bytes(entries.data)
        del entries
        progress.update("summing co-occurrences", index + 1, len(bucket_paths))
    return bucket_paths


def _read_chunks(shard_paths: Sequence[Path], chunk_size: int) -> Iterator[CooccurrenceArray]:
    for shard in shard_paths:
        for offset in range(0, shard.stat().st_size, chunk_size * COOCCURRENCE_DTYPE.itemsize):
            yield np.fromfile(shard, COOCCURRENCE_DTYPE, chunk_size, offset=offset)


def _sum_and_symmetrize(entries: CooccurrenceArray, word_count: int) -> CooccurrenceArray:
    triangle = (
        coo_array((entries["count"], (entries["word"], entries["context"])), shape=(word_count, word_count))
        .tocsr()
        .tocoo()
    )
    del entries
    is_off_diagonal = triangle.row != triangle.col
    symmetric = np.empty(triangle.nnz + is_off_diagonal.sum(), COOCCURRENCE_DTYPE)
    for name, values, transposed_values in (
        ("word", triangle.row, triangle.col),
        ("context", triangle.col, triangle.row),
        ("count", *[triangle.data] * 2),
    ):
        symmetric[name][: triangle.nnz], symmetric[name][triangle.nnz :] = values, transposed_values[is_off_diagonal]
    return symmetric


@compile_kernel
def _partition_into_buckets(
    entries: CooccurrenceArray, bucket_count: int
) -> tuple[CooccurrenceArray, CooccurrenceArray]:
    """Return `entries` sorted by bucket, and the end offset of each bucket."""
    ends = np.zeros(bucket_count + 1, np.int64)
    for entry in entries:
        ends[(entry["word"] + entry["context"]) % bucket_count + 1] += 1
    ends, partitioned = np.cumsum(ends), np.empty_like(entries)
    for entry in entries:
        bucket = (entry["word"] + entry["context"]) % bucket_count
        partitioned[ends[bucket]] = entry
        ends[bucket] += 1
    return partitioned, ends[:-1]


@compile_kernel
def _shuffle_entries(entries: CooccurrenceArray, rng: np.random.Generator) -> None:
    """Shuffle `entries` in place (Fisher-Yates). NumPy's shuffle is slow on structured arrays."""
    swap_buffer = np.empty_like(entries[:1])
    for index in range(len(entries) - 1, 0, -1):
        other_index = int(rng.random() * (index + 1))
        swap_buffer[0] = entries[index]
        entries[index] = entries[other_index]
        entries[other_index] = swap_buffer[0]
