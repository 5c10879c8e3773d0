"""Reads fastText's `.bin` models from a stream.

gensim's reader needs an uncompressed file descriptor, and does not terminate on a truncated vocabulary.
"""

import struct
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from gogi.arrays import FloatArray
from gogi.embeddings.files.row_collector import RowCollector
from gogi.embeddings.word_vectors import Subwords, WordVectors
from gogi.errors import GogiError
from gogi.io.text_files import open_bytes, wrap_read_errors

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_CHUNK_BYTES = 1 << 24


def read_fasttext_binary(path: Path, max_rows: int | None = None) -> WordVectors:
    """Return the first `max_rows` word vectors of `path` (by default all), with its n-gram table.

    Raises GogiError if the model is invalid.
    """
    from gogi.embeddings.ngram_hashes import compute_ngram_buckets  # imports numba

    with wrap_read_errors(path), open_bytes(path) as file:
        try:
            # Skipped: magic, version and dimensions; seven training arguments; two more after max_n.
            bucket_count, min_n, max_n = _unpack_fields(file, "<12x28x3i12x")
            word_count, label_count, pruned_count = _unpack_fields(file, "<4x2i8xq")
            if label_count or pruned_count > 0:
                message = "this is a supervised or quantized fastText model. Use a skipgram or cbow model."
                raise GogiError(message, path)
            words = [_read_vocabulary_entry(file) for _ in range(word_count)]
            matrix = _read_matrix(file, word_count + bucket_count)  # (words + buckets, dimensions)
            _skip_matrix(file)
        except (EOFError, MemoryError) as error:
            message = f"this fastText model is truncated or corrupt ({error}). Download it again."
            raise GogiError(message, path) from None

    subwords = Subwords(matrix[word_count:], min_n, max_n) if bucket_count and max_n else None
    collector = RowCollector(path, len(words[:max_rows]))
    for word, vector in zip(words[:max_rows], matrix, strict=False):
        if subwords:
            # A word's vector is the mean of its own row and the rows of its n-grams.
            bucket_indices = compute_ngram_buckets(word, min_n, max_n, bucket_count)
            vector += subwords.buckets[bucket_indices].sum(axis=0)
            vector /= len(bucket_indices) + 1
        collector.add_row(word, vector)
    return replace(collector.build_vectors(), subwords=subwords)


def _read_exactly(file: BinaryIO, byte_count: int) -> bytes:
    data = file.read(byte_count)
    if len(data) != byte_count:
        raise EOFError("unexpected end of file")
    return data


def _unpack_fields(file: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, _read_exactly(file, struct.calcsize(layout)))


def _read_vocabulary_entry(file: BinaryIO) -> str:
    word = bytearray()
    while (byte := _read_exactly(file, 1)) != b"\0":
        word += byte
    _read_exactly(file, 9)  # frequency and entry type
    return word.decode(errors="replace")


def _read_matrix(file: BinaryIO, expected_row_count: int) -> FloatArray:
    row_count, dimensions = _unpack_fields(file, "<x2q")
    if row_count != expected_row_count:
        raise EOFError(f"the matrix has {row_count:,} rows, expected {expected_row_count:,}")
    data = np.empty(4 * row_count * dimensions, np.uint8)
    for offset in range(0, len(data), _CHUNK_BYTES):
        chunk = _read_exactly(file, min(_CHUNK_BYTES, len(data) - offset))
        data[offset : offset + len(chunk)] = np.frombuffer(chunk, np.uint8)
    return data.view(np.float32).reshape(row_count, dimensions)


def _skip_matrix(file: BinaryIO) -> None:
    """The output matrix is unused, but reading it detects a truncated download."""
    row_count, dimensions = _unpack_fields(file, "<x2q")
    for remaining_bytes in range(4 * row_count * dimensions, 0, -_CHUNK_BYTES):
        _read_exactly(file, min(_CHUNK_BYTES, remaining_bytes))
