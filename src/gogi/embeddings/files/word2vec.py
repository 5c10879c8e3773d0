"""Vector files in word2vec's text and binary formats. Both write a space inside a word as an underscore."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from gogi.arrays import FloatArray
from gogi.embeddings.files.row_collector import RowCollector
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError
from gogi.io.atomic import atomic_write
from gogi.io.text_files import (
    MAX_LINE_LENGTH,
    SAMPLE_BYTES,
    open_bytes,
    read_first_bytes,
    read_numbered_lines,
    wrap_read_errors,
)

_HEADER = re.compile(r"\s*([0-9]+)[ \t]+([0-9]+)\s*")
_NUMBER = re.compile(r"[-+]?\.?\d[\d.eE+-]*")
_DIMENSION_SAMPLE_ROWS = 100
_MAX_WORD_BYTES = 10_000


def read_word2vec_text(path: Path, dimensions: int | None = None, max_rows: int | None = None) -> WordVectors:
    """Return the first `max_rows` vectors of `path`, by default all. The header line is optional.

    `dimensions` defaults to the header's, or else to the most frequent row length. Malformed rows are skipped and
    counted. Raises GogiError if the file is truncated, largely malformed, or contains a non-finite value.
    """
    lines = ((line_number, line) for line_number, line in _read_lines(path) if line.strip(" \t"))
    first_lines = list(islice(lines, _DIMENSION_SAMPLE_ROWS))
    expected_row_count = 0
    if first_lines and (header := _HEADER.fullmatch(first_lines[0][1])):
        expected_row_count, dimensions = int(header[1]), dimensions or int(header[2])
        del first_lines[0]
    if not dimensions:
        row_lengths = Counter(len(_split_row(line)[1]) for _, line in first_lines)
        dimensions = max(row_lengths, key=row_lengths.__getitem__, default=0)

    collector = RowCollector(path, min(expected_row_count, max_rows or expected_row_count) or None)
    short_line_number = None
    for line_number, line in islice(chain(first_lines, lines), max_rows):
        try:
            word, vector = _parse_row(line, dimensions)
        except ValueError as error:
            collector.skip_malformed_vector(str(error), line_number)
            short_line_number = line_number if len(_split_row(line)[1]) < dimensions else None
        else:
            collector.add_row(word.replace("_", " "), vector, line_number)
            short_line_number = None
    vectors = collector.build_vectors()
    if collector.row_count != max_rows:
        if collector.row_count < expected_row_count:
            raise _build_truncation_error(path, collector.row_count, expected_row_count)
        if short_line_number:
            message = f"the last row has fewer than {dimensions} values, so the file is truncated. Download it again."
            raise GogiError(message, path, short_line_number)
    return vectors


def read_word2vec_binary(path: Path, max_rows: int | None = None) -> WordVectors:
    """Return the first `max_rows` vectors of `path`, by default all. Raises GogiError as `read_word2vec_text` does."""
    with wrap_read_errors(path), open_bytes(path) as file:
        expected_row_count, dimensions = map(int, file.readline().split())
        row_count = min(expected_row_count, max_rows or expected_row_count)
        collector = RowCollector(path, row_count)
        vector_bytes = 4 * dimensions
        buffer, offset = b"", 0
        for _ in range(row_count):
            while len(buffer) - offset < _MAX_WORD_BYTES + vector_bytes and (chunk := file.read(SAMPLE_BYTES)):
                buffer, offset = buffer[offset:] + chunk, 0
            word_end = buffer.find(b" ", offset)
            if word_end < 0 or word_end + 1 + vector_bytes > len(buffer):
                raise _build_truncation_error(path, collector.row_count, expected_row_count)
            # The original word2vec ends each row with a newline; gensim does not.
            word = buffer[offset:word_end].lstrip(b"\n").decode(errors="replace")
            offset = word_end + 1 + vector_bytes
            collector.add_row(word.replace("_", " ").strip(" "), np.frombuffer(buffer[word_end + 1 : offset], "<f4"))
        if collector.row_count != max_rows and (buffer[offset:] + file.read(SAMPLE_BYTES)).strip():
            message = f"data follows the {expected_row_count:,} float32 vectors that the header declares."
            raise GogiError(f"{message} The file is corrupt: download it again.", path)
    return collector.build_vectors()


def write_word2vec(path: Path, vectors: WordVectors) -> None:
    """Write `vectors` to `path` in the binary format."""
    with atomic_write(path) as temporary_path, temporary_path.open("wb") as file:
        file.write(b"%d %d\n" % vectors.matrix.shape)
        for word, row in zip(vectors.words, vectors.matrix.astype("<f4", copy=False), strict=True):
            file.write(word.replace(" ", "_").encode() + b" " + row.tobytes())


def _read_lines(path: Path) -> Iterator[tuple[int, str]]:
    # One word that is truncated inside a character would make encoding detection reject UTF-8 for the whole file.
    if not _is_mostly_utf8(read_first_bytes(path, SAMPLE_BYTES)):
        yield from read_numbered_lines(path, "replace")
        return
    with wrap_read_errors(path), io.TextIOWrapper(open_bytes(path), "utf-8-sig", "replace") as file:
        for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), 1):
            yield line_number, line.rstrip("\n")


def _is_mostly_utf8(sample: bytes) -> bool:
    valid_count = invalid_count = 0
    for word in sample.split():
        if not word.isascii():
            try:
                # With final=False, an incomplete last character is dropped without an error.
                valid_count += not codecs.utf_8_decode(word, "strict", False)[0].isascii()
            except UnicodeDecodeError:
                invalid_count += 1
    return invalid_count <= valid_count and b"\0" not in sample


def _split_row(line: str) -> tuple[str, list[str]]:
    word, _, values = line.replace("\t", " ").lstrip(" ").partition(" ")
    return word, values.split()


def _parse_row(line: str, dimensions: int) -> tuple[str, FloatArray]:
    """Return the word and its vector. Raises ValueError with the reason if the row is malformed."""
    word, values = _split_row(line)
    if len(values) == dimensions - 1 and line[0] in " \t" and _NUMBER.fullmatch(word):  # the word is whitespace
        word, values = "", [word, *values]
    elif len(values) > dimensions > 0 and not _NUMBER.fullmatch(values[-dimensions - 1]):  # the word contains spaces
        word, values = " ".join([word, *values[:-dimensions]]), values[-dimensions:]
    if len(values) != dimensions or not values:
        raise ValueError(f"{word[:40]!r} has {len(values)} numbers, not {dimensions or 'one or more'}")
    try:
        with np.errstate(over="ignore"):  # an overflow gives infinity, which RowCollector rejects
            return word, np.array(values, np.float32)
    except ValueError as error:
        raise ValueError(f"the vector of {word[:40]!r} has a non-numeric value ({error})") from None


def _build_truncation_error(path: Path, row_count: int, expected_row_count: int) -> GogiError:
    counts = f"this file ends after {row_count:,} vectors, but its header declares {expected_row_count:,}"
    return GogiError(f"{counts}. It is truncated: download it again, or correct the header.", path)
