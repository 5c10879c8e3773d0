"""TF-IDF with a logarithmic term frequency. Importing scikit-learn's would add a second to `gogi place`."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count, repeat

import numpy as np
from scipy.sparse import csr_array, issparse

from gogi.arrays import FloatArray, Matrix, normalize_rows

TokenLists = Sequence[Sequence[str]]


class TfIdf:
    """weight = (1 + log tf) · idf, where idf = 1 + log((1 + documents) / (1 + df))."""

    def __init__(self, token_lists: Iterable[Sequence[str]]) -> None:
        """Fit the vocabulary and idf to the documents `token_lists`. Terms are indexed by first occurrence."""
        counter = count()
        frequencies = Counter(
            chain.from_iterable(dict.fromkeys(tokens) for tokens, _ in zip(token_lists, counter, strict=False))
        )
        document_count = next(counter)
        self.index_by_term = {term: index for index, term in enumerate(frequencies)}
        self.document_frequencies = list(frequencies.values())
        self.idf = np.array(
            [1 + math.log((1 + document_count) / (1 + frequency)) for frequency in self.document_frequencies],
            np.float32,
        )

    @classmethod
    def from_state(cls, terms: list[str], idf: FloatArray) -> "TfIdf":
        tfidf = cls([])
        tfidf.index_by_term, tfidf.idf = {term: index for index, term in enumerate(terms)}, idf
        return tfidf

    def get_state(self) -> dict[str, object]:
        return {"terms": list(self.index_by_term), "idf": self.idf}

    def transform(self, token_lists: TokenLists) -> Matrix:
        """Return the sparse (documents, terms) weights of `token_lists`, with rows of unit length."""
        return normalize_matrix_rows(self.compute_weights(token_lists))

    def compute_weights(self, token_lists: TokenLists) -> Matrix:
        """Return the sparse (documents, terms) weights of `token_lists`, unnormalized. Unknown terms are ignored."""
        matrix = self.count_terms(token_lists)
        matrix.data = (1 + np.log(matrix.data)) * self.idf[matrix.indices]
        return matrix

    def count_terms(self, token_lists: TokenLists) -> Matrix:
        """Return the sparse (documents, terms) term frequencies of `token_lists`."""
        columns = np.fromiter(map(self.index_by_term.get, chain.from_iterable(token_lists), repeat(-1)), np.int32)
        rows = np.repeat(np.arange(len(token_lists), dtype=np.int32), list(map(len, token_lists)))
        is_known = columns >= 0
        ones = np.ones(is_known.sum(), np.float32)
        return csr_array((ones, (rows[is_known], columns[is_known])), shape=(len(token_lists), len(self.idf)))


def normalize_matrix_rows(matrix: Matrix) -> Matrix:
    """Return the dense or CSR `matrix` with rows of unit length. A CSR matrix is modified in place."""
    if not issparse(matrix):
        return normalize_rows(matrix)
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2), dtype=np.float32)[rows]
    return matrix
