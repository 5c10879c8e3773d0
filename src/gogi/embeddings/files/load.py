"""Detects the format of a user's vector file from its decompressed content, and reads it."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gogi.config.model import VectorsFormat
from gogi.embeddings.files.fasttext_binary import FASTTEXT_MAGIC, read_fasttext_binary
from gogi.embeddings.files.word2vec import read_word2vec_binary, read_word2vec_text
from gogi.embeddings.word_vectors import WordVectors, read_vectors
from gogi.errors import GogiError
from gogi.io.text_files import SAMPLE_BYTES, normalize_characters, open_bytes, read_first_bytes, wrap_read_errors
from gogi.text.kana_width import widen_kana

# gensim's `save` writes a pickle, and large arrays beside it as .npy files.
_GENSIM_MAGIC = re.compile(rb"\x80[\x02-\x05]|\x93NUMPY")
_SAFETENSORS_MAGIC = re.compile(rb'.{4}\0{4}\{"', re.DOTALL)
_WORD2VEC_HEADER = re.compile(rb"[0-9]+ +[0-9]+ *\r?\n")
_TRAILING_NUMBER = re.compile(rb"[ \t][-+]?\.?[0-9][0-9.,eE+-]*[ \t]*$")
_CONTROL_OR_INVALID_CHARACTER = re.compile("[\0-\x08\x0e-\x1f\ufffd]")


def read_vector_file(path: Path, format: VectorsFormat | None = None, max_words: int | None = None) -> WordVectors:
    """Return the first `max_words` vectors of `path`, by default all.

    Raises GogiError if the file is invalid, contains a non-finite value, or is not in the specified `format`.
    """
    detected_format = _detect_format(path)
    if format and format != detected_format:
        message = f"`format` is `{format}`, but the content of this file is `{detected_format}`. Remove `format`."
        raise GogiError(message, path)
    if detected_format == "fasttext-binary":
        vectors = read_fasttext_binary(path, max_words)
    elif detected_format == "word2vec-binary":
        vectors = read_word2vec_binary(path, max_words)
    elif detected_format == "safetensors":
        vectors = _read_safetensors(path)
    else:
        vectors = read_word2vec_text(path, max_rows=max_words)
    # Normalized as the definitions are. If two words become equal, the more frequent one is retained.
    row_indices: dict[str, int] = {}
    for row_index, word in enumerate(vectors.words[:max_words]):
        row_indices.setdefault(widen_kana(normalize_characters(word)), row_index)
    matrix = vectors.matrix if len(row_indices) == len(vectors.matrix) else vectors.matrix[list(row_indices.values())]
    return validate_vectors(WordVectors(list(row_indices), matrix, vectors.subwords), path)


def validate_vectors(vectors: WordVectors, path: Path) -> WordVectors:
    """Return `vectors`. Raises GogiError, naming `path`, if a value is not finite or all values are zero."""
    for matrix in [vectors.matrix, vectors.subwords.buckets] if vectors.subwords else [vectors.matrix]:
        # min and max propagate NaN, and allocate no array of the matrix's size.
        if not np.isfinite([matrix.min(initial=0), matrix.max(initial=0)]).all():
            raise GogiError("these vectors contain NaN or infinity. Download or train them again.", path)
    if not vectors.matrix.any():
        raise GogiError("every value of these vectors is zero. Download or train them again.", path)
    return vectors


def _detect_format(path: Path) -> str:
    sample = read_first_bytes(path, SAMPLE_BYTES)
    if sample.startswith(FASTTEXT_MAGIC):
        return "fasttext-binary"
    if _SAFETENSORS_MAGIC.match(sample):
        return "safetensors"
    if _GENSIM_MAGIC.match(sample):
        raise GogiError(
            "this is a pickle or NumPy file, as gensim's `save` writes. Unpickling can run code, so gogi does not "
            "load it. If you trust the file, load it in gensim and export it with `save_word2vec_format` "
            "(for a full model, `model.wv.save_word2vec_format`).",
            path,
        )
    header = _WORD2VEC_HEADER.match(sample)
    return "word2vec-binary" if header and not _contains_text_rows(sample[header.end() :]) else "word2vec"


def _contains_text_rows(sample: bytes) -> bool:
    """Whether `sample` is printable UTF-8, or (for other encodings) most of its lines end with a decimal number."""
    if not _CONTROL_OR_INVALID_CHARACTER.search(sample.decode(errors="replace")):
        return True
    lines = [line for line in sample.splitlines() if line.strip()]
    return 2 * sum(bool(_TRAILING_NUMBER.search(line[-100:])) for line in lines) > len(lines)


def _read_safetensors(path: Path) -> WordVectors:
    with (
        wrap_read_errors(path),
        TemporaryDirectory() as directory,
        open_bytes(path) as source,
        path.open("rb") as raw_file,
    ):
        uncompressed_path = path
        if not _SAFETENSORS_MAGIC.match(raw_file.read(10)):  # safetensors memory-maps its input
            uncompressed_path = Path(directory, "vectors.safetensors")
            with uncompressed_path.open("wb") as target:
                shutil.copyfileobj(source, target)
        try:
            vectors = read_vectors(uncompressed_path)
            if vectors.matrix.ndim == 2 and len(vectors.words) == len(vectors.matrix):
                return vectors
        except (GogiError, KeyError):
            pass
    raise GogiError(
        "this safetensors file is truncated, is from a newer gogi, or does not contain gogi's word vectors. "
        "Use a file from results/vectors/, or export the vectors in word2vec format.",
        path,
    )
