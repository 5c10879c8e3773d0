"""Represents texts and contexts as sparse bags of base forms, and gives each term its characters and its vector."""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from gogi.arrays import FloatArray, IntArray, Matrix, normalize_rows
from gogi.embeddings.word_vectors import WordVectors
from gogi.models.features.whitening import fit_whitening, whiten_vectors
from gogi.text.contexts import Context
from gogi.text.morphology import Analyzer
from gogi.text.tfidf import TfIdf, TokenLists, normalize_matrix_rows

Bags = dict[str, Matrix]  # sparse, by name
_MAX_VECTOR_WORDS = 50_000  # of the words that are not in the dictionary's text
_HASH_BUCKETS = 1 << 19
_COLLOCATIONS = ((-1,), (1,), (-2,), (2,), (-2, -1), (-1, 1), (1, 2))  # positions relative to the target
_CHARACTER_FEATURE = re.compile("[一-鿿]|^[a-zァ-ー]{3,5}")  # each kanji, or a prefix that derived words share


@dataclass(frozen=True)
class TermVectorizer:
    analyzer: Analyzer
    tfidf: TfIdf
    embeddings: FloatArray  # (terms, dimensions); zero for a term without a word vector
    characters: Matrix  # (terms, _HASH_BUCKETS)

    def build_context_bags(self, contexts: Sequence[Context]) -> Bags:
        """`left`, `right` and `window` weight a word by its distance. Only `target` holds the target's own words."""
        rows, terms, positions = self._locate_terms(contexts)
        idf, distances = self.tfidf.idf[terms] * (terms >= 0), np.maximum(np.abs(positions), 1)
        weights = {
            "words": idf * (positions != 0),
            "window": idf * (positions != 0) / distances,
            "left": idf * (positions < 0) / distances,
            "right": idf * (positions > 0) / distances,
            "target": idf * (positions == 0),
        }
        shape = len(contexts), len(self.tfidf.idf)
        bags = {name: _build_bag(rows, terms, values, shape) for name, values in weights.items()}
        # The term at each of five positions: -1 if it is unknown, and -2 beyond the ends of the text.
        neighbors, is_near = np.full((len(contexts), 5), -2), np.abs(positions) <= 2
        neighbors[rows[is_near], positions[is_near] + 2] = terms[is_near]
        hashes = [
            (
                sum(
                    (neighbors[:, offset + 2] + 3) * prime
                    for offset, prime in zip(offsets, (7919, 104_729), strict=False)
                )
            )
            + 1_000_003 * index
            for index, offsets in enumerate(_COLLOCATIONS)
        ]
        columns = np.ravel(np.transpose(hashes)) % _HASH_BUCKETS
        values = np.repeat([context.start < context.end for context in contexts], len(_COLLOCATIONS))
        rows = np.repeat(np.arange(len(contexts)), len(_COLLOCATIONS))
        return bags | {"collocations": _build_bag(rows, columns, values, (len(contexts), _HASH_BUCKETS))}

    def _locate_terms(self, contexts: Sequence[Context]) -> tuple[IntArray, IntArray, IntArray]:
        """Return each token's context, its term or -1, and its signed distance in tokens from the target."""
        terms, lengths, bounds, previous_text = list[int](), list[int](), list[tuple[int, int]](), None
        for text, start, end in contexts:
            if text != previous_text:
                tokens, previous_text = self.analyzer.tokenize(text), text
                text_terms = list(map(self.tfidf.index_by_term.get, (word.base for word in tokens.words), repeat(-1)))
            first, stop = bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)
            bounds.append((len(terms) + first, len(terms) + max(first, stop)))
            terms += text_terms
            lengths.append(len(text_terms))
        rows, indices = np.repeat(np.arange(len(contexts)), lengths), np.arange(len(terms))
        firsts, stops = np.array(bounds, np.int64).reshape(-1, 2)[rows].T
        return rows, np.array(terms, np.int64), np.minimum(indices - firsts, 0) + np.maximum(indices - stops + 1, 0)


def list_bases(text: str, analyzer: Analyzer) -> list[str]:
    return [word.base for word in analyzer.tokenize(text).words]


def fit_tfidf(documents: TokenLists, word_vectors: WordVectors) -> TfIdf:
    """The terms also include the frequent words of `word_vectors`, which a context may have."""
    tfidf = TfIdf([*documents, [""]])  # the empty term ensures that there is one
    words = dict.fromkeys(word.lower() for word in word_vectors.words[:_MAX_VECTOR_WORDS])
    extra_terms = [word for word in words if word not in tfidf.index_by_term]
    idf = np.r_[tfidf.idf, np.full(len(extra_terms), tfidf.idf.max())].astype(np.float32)
    return TfIdf.from_state([*tfidf.index_by_term, *extra_terms], idf)


def build_vectorizer(analyzer: Analyzer, tfidf: TfIdf, word_vectors: WordVectors) -> TermVectorizer:
    index_by_word = {word.lower(): index for index, word in reversed(list(enumerate(word_vectors.words)))}
    indices = np.array([index_by_word.get(term, -1) for term in tfidf.index_by_term])
    vectors = normalize_rows(word_vectors.matrix[indices])
    embeddings = whiten_vectors(vectors, fit_whitening(vectors[indices >= 0] if (indices >= 0).any() else vectors))
    features = [_CHARACTER_FEATURE.findall(term) for term in tfidf.index_by_term]
    counts = np.array(list(map(len, features)))
    columns = np.array([zlib.crc32(feature.encode()) % _HASH_BUCKETS for row in features for feature in row], np.int64)
    rows = np.repeat(np.arange(len(features)), counts)
    characters = _build_bag(rows, columns, np.ones(len(rows)), (len(features), _HASH_BUCKETS))
    return TermVectorizer(analyzer, tfidf, embeddings * (indices >= 0)[:, None], characters)


def _build_bag(rows: IntArray, columns: IntArray, values: np.ndarray, shape: tuple[int, int]) -> Matrix:
    is_stored = values != 0
    coordinates = rows[is_stored].astype(np.int32), columns[is_stored].astype(np.int32)
    return normalize_matrix_rows(csr_array((values[is_stored].astype(np.float32), coordinates), shape))
