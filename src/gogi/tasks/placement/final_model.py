"""Fits the reranker to all edges of the dictionary, for `gogi place`."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gogi.arrays import IntArray
from gogi.embeddings.word_vectors import WordVectors
from gogi.io.formats import write_table
from gogi.models.reranker.model import train_scorer
from gogi.models.reranker.sense_index import QuerySet
from gogi.models.reranker.storage import Reranker, save_reranker
from gogi.tasks.placement.training import TrainingPreparer
from gogi.text.token_tables import SenseText


def write_final_model(
    preparer: TrainingPreparer, transformer: dict[str, Any] | None, weights: Path, senses: Path
) -> None:
    """Write the reranker to `weights`, and the id, lemmas and definition of each of its candidates to `senses`."""
    data, word_vectors = preparer.data, preparer.word_vectors
    setup = preparer.prepare_training(data.edges)

    def build_queries(reduce_text: Callable[[SenseText], SenseText], sense_indices: IntArray) -> QuerySet:
        texts, vectors = [reduce_text(data.texts[index]) for index in sense_indices], setup.transformer_vectors
        if vectors is not None:
            has_lemmas = np.array([bool(text.lemmas) for text in texts], np.float32)
            vectors = vectors[sense_indices]
            vectors[:, 0] *= has_lemmas[:, None]
        return setup.index.build_queries(texts, vectors, sense_indices)

    # A user gives one headword or none, so each case has a scorer that is trained and calibrated on such queries.
    reducers: dict[str, Callable[[SenseText], SenseText]] = {
        "headword": lambda text: text.remove_lemmas()._replace(lemmas=text.lemmas[:1], tokens=_join_first_lemma(text)),
        "definition": lambda text: text.remove_lemmas()._replace(headword=""),
    }
    scorers = {
        name: train_scorer(setup.index, data.edges, setup.children, len(reducers), partial(build_queries, reduce_text))
        for name, reduce_text in reducers.items()
    }
    save_reranker(weights, Reranker(setup.index, data.edges, scorers, transformer, setup.transformer_weights))
    texts = data.texts[: data.dictionary_size]
    columns = {
        "sense_id": [text.sense_id for text in texts],
        "lemmas": [_format_lemmas(text, word_vectors) for text in texts],
        "definition": [text.definition for text in texts],
    }
    write_table(senses, columns)


def _join_first_lemma(text: SenseText) -> str:
    return " ".join([*(f"{lemma} ：" for lemma in text.lemmas[:1]), *text.get_definition_tokens()])


def _format_lemmas(text: SenseText, word_vectors: WordVectors) -> str:
    """Join the lemmas, most frequent in the corpus first. A lemma of several tokens counts as rarer than any of one."""
    spellings = text.lemma_text.split(", ")
    if len(spellings) != len(text.lemmas):
        return text.lemma_text or text.headword

    def compute_rarity(lemma: str) -> tuple[bool, float]:
        tokens = lemma.removesuffix(" する").split()
        ranks = [word_vectors.index_by_word.get(token, math.inf) for token in tokens]  # the most frequent word is first
        return len(tokens) > 1, max(ranks, default=math.inf)

    pairs = sorted(zip(spellings, text.lemmas, strict=True), key=lambda pair: compute_rarity(pair[1]))
    return ", ".join(spelling for spelling, _ in pairs)
