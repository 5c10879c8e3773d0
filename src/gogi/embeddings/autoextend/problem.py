"""Builds the AutoExtend problem for a lexicon and word vectors, and solves it."""

import logging
from typing import NamedTuple

import numpy as np

from gogi.arrays import FloatArray
from gogi.config.model import AutoExtendConfig
from gogi.dictionary.lexicon import Lexicon
from gogi.embeddings.autoextend.solver import LexemeGraph, run_autoextend
from gogi.embeddings.sense_vectors import SenseVectors
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError
from gogi.text.forms import list_case_variants

logger = logging.getLogger(__name__)

_POINTER_SYMBOLS = {"hypernym": "@", "similar": "&", "verb_group": "$", "antonym": "!"}


class AutoExtendProblem(NamedTuple):
    word_matrix: FloatArray  # (words, dimensions)
    graph: LexemeGraph
    words_by_sense: dict[int, list[str]]  # by sense index; only words with a vector, and only senses with such a word


def derive_sense_vectors(
    vectors: WordVectors, lexicon: Lexicon, config: AutoExtendConfig, thread_count: int
) -> SenseVectors:
    """Return the lexeme and synset vectors of `lexicon`, solved from `vectors` with `config` on `thread_count` threads.

    Raises GogiError if no lemma has a word vector.
    """
    matrix, graph, words_by_sense = build_problem(vectors, lexicon, config)
    lexemes, synsets = run_autoextend(matrix, graph, config, thread_count)
    words = [word for synset_words in words_by_sense.values() for word in synset_words]
    sense_ids = [lexicon.sense_ids[sense] for sense, synset_words in words_by_sense.items() for _ in synset_words]
    return SenseVectors(
        WordVectors([lexicon.sense_ids[sense] for sense in words_by_sense], synsets), words, sense_ids, lexemes
    )


def build_problem(vectors: WordVectors, lexicon: Lexicon, config: AutoExtendConfig) -> AutoExtendProblem:
    """Return the part of `lexicon` that `vectors` covers, with the relations in `config.relations`.

    Raises GogiError if no lemma has a word vector.
    """
    word_by_lemma = {
        lemma: vectors.find_known_form(list_case_variants(lemma)) for lemma in lexicon.sense_indices_by_lemma
    }
    words_by_sense = {}
    for sense, lemmas in enumerate(lexicon.lemmas):
        if known_words := [word for lemma in lemmas if (word := word_by_lemma[lemma])]:
            words_by_sense[sense] = list(dict.fromkeys(known_words))
    if not words_by_sense:
        raise GogiError("no headword has a word vector. Use vectors, or a corpus, in the dictionary's language.")
    synset_index_by_sense = {sense: index for index, sense in enumerate(words_by_sense)}
    symbols = {_POINTER_SYMBOLS[name] for name in config.relations}
    relations = [
        (synset_index_by_sense[sense], synset_index_by_sense[target])
        for sense in words_by_sense
        for symbol, target in lexicon.list_pointers(sense)
        if symbol in symbols and target in words_by_sense
    ]
    words = [word for synset_words in words_by_sense.values() for word in synset_words]
    # Indexing words by their first lexeme makes the solver's memory accesses nearly sequential.
    index_by_word = {word: index for index, word in enumerate(dict.fromkeys(words))}
    graph = LexemeGraph(
        np.array([index_by_word[word] for word in words], np.int32),
        np.cumsum([0, *map(len, words_by_sense.values())], dtype=np.int32),
        np.array(relations, np.int32).reshape(-1, 2),
    )
    logger.info(
        f"{len(index_by_word):,} words, {len(words):,} lexemes, "
        f"{len(words_by_sense):,} synsets, {len(relations):,} relations"
    )
    return AutoExtendProblem(
        vectors.matrix[[vectors.index_by_word[word] for word in index_by_word]], graph, words_by_sense
    )
