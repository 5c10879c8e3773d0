"""Represents each sense by the TF-IDF vector of its whole definition, and by a random walk on the lexicon's graph."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from gogi.arrays import FloatArray, Matrix, normalize_rows
from gogi.config.model import TokenizerConfig
from gogi.dictionary.lexicon import Lexicon
from gogi.embeddings.word_vectors import WordVectors
from gogi.text.forms import list_case_variants, list_english_forms
from gogi.text.kana_width import widen_kana
from gogi.text.tfidf import TfIdf, TokenLists
from gogi.text.tokenizers import tokenize_texts

_ENGLISH_WORD = re.compile(r"[A-Za-z]{2,}")
_TRANSITION_PROBABILITY = 0.7  # the probability that a step of the random walk leaves the current sense


@dataclass(frozen=True)
class GlossGraph:
    index_by_term: dict[str, int]
    tfidf: Matrix  # sparse (senses, terms): TF-IDF of the lemmas, the gloss and the examples
    transitions: Matrix  # sparse (senses, senses): transition probabilities along the pointers

    def compute_walk_distributions(self, sense_indices: list[int], step_count: int) -> Matrix:
        """Return sparse (sense_indices, all senses): each walk's distribution after `step_count` steps."""
        distributions = self.transitions[sense_indices]
        for _ in range(step_count - 1):
            distributions = distributions @ self.transitions
        return distributions

    def embed_glosses(self, vectors: WordVectors, mean: FloatArray) -> FloatArray:
        """Return (senses, dimensions): the TF-IDF-weighted mean of each gloss's `vectors`, centered and normalized.

        `mean` is subtracted from each word vector first.
        """
        term_vectors = np.zeros((len(self.index_by_term), len(mean)), np.float32)
        for term, row in self.index_by_term.items():
            if form := vectors.find_known_form(list_case_variants(term)):
                term_vectors[row] = vectors.matrix[vectors.index_by_word[form]] - mean
        means = normalize_rows(self.tfidf @ normalize_rows(term_vectors))
        return normalize_rows(means - means.mean(axis=0))


def build_gloss_graph(
    lexicon: Lexicon, pointers: list[list[tuple[str, int]]], tokenizer: TokenizerConfig
) -> GlossGraph:
    """Return the gloss graph of `lexicon`. `pointers` lists each sense's pointers, and `tokenizer` splits Japanese."""
    gloss_tokens = _tokenize_glosses(lexicon, tokenizer)
    documents = [
        [*map(widen_kana, lemmas)] * 2 + tokens for lemmas, tokens in zip(lexicon.lemmas, gloss_tokens, strict=True)
    ]
    return GlossGraph(*_compute_tfidf(documents), _build_transitions(pointers))


def _compute_tfidf(documents: TokenLists) -> tuple[dict[str, int], Matrix]:
    """Return the column of each term, and the sparse (documents, terms) weights with rows of unit length."""
    tfidf = TfIdf(documents)
    # The tree ensembles of `combined` amplify last-bit differences, so its results depend on this rounding:
    # idf is computed in float32, and scikit-learn's `normalize` divides in float64.
    tfidf.idf = 1 + np.log((1 + len(documents)) / (1 + np.array(tfidf.document_frequencies, np.float32)))
    return tfidf.index_by_term, normalize(tfidf.compute_weights(documents), copy=False)


def _build_transitions(pointers: list[list[tuple[str, int]]]) -> Matrix:
    """Return the transition matrix of a lazy random walk along all pointers except antonyms, in both directions."""
    sense_count = len(pointers)
    edges = np.array(
        [(source, target) for source, outgoing in enumerate(pointers) for symbol, target in outgoing if symbol != "!"],
        int,
    ).reshape(-1, 2)
    adjacency = sparse.csr_array((np.ones(len(edges), np.float32), tuple(edges.T)), (sense_count, sense_count))
    neighbors = normalize((adjacency + adjacency.T).sign(), "l1")
    identity = sparse.eye_array(sense_count, dtype=np.float32)
    return (_TRANSITION_PROBABILITY * neighbors + (1 - _TRANSITION_PROBABILITY) * identity).tocsr()


def _tokenize_glosses(lexicon: Lexicon, tokenizer: TokenizerConfig) -> Iterable[list[str]]:
    if lexicon.language != "en":
        return map(str.split, tokenize_texts(lexicon.definitions, tokenizer))

    @cache
    def lemmatize_word(word: str) -> str:
        forms = list_english_forms(word, lexicon.sense_indices_by_lemma.get, lexicon.exceptions)
        return next(filter(lexicon.sense_indices_by_lemma.get, forms), word)

    return (list(map(lemmatize_word, _ENGLISH_WORD.findall(definition))) for definition in lexicon.definitions)
