"""Exports sense vectors in the word2vec binary format."""

from collections.abc import Sequence
from pathlib import Path

from gogi.embeddings.files.word2vec import write_word2vec
from gogi.embeddings.sense_vectors import SenseVectors
from gogi.embeddings.word_vectors import WordVectors


def export_sense_vectors(senses: SenseVectors, lexemes_path: Path, synsets_path: Path) -> None:
    """Write `senses` to `lexemes_path` and `synsets_path`. A lexeme's key is `word-synset`, as in AutoExtend."""
    keys = [f"{word}-{sense_id}" for word, sense_id in zip(senses.words, senses.sense_ids, strict=True)]
    write_word2vec(lexemes_path, WordVectors(build_word2vec_keys(keys), senses.lexemes))
    write_word2vec(synsets_path, WordVectors(build_word2vec_keys(senses.synsets.words), senses.synsets.matrix))


def build_word2vec_keys(names: Sequence[str]) -> list[str]:
    """Return a distinct key for each of `names`, with `_` for a space, which the word2vec format cannot hold.

    A name without spaces is its own key. A key that would collide gets the suffix ~2, ~3 and so on.
    """
    reserved, keys = set(names), dict[str, None]()
    for name in names:
        key = stem = name.replace(" ", "_")
        suffix = 1
        while key in keys or (key != name and key in reserved):
            suffix += 1
            key = f"{stem}~{suffix}"
        keys[key] = None
    return list(keys)
