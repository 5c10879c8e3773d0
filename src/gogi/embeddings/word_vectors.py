"""Word vectors, their file format, and the embedding of tokenized texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt

from gogi.arrays import FloatArray, normalize_rows
from gogi.io.formats import NamedArrays, read_arrays, write_arrays


@dataclass(frozen=True)
class Subwords:
    """fastText's table of hashed character n-grams."""

    buckets: FloatArray  # (buckets, dimensions)
    min_n: int
    max_n: int

    def compute_vector(self, word: str) -> FloatArray | None:
        """Return the mean vector of the n-grams of `word`, or None if it has no n-gram."""
        from gogi.embeddings.ngram_hashes import compute_ngram_buckets  # imports numba

        bucket_indices = compute_ngram_buckets(word, self.min_n, self.max_n, len(self.buckets))
        return self.buckets[bucket_indices].mean(axis=0) if len(bucket_indices) else None


@dataclass(frozen=True)
class WordVectors:
    """A vector for each of `words`, and optionally fastText's n-gram vectors for other words."""

    words: list[str]  # in descending order of frequency
    matrix: FloatArray  # (words, dimensions)
    subwords: Subwords | None = None

    @cached_property
    def index_by_word(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def mean_vector(self) -> FloatArray:
        return np.asarray(self.matrix.mean(axis=0))

    @cached_property
    def standard_deviation(self) -> float:
        return float(self.matrix.std())

    def find_known_form(self, forms: Iterable[str]) -> str | None:
        """Return the first of `forms` that is in the vocabulary, or None."""
        return next((form for form in forms if form in self.index_by_word), None)

    def get_vector(self, word: str, subwords: bool = True) -> FloatArray | None:
        """Return the vector of `word`, or None. With `subwords`, an unknown word's is computed from its n-grams."""
        if word in self.index_by_word:
            vector: FloatArray = self.matrix[self.index_by_word[word]]
            return vector
        return self.subwords.compute_vector(word) if subwords and self.subwords else None


@dataclass(frozen=True)
class EmbeddedTexts:
    """Tokenized texts, as indices into an embedding table."""

    embeddings: FloatArray  # (distinct tokens, dimensions)
    token_indices: list[list[int]]  # the rows of each text's tokens; tokens without a vector are dropped
    scale: float = 1.0  # the typical magnitude of a component of `embeddings`
    vocabulary: Sequence[str] = ()  # the token of each row of `embeddings`

    def compute_mean_vectors(self) -> FloatArray:
        """Return (texts, dimensions): the mean embedding of each text, normalized to unit length."""
        return normalize_rows(np.stack([self.embeddings[indices].sum(axis=0) for indices in self.token_indices]))


def embed_texts(
    texts: Sequence[Sequence[str]], vectors: WordVectors, subwords: bool, standardise: bool
) -> EmbeddedTexts:
    """Look up the tokens of `texts` in `vectors`, and return their embedding table and indices.

    With `subwords`, an unknown token's vector is computed from its n-grams. With `standardise`, the vectors are
    centered on the mean of `vectors` and scaled so that the root mean square of their components is one.
    """
    vector_by_token = {}
    for token in sorted({token for text in texts for token in text}):
        vector = vectors.get_vector(vectors.find_known_form([token, token.lower()]) or token, subwords)
        if vector is not None:
            vector_by_token[token] = vector
    vocabulary, dimensions = list(vector_by_token), vectors.matrix.shape[1]
    embeddings = np.array(list(vector_by_token.values()), np.float32).reshape(len(vocabulary), dimensions)
    if standardise:
        embeddings = normalize_rows(embeddings - vectors.mean_vector) * np.float32(dimensions**0.5)
    index_by_token = {token: index for index, token in enumerate(vocabulary)}
    token_indices = [[index_by_token[token] for token in text if token in index_by_token] for text in texts]
    return EmbeddedTexts(embeddings, token_indices, 1.0 if standardise else vectors.standard_deviation, vocabulary)


def write_vectors(path: Path, vectors: WordVectors) -> None:
    """Write `vectors` to `path` in safetensors format."""
    arrays: NamedArrays = {
        "words": pack_words(vectors.words),
        "matrix": vectors.matrix,
    }
    if vectors.subwords:
        arrays["buckets"] = vectors.subwords.buckets
    write_arrays(path, arrays, ngrams=vectors.subwords and [vectors.subwords.min_n, vectors.subwords.max_n])


def read_vectors(path: Path) -> WordVectors:
    """Return the vectors that `write_vectors` wrote to `path`. Raises GogiError if the file is corrupt."""
    arrays, metadata = read_arrays(path)
    subwords = Subwords(arrays["buckets"], *metadata["ngrams"]) if metadata["ngrams"] else None
    return WordVectors(unpack_words(arrays["words"]), arrays["matrix"], subwords)


def read_words(path: Path) -> list[str]:
    """Return the vocabulary of the vector file `path`, without loading its matrices."""
    return unpack_words(read_arrays(path, "words")[0]["words"])


def pack_words(words: Sequence[str]) -> npt.NDArray[np.uint8]:
    """Return `words` as newline-separated UTF-8 bytes, because safetensors has no string type."""
    return np.frombuffer("\n".join(words).encode(), np.uint8)


def unpack_words(packed: npt.NDArray[np.uint8]) -> list[str]:
    """Return the words that `pack_words` encoded as `packed`."""
    return packed.tobytes().decode().split("\n")
