"""fastText's hashes of character n-grams. Importing gensim's would add a second to each job that reads vectors."""

import numpy as np
import numpy.typing as npt

from gogi.arrays import IntArray
from gogi.devices.jit import compile_kernel

_FNV_OFFSET, _FNV_PRIME = 2166136261, 16777619


def compute_ngram_buckets(word: str, min_n: int, max_n: int, bucket_count: int) -> IntArray:
    """Return the bucket of each n-gram of `<word>` that has `min_n` to `max_n` characters."""
    return _hash_ngrams(np.frombuffer(f"<{word}>".encode(), np.int8), min_n, max_n) % bucket_count


@compile_kernel
def _hash_ngrams(utf8: npt.NDArray[np.int8], min_n: int, max_n: int) -> IntArray:
    """32-bit FNV-1a. As in fastText, bytes are sign-extended, and `<` or `>` alone is not an n-gram."""
    hashes, count = np.empty(len(utf8) * min(max(max_n, 0), len(utf8)), np.int64), 0
    for start in range(len(utf8)):
        if utf8[start] & 0xC0 == 0x80:  # a continuation byte
            continue
        value, length = _FNV_OFFSET, 0
        for end in range(start + 1, len(utf8) + 1):
            value = (value ^ utf8[end - 1]) * _FNV_PRIME & 0xFFFFFFFF
            if end < len(utf8) and utf8[end] & 0xC0 == 0x80:
                continue
            length += 1
            if length > max_n:
                break
            if length >= min_n and (length > 1 or (start > 0 and end < len(utf8))):
                hashes[count] = value
                count += 1
    return hashes[:count]
