"""Lexeme and synset vectors, and their file format."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gogi.arrays import FloatArray
from gogi.embeddings.word_vectors import WordVectors, pack_words, unpack_words
from gogi.io.formats import read_arrays, write_arrays


@dataclass(frozen=True)
class SenseVectors:
    """The output of AutoExtend. A lexeme is a pair of a word and one of its synsets."""

    synsets: WordVectors  # keyed by sense id
    words: list[str]  # the word of each lexeme
    sense_ids: list[str]  # the sense id of each lexeme
    lexemes: FloatArray  # (lexemes, dimensions)

    @cached_property
    def lexeme_indices_by_word(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, word in enumerate(self.words):
            indices[word].append(index)
        return dict(indices)


def write_sense_vectors(path: Path, senses: SenseVectors) -> None:
    """Write `senses` to `path` in safetensors format."""
    string_lists = {"synset_ids": senses.synsets.words, "lexeme_words": senses.words, "lexeme_ids": senses.sense_ids}
    arrays = {name: pack_words(words) for name, words in string_lists.items()}
    write_arrays(path, arrays | {"synsets": senses.synsets.matrix, "lexemes": senses.lexemes})


def read_sense_vectors(path: Path) -> SenseVectors:
    """Return the vectors that `write_sense_vectors` wrote to `path`."""
    arrays, _ = read_arrays(path)
    synset_ids, words, sense_ids = (unpack_words(arrays[name]) for name in ("synset_ids", "lexeme_words", "lexeme_ids"))
    return SenseVectors(WordVectors(synset_ids, arrays["synsets"]), words, sense_ids, arrays["lexemes"])
