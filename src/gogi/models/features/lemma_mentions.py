"""Sparse representations over the dictionary's lemmas: those that a sense has, and those that its text mentions."""

import math
from array import array
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from gogi.io.state import State
from gogi.models.features.representations import Representations
from gogi.text.glosses import extract_gloss
from gogi.text.kana_width import widen_kana
from gogi.text.token_tables import SenseText

# The genus term is first in an English definition, and last in a Japanese one. The model learns which to use.
GLOSS_MENTIONS = ("mention", "mention_at_start", "mention_at_end", "mention_at_clause_end")
_NAMES = (*GLOSS_MENTIONS, "lemma_suffix", "lemmas", "headword")
_SENTENCE_DELIMITERS = frozenset("。.;")
_CLAUSE_DELIMITERS = _SENTENCE_DELIMITERS | {"、", ",", "（", "または", "or"}
_MAX_LEMMA_TOKENS, _MAX_GLOSS_TOKENS = 4, 200
_START_DECAY, _END_DECAY, _NESTED_WEIGHT = 0.7, 0.6, 0.5
_MIN_ASCII_SUFFIX_LENGTH, _MAX_SUFFIX_LENGTH = 4, 30

Weights = dict[int, float]  # by lemma index


class MentionExtractor:
    def __init__(self, lemmas: list[str], weights: np.ndarray) -> None:
        """`weights` holds each lemma's weight when it is mentioned, which falls with the frequency of its mentions."""
        self.index_by_lemma, self.weights = {lemma: index for index, lemma in enumerate(lemmas)}, weights

    @classmethod
    def fit_transform(cls, texts: Sequence[SenseText]) -> tuple["MentionExtractor", Representations]:
        lemmas = list(dict.fromkeys(lemma for text in texts for lemma in _list_lemmas(text)))
        extractor = cls(lemmas, np.ones(len(lemmas), np.float32))
        matrices = extractor._count_mentions(texts)
        frequencies = np.bincount(matrices["mention"].indices, minlength=len(lemmas))
        idf = np.log((len(texts) + 1) / (frequencies + 1)) / math.log(len(texts) + 2)
        extractor.weights = np.sqrt(idf, dtype=np.float32)
        return extractor, extractor._apply_weights(matrices)

    def transform(self, texts: Sequence[SenseText]) -> Representations:
        return self._apply_weights(self._count_mentions(texts))

    def get_state(self) -> State:
        return {"lemmas": list(self.index_by_lemma), "weights": self.weights}

    def _apply_weights(self, matrices: Representations) -> Representations:
        for name in GLOSS_MENTIONS:
            matrices[name].data *= self.weights[matrices[name].indices]
        return matrices

    def _count_mentions(self, texts: Sequence[SenseText]) -> Representations:
        buffers = [(array("f"), array("i"), array("i", [0])) for _ in _NAMES]
        for text in texts:
            lemmas = _list_lemmas(text)
            rows = (
                *self._find_gloss_mentions(text),
                self._find_suffixes(text),
                *map(self._mark_lemmas, (lemmas, lemmas[:1])),
            )
            for row, (data, indices, offsets) in zip(rows, buffers, strict=True):
                data.extend(row.values())
                indices.extend(row)
                offsets.append(len(indices))
        shape = len(texts), len(self.index_by_lemma)
        return {
            name: csr_array(tuple(map(np.array, arrays)), shape) for name, arrays in zip(_NAMES, buffers, strict=True)
        }

    def _mark_lemmas(self, lemmas: list[str]) -> Weights:
        return {self.index_by_lemma[lemma]: 1 for lemma in lemmas if lemma in self.index_by_lemma}

    def _find_gloss_mentions(self, text: SenseText) -> tuple[Weights, ...]:
        """Return the rows of GLOSS_MENTIONS. A mention inside a longer one has less weight."""
        tokens = list(map(str.lower, extract_gloss(text.get_definition_tokens())[:_MAX_GLOSS_TOKENS]))
        stops = (index for index, token in enumerate(tokens) if index and token in _SENTENCE_DELIMITERS)
        sentence_end, covered_end = next(stops, len(tokens)), 0
        anywhere, at_start, at_end, at_clause_end = rows = tuple(Weights() for _ in GLOSS_MENTIONS)
        for start, end, lemma in self._match_lemmas(tokens):
            weight = 1 if end > covered_end else _NESTED_WEIGHT
            covered_end = max(covered_end, end)
            anywhere[lemma] = max(weight, anywhere.get(lemma, 0))
            at_start.setdefault(lemma, weight * _START_DECAY**start)
            if end <= sentence_end:
                at_end[lemma] = weight * _END_DECAY ** (sentence_end - end)
            if end == len(tokens) or tokens[end] in _CLAUSE_DELIMITERS:
                at_clause_end[lemma] = weight
        return rows

    def _match_lemmas(self, tokens: list[str]) -> list[tuple[int, int, int]]:
        """Return the start, end and lemma index of each match, by start and then longest first."""
        matches, ngrams = [], tokens
        for size in range(1, _MAX_LEMMA_TOKENS + 1):
            lemmas = map(self.index_by_lemma.get, ngrams)
            matches += [(start, -size, lemma) for start, lemma in enumerate(lemmas) if lemma is not None]
            ngrams = list(map(str.__add__, ngrams, tokens[size:]))
        return [(start, start - negative_size, lemma) for start, negative_size, lemma in sorted(matches)]

    def _find_suffixes(self, text: SenseText) -> Weights:
        """A compound's parent is often its last component, as in `steamboat`. The weight is the matched fraction."""
        weights = {}
        for lemma in text.lemmas:
            joined = _normalize_lemma(lemma)
            minimum = min(_MIN_ASCII_SUFFIX_LENGTH, len(lemma.rpartition(" ")[2])) if joined.isascii() else 1
            for length in range(max(1, minimum), min(len(joined), _MAX_SUFFIX_LENGTH)):
                if (index := self.index_by_lemma.get(joined[-length:])) is not None:
                    weights[index] = length / len(joined)
        return weights


def _list_lemmas(text: SenseText) -> list[str]:
    """The headword is first."""
    return list(filter(None, map(_normalize_lemma, [text.headword, *text.lemmas])))


def _normalize_lemma(lemma: str) -> str:
    return "".join(widen_kana(lemma).lower().split())
