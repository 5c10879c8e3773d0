"""The vocabulary of a tokenized corpus, and the corpus as token ids."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
import numpy.typing as npt

from gogi.errors import GogiError
from gogi.io.formats import read_columns

LINE_END = -1
_OUT_OF_VOCABULARY = -2
TokenIdArray = npt.NDArray[np.int32]


def read_vocabulary(word_counts_path: Path, min_count: int) -> dict[str, int]:
    """Return the count of each word in `word_counts_path` that occurs at least `min_count` times.

    The words are in descending order of frequency. Raises GogiError if there are fewer than two.
    """
    rows = zip(*read_columns(word_counts_path, "word", "count"), strict=True)
    counts = {word: count for word, count in rows if count >= min_count}
    if len(counts) < 2:
        raise GogiError(
            f"fewer than 2 words occur at least {min_count} times in the corpus. Use more text, or lower `min_count`."
        )
    return counts


def read_id_chunks(tokens_path: Path, vocabulary: Sequence[str], chunk_size: int) -> Iterator[TokenIdArray]:
    """Yield the tokens of `tokens_path` as indices into `vocabulary`, in chunks of about `chunk_size` tokens.

    A chunk holds complete lines, each followed by LINE_END. Out-of-vocabulary tokens are dropped.
    """
    id_by_word = {word: token_id for token_id, word in enumerate(vocabulary)} | {"\0": LINE_END}
    buffers: list[TokenIdArray] = []
    with tokens_path.open(encoding="utf-8", newline="\n") as file:
        while lines := file.readlines(min(chunk_size, 1 << 20)):
            tokens = " \0 ".join([*lines, ""]).split()
            token_ids = np.fromiter(map(id_by_word.get, tokens, repeat(_OUT_OF_VOCABULARY)), np.int32, len(tokens))
            buffers.append(token_ids[token_ids != _OUT_OF_VOCABULARY])
            if sum(map(len, buffers)) >= chunk_size:
                yield np.concatenate(buffers)
                buffers = []
    if buffers:
        yield np.concatenate(buffers)
