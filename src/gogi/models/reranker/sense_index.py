"""The dictionary's senses as fixed representations, with an inverted index. No edge is used here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import hstack

from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.config.model import EncoderConfig
from gogi.embeddings.word_vectors import WordVectors, embed_texts
from gogi.io.state import State
from gogi.models.features.lemma_mentions import MentionExtractor
from gogi.models.features.openings import encode_openings, list_frequent_openings
from gogi.models.features.representations import FeatureExtractor, Representations
from gogi.models.inputs import build_model_inputs
from gogi.models.scoring.kernels import build_inverted_index
from gogi.text.tfidf import normalize_matrix_rows
from gogi.text.token_tables import SenseText

# The weights with which a text's mentions are summed into `parent_lemmas`, the lemmas that its parent may have.
_PARENT_LEMMA_WEIGHTS = {
    "mention_at_start": 1,
    "mention_at_end": 1,
    "lemma_suffix": 1,
    "mention_at_clause_end": 0.5,
    "lemmas": 0.5,
    "mention": 0.3,
}
_LEMMA_NGRAM_WEIGHT = 0.7
# Character n-gram features cover the words that have no vector, so subword vectors are not needed.
_ENCODER_CONFIG = EncoderConfig(subwords=False)


@dataclass(frozen=True)
class QuerySet:
    representations: Representations
    sense_indices: IntArray  # each query's own index in the dictionary, or -1 for a new sense

    def __len__(self) -> int:
        return len(self.sense_indices)

    def __getitem__(self, rows: slice | IntArray) -> "QuerySet":
        return QuerySet({name: matrix[rows] for name, matrix in self.representations.items()}, self.sense_indices[rows])


@dataclass(frozen=True)
class SenseIndex:
    extractor: FeatureExtractor
    mention_extractor: MentionExtractor
    openings: list[str]
    representations: Representations
    neighbor_index: Matrix  # the inverted index of `build_search_profiles`

    @property
    def sense_count(self) -> int:
        return len(self.representations["sizes"])

    def get_queries(self, sense_indices: IntArray) -> QuerySet:
        return QuerySet(self.representations, np.arange(self.sense_count))[sense_indices]

    def build_queries(
        self, texts: Sequence[SenseText], transformer_vectors: FloatArray | None, sense_indices: IntArray
    ) -> QuerySet:
        representations = self.extractor.transform(texts, transformer_vectors) | self.mention_extractor.transform(texts)
        return QuerySet(representations | {"opening": encode_openings(texts, self.openings)}, sense_indices)

    def replace_word_vectors(self, word_vectors: WordVectors) -> "SenseIndex":
        """Return the index that `build_sense_index` would build with `word_vectors`, without analyzing any text."""
        terms = list(self.extractor.word_tfidf.index_by_term)
        words = embed_texts([terms], word_vectors, _ENCODER_CONFIG.subwords, _ENCODER_CONFIG.standardise)
        extractor = self.extractor.replace_word_vectors(words)
        return replace(
            self, extractor=extractor, representations=self.representations | extractor.graph_representations
        )

    def get_state(self) -> State:
        return {
            "extractor": self.extractor.get_state(),
            "mentions": self.mention_extractor.get_state(),
            "openings": self.openings,
            "representations": self.representations,
            "neighbor_index": self.neighbor_index,
        }

    @classmethod
    def from_state(cls, state: State) -> "SenseIndex":
        extractors = FeatureExtractor.from_state(state["extractor"]), MentionExtractor(**state["mentions"])
        return cls(*extractors, state["openings"], state["representations"], state["neighbor_index"])


def build_sense_index(
    texts: Sequence[SenseText], word_vectors: WordVectors, transformer_vectors: FloatArray | None
) -> SenseIndex:
    extractor = FeatureExtractor(build_model_inputs(texts, word_vectors, _ENCODER_CONFIG, transformer_vectors))
    mention_extractor, mentions = MentionExtractor.fit_transform(texts)
    openings = list_frequent_openings(texts)
    representations = extractor.graph_representations | mentions | {"opening": encode_openings(texts, openings)}
    return SenseIndex(
        extractor,
        mention_extractor,
        openings,
        representations,
        build_inverted_index(build_search_profiles(representations)),
    )


def sum_parent_lemmas(representations: Representations) -> Matrix:
    return sum(representations[name] * np.float32(weight) for name, weight in _PARENT_LEMMA_WEIGHTS.items())


def build_search_profiles(representations: Representations) -> Matrix:
    """Return the sparse vectors whose cosine similarity defines a sense's nearest neighbors."""
    blocks = [
        normalize_matrix_rows(sum_parent_lemmas(representations)),
        representations["gloss"],
        representations["lemma_ngrams"] * np.float32(_LEMMA_NGRAM_WEIGHT),
    ]
    return normalize_matrix_rows(hstack(blocks, format="csr"))
