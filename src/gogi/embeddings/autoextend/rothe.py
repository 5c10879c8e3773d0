"""Reads the lexeme and synset vectors that Rothe released with AutoExtend."""

import re
from pathlib import Path

from gogi.dictionary.lexicon import Lexicon
from gogi.embeddings.files.word2vec import read_word2vec_text
from gogi.embeddings.sense_vectors import SenseVectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError
from gogi.io.text_files import read_numbered_lines

_LEXEME_KEY = re.compile(r"(.+)-(wn-[\d.]+-\d+-\w)")


def read_rothe(directory: Path, lexicon: Lexicon, dimensions: int) -> SenseVectors:
    """Return the vectors in `directory`, which must have `dimensions` components, under the sense ids of `lexicon`.

    The files use the synset ids of an older WordNet, so they are joined to `lexicon` by sense key. Raises GogiError if
    a file is invalid or no sense key matches.
    """
    sense_ids_by_synset: dict[str, dict[str, str]] = {}  # original synset id → lemma → sense id in `lexicon`
    for _, line in read_numbered_lines(directory / "mapping.txt"):
        original_id, _, key_list = line.strip().partition(" ")
        keys = [key for key in key_list.replace(",", " ").split() if key in lexicon.index_by_sense_key]
        sense_ids_by_synset[original_id] = {
            key.partition("%")[0]: lexicon.sense_ids[lexicon.index_by_sense_key[key]] for key in keys
        }
    synsets, lexemes = (read_word2vec_text(directory / name, dimensions) for name in ("synsets.txt", "lexemes.txt"))

    synset_rows: dict[str, int] = {}
    for row, original_id in enumerate(synsets.words):
        if synsets.matrix[row].any():  # a row of zeros means that there is no vector
            for sense_id in sense_ids_by_synset.get(original_id, {}).values():
                synset_rows.setdefault(sense_id, row)
    lexeme_rows: dict[tuple[str, str], int] = {}
    for row, key in enumerate(lexemes.words):
        if (match := _LEXEME_KEY.fullmatch(key)) and lexemes.matrix[row].any():
            word = match[1]
            lexeme_sense_id = sense_ids_by_synset.get(match[2], {}).get(match[1].lower().replace(" ", "_"))
            if lexeme_sense_id and lexeme_sense_id in synset_rows:
                lexeme_rows.setdefault((word, lexeme_sense_id), row)
    if not lexeme_rows:
        raise GogiError(
            "no lexeme has a WordNet 3.0 sense key. Specify the directory of AutoExtend's files.", directory
        )
    return SenseVectors(
        WordVectors(list(synset_rows), synsets.matrix[list(synset_rows.values())]),
        [word for word, _ in lexeme_rows],
        [sense_id for _, sense_id in lexeme_rows],
        lexemes.matrix[list(lexeme_rows.values())],
    )
