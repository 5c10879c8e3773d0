"""The data that a model reads: the graph, and each sense's text with its word and transformer vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gogi.arrays import FloatArray
from gogi.config.model import EncoderConfig
from gogi.dictionary.graph import Graph
from gogi.embeddings.word_vectors import EmbeddedTexts, WordVectors, embed_texts
from gogi.io.formats import read_arrays
from gogi.text.token_tables import SenseText, read_texts, split_tokens


@dataclass(frozen=True)
class ModelInputs:
    """The texts of some senses, which need not be in the graph."""

    texts: Sequence[SenseText]
    words: EmbeddedTexts
    transformer_vectors: FloatArray | None  # (texts, 2, dimensions): of the lemmas, and of the definition


def build_model_inputs(
    texts: Sequence[SenseText],
    word_vectors: WordVectors,
    config: EncoderConfig,
    transformer_vectors: FloatArray | None = None,
) -> ModelInputs:
    words = embed_texts(split_tokens(texts), word_vectors, config.subwords, config.standardise)
    return ModelInputs(texts, words, transformer_vectors)


@dataclass(frozen=True)
class ModelData:
    """A graph and its senses' texts. The files list the senses in the order of `graph.entities`, and load lazily."""

    graph: Graph
    word_vectors: WordVectors
    texts_path: Path
    transformer_path: Path | None

    @cached_property
    def texts(self) -> list[SenseText]:
        return read_texts(self.texts_path)

    @cached_property
    def transformer_vectors(self) -> FloatArray | None:
        return read_arrays(self.transformer_path)[0]["vectors"] if self.transformer_path else None
