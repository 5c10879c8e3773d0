"""GloVe's co-occurrence counts: two words at distance d on one line add 1/d, in both directions.

The matrix is symmetric, so a shard's file holds only the entries with context id ≤ word id.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from gogi import progress
from gogi.devices.jit import compile_kernel
from gogi.embeddings.vocabulary import LINE_END, TokenIdArray, read_id_chunks, read_vocabulary
from gogi.io.atomic import atomic_write

COOCCURRENCE_DTYPE = np.dtype([("word", np.int32), ("context", np.int32), ("count", np.float32)])
CooccurrenceArray = npt.NDArray[Any]
_BYTES_PER_TOKEN = 32
_TOKENS_PER_BLOCK = 50_000


def count_shard(
    tokens_path: Path, word_counts_path: Path, min_count: int, window: int, memory_mb: float, output_path: Path
) -> None:
    """Write to `output_path` the co-occurrences within `window` tokens in `tokens_path`.

    The vocabulary is the words of `word_counts_path` that reach `min_count`; GogiError is raised if it has fewer than
    two. The shard is read in chunks that fit `memory_mb`, and an entry is written once per chunk that has it.
    """
    vocabulary, entry_count = list(read_vocabulary(word_counts_path, min_count)), 0
    with atomic_write(output_path) as temporary_path, temporary_path.open("wb") as file:
        for token_ids in read_id_chunks(tokens_path, vocabulary, int(memory_mb * 1e6 / _BYTES_PER_TOKEN)):
            for entries in _count_chunk(token_ids, len(vocabulary), window):
                file.write(entries.data)
                entry_count += len(entries)
                progress.update("counting co-occurrences", entry_count)


def _count_chunk(token_ids: TokenIdArray, word_count: int, window: int) -> Iterator[CooccurrenceArray]:
    """Yield the entries of `token_ids`. Each matrix row is summed in a dense buffer, without hashing or sorting."""
    counts = np.bincount(token_ids + 1, minlength=word_count + 1)[1:]
    offsets = np.concatenate([[0], np.cumsum(counts)])
    positions, row_sums = _group_positions_by_word(token_ids, offsets), np.zeros(word_count)
    block_boundaries = np.unique([*np.searchsorted(offsets, np.arange(0, offsets[-1], _TOKENS_PER_BLOCK)), word_count])
    for start_word, end_word in pairwise(block_boundaries):
        entries = np.empty(np.minimum(2 * window * counts[start_word:end_word], end_word).sum() + 1, COOCCURRENCE_DTYPE)
        yield entries[: _count_rows(token_ids, positions, offsets, start_word, end_word, window, row_sums, entries)]


@compile_kernel
def _group_positions_by_word(token_ids: TokenIdArray, offsets: npt.NDArray[np.int64]) -> npt.NDArray[np.int64]:
    positions = np.empty(offsets[-1], np.int64)
    next_offsets = offsets.copy()
    for position in range(len(token_ids)):
        word = token_ids[position]
        if word != LINE_END:
            positions[next_offsets[word]] = position
            next_offsets[word] += 1
    return positions


@compile_kernel
def _count_rows(
    token_ids: TokenIdArray,
    positions: npt.NDArray[np.int64],
    offsets: npt.NDArray[np.int64],
    start_word: int,
    end_word: int,
    window: int,
    row_sums: npt.NDArray[np.float64],
    entries: CooccurrenceArray,
) -> int:
    """Write the rows from `start_word` to `end_word` (exclusive) into `entries`, and return the entry count."""
    entry_count = 0
    for word in range(start_word, end_word):
        row_start = entry_count
        for occurrence in range(offsets[word], offsets[word + 1]):
            for direction in (-1, 1):
                for distance in range(1, window + 1):
                    # Position -1 wraps around to the chunk's last LINE_END.
                    context = token_ids[positions[occurrence] + direction * distance]
                    if context == LINE_END:
                        break
                    # Branch-free, because these conditions are unpredictable.
                    entries[entry_count]["context"] = context
                    entry_count += (row_sums[context] == 0) & (context <= word)
                    row_sums[context] += (context <= word) * (1 / distance)
        for entry_index in range(row_start, entry_count):
            entries[entry_index]["word"] = word
            entries[entry_index]["count"] = row_sums[entries[entry_index]["context"]]
            row_sums[entries[entry_index]["context"]] = 0
    return entry_count
