"""Fixed text representations. Each is a matrix with a row per sense; the dot product of two rows is a similarity."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, lru_cache

import numpy as np
from scipy.sparse import csr_array, vstack

from gogi.arrays import FloatArray, Matrix, normalize_rows
from gogi.embeddings.word_vectors import EmbeddedTexts
from gogi.io.state import State
from gogi.models.features.whitening import Whitening, center_transformer_vectors, fit_whitening, whiten_vectors
from gogi.models.inputs import ModelInputs
from gogi.text.glosses import GlossFunction, extract_gloss
from gogi.text.tfidf import TfIdf, TokenLists
from gogi.text.token_tables import SenseText, intern_tokens

Representations = dict[str, Matrix]
_CLAUSE_DELIMITERS = ("。", "、", ".", ";")
_GENUS_TOKEN_COUNT = 2
_TEXTS_PER_CHUNK = 65_536


class FeatureExtractor:
    """Fitted on the texts of a graph, never on its edges. It then represents those or any other texts."""

    def __init__(self, inputs: ModelInputs, get_gloss: GlossFunction = extract_gloss) -> None:
        self.get_gloss = get_gloss
        # The token lists of a large dictionary exceed its matrices, so only one chunk of them is held at a time.
        starts = range(0, max(1, len(inputs.texts)), _TEXTS_PER_CHUNK)

        @lru_cache(1)
        def get_fields(start: int) -> dict[str, TokenLists]:
            return _extract_fields(inputs.texts[start : start + _TEXTS_PER_CHUNK], get_gloss)

        def iterate_field(name: str) -> Iterator[Sequence[str]]:
            return (tokens for start in starts for tokens in get_fields(start)[name])

        self.word_tfidf = TfIdf(iterate_field("all"))
        ngram_pairs = zip(iterate_field("gloss_ngrams"), iterate_field("lemma_ngrams"), strict=True)
        self.ngram_tfidf = TfIdf([*gloss, *lemma] for gloss, lemma in ngram_pairs)
        self.term_embeddings = self._embed_terms(inputs.words)
        vectors = inputs.transformer_vectors
        self.transformer_mean = np.zeros(1, np.float32) if vectors is None else vectors.mean(axis=0)
        self.whitening_transforms: dict[str, Whitening] = {}
        blocks = [self._weight_fields(get_fields(start)) for start in starts]
        get_fields.cache_clear()
        matrices = {name: vstack([block.pop(name) for block in blocks], format="csr") for name in list(blocks[0])}
        self.gloss_term_weights = matrices["gloss"].sum(axis=0)
        self.graph_representations = self._add_dense_representations(matrices, vectors)

    @classmethod
    def from_state(cls, state: State) -> "FeatureExtractor":
        """Restore what `transform` needs."""
        extractor = cls.__new__(cls)
        extractor.get_gloss = extract_gloss
        extractor.word_tfidf, extractor.ngram_tfidf = (TfIdf.from_state(**state[name]) for name in ("words", "ngrams"))
        extractor.term_embeddings, extractor.transformer_mean = state["term_embeddings"], state["transformer_mean"]
        extractor.whitening_transforms, extractor.gloss_term_weights = state["whitening"], state["gloss_term_weights"]
        return extractor

    def get_state(self) -> State:
        return {
            "words": self.word_tfidf.get_state(),
            "ngrams": self.ngram_tfidf.get_state(),
            "term_embeddings": self.term_embeddings,
            "transformer_mean": self.transformer_mean,
            "whitening": self.whitening_transforms,
            "gloss_term_weights": self.gloss_term_weights,
        }

    def transform(self, texts: Sequence[SenseText], transformer_vectors: FloatArray | None) -> Representations:
        matrices = self._weight_fields(_extract_fields(texts, self.get_gloss))
        return self._add_dense_representations(matrices, transformer_vectors)

    def replace_word_vectors(self, words: EmbeddedTexts) -> "FeatureExtractor":
        """Return a copy that takes its word vectors from `words`. It shares everything that does not depend on them."""
        extractor = copy(self)
        extractor.term_embeddings = self._embed_terms(words)
        extractor.whitening_transforms = {
            name: transform for name, transform in self.whitening_transforms.items() if name != "topic"
        }
        extractor.graph_representations = self.graph_representations | extractor._average_word_vectors(
            self.graph_representations
        )
        return extractor

    def _embed_terms(self, words: EmbeddedTexts) -> FloatArray:
        index_by_word = {word: index for index, word in enumerate(words.vocabulary)}
        padded = np.pad(words.embeddings, ((0, 1), (0, 0)))  # the last row is for words without a vector
        return padded[[index_by_word.get(term, -1) for term in self.word_tfidf.index_by_term]]

    def _average_word_vectors(self, matrices: Representations) -> Representations:
        # First, as fitting the transform needs several copies of these vectors.
        topics = self._whiten_vectors("topic", matrices["all"] @ self.term_embeddings)
        names = ("gloss", "lemma", "genus")
        means = {f"{name}_mean": normalize_rows(matrices[name] @ self.term_embeddings) for name in names}
        return means | {"topic": topics}

    def _weight_fields(self, fields: dict[str, TokenLists]) -> Representations:
        matrices = {
            name: (self.ngram_tfidf if name.endswith("_ngrams") else self.word_tfidf).transform(token_lists)
            for name, token_lists in fields.items()
        }
        lengths = ([len(tokens) for tokens in fields[name]] for name in ("all", "gloss", "lemma"))
        return matrices | {"lengths": csr_array(np.c_[*lengths])}

    def _add_dense_representations(self, matrices: Representations, vectors: FloatArray | None) -> Representations:
        lengths = matrices.pop("lengths").toarray()
        matrices |= self._average_word_vectors(matrices)
        if vectors is not None:
            centered = center_transformer_vectors(vectors, self.transformer_mean)
            matrices["lemma_transformer"], matrices["gloss_transformer"] = np.ascontiguousarray(centered.swapaxes(0, 1))
            matrices["topic_transformer"] = self._whiten_vectors("topic_transformer", centered.sum(axis=1))
        lemma_frequencies = matrices["lemma"] @ self.gloss_term_weights
        matrices["sizes"] = np.log1p(np.c_[lengths, lemma_frequencies], dtype=np.float32) / 2 - 1
        return matrices

    def _whiten_vectors(self, name: str, vectors: FloatArray) -> FloatArray:
        """The first call with `name` fits the transform."""
        if name not in self.whitening_transforms:
            self.whitening_transforms[name] = fit_whitening(vectors)
        return whiten_vectors(vectors, self.whitening_transforms[name])


def _extract_fields(texts: Sequence[SenseText], get_gloss: GlossFunction) -> dict[str, TokenLists]:
    lemmas = [intern_tokens(" ".join(text.lemmas).split()) for text in texts]
    definitions = [intern_tokens(text.get_definition_tokens()) for text in texts]
    glosses = list(map(get_gloss, definitions))
    get_ngrams = cache(_extract_character_ngrams)
    return {
        "all": [lemma + definition for lemma, definition in zip(lemmas, definitions, strict=True)],
        "gloss": glosses,
        "lemma": lemmas,
        "genus": list(map(_extract_genus_terms, glosses)),
        "gloss_ngrams": _expand_tokens(glosses, get_ngrams),
        "lemma_ngrams": _expand_tokens(lemmas, get_ngrams),
    }


def _extract_genus_terms(tokens: list[str]) -> list[str]:
    """Return the tokens that tend to name the hypernym: last in a Japanese clause, and first in an English one."""
    ends = [index for index, token in enumerate(tokens) if token in _CLAUSE_DELIMITERS]
    if tokens and tokens[0].isascii():
        return [token for end in (-1, *ends) for token in tokens[end + 1 : end + 2 + _GENUS_TOKEN_COUNT]]
    return [token for end in ends or [len(tokens)] for token in tokens[max(0, end - _GENUS_TOKEN_COUNT) : end]]


def _expand_tokens(token_lists: Iterable[list[str]], expand: Callable[[str], list[str]]) -> TokenLists:
    return [[ngram for token in tokens for ngram in expand(token)] for tokens in token_lists]


def _extract_character_ngrams(token: str) -> list[str]:
    """Return the 4-grams of an ASCII token, or else its 1-grams and 2-grams, as a kanji is more informative."""
    return [
        token[start : start + size]
        for size in ((4,) if token.isascii() else (1, 2))
        for start in range(len(token) - size + 1)
    ]
