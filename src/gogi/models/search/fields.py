"""What a description is compared with: the parts of each sense's entry, and of its neighbors' entries."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from gogi import progress
from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.dictionary.inventory import SenseInventory, fold_lemma
from gogi.dictionary.parts_of_speech import ADJECTIVE, ADVERB, NOUN, VERB
from gogi.embeddings.word_vectors import WordVectors
from gogi.models.features.term_vectorizer import build_vectorizer, fit_tfidf
from gogi.models.features.topics import compute_term_topics
from gogi.models.search.views import (
    ViewEncoder,
    build_boundary_bags,
    count_boundary_terms,
    list_terms,
    split_definition,
)
from gogi.text.morphology import create_analyzer
from gogi.text.tfidf import normalize_matrix_rows

_BM25_SATURATION, _BM25_LENGTH_WEIGHT = 1.2, 0.75
_PART_OF_SPEECH_SMOOTHING = 5


@dataclass(frozen=True)
class SenseFields:
    encoder: ViewEncoder
    bags: dict[str, Matrix]  # sparse (senses, terms): the TF-IDF weights of each field, with rows of unit length
    counts: dict[str, Matrix]  # the term frequencies of the sense's own fields
    parts_of_speech: FloatArray  # (senses, parts of speech), with rows that sum to one
    priors: dict[str, FloatArray]  # (senses,): properties that do not depend on the description
    headwords: list[str]  # each sense's spellings, most frequent first

    def compute_matrix(self, name: str) -> Matrix:
        """For `name`, which is `view/field`, return the matrix that this view of a description is multiplied by."""
        view, _, field = name.partition("/")
        if field.endswith("_bm25"):
            return compute_bm25_weights(self.counts[field.removesuffix("_bm25")])
        if field == "part_of_speech":
            return self.parts_of_speech
        if view in ("synonyms", "start", "end"):
            return self.bags[field]
        return self.encoder.compute_views(self.bags[field], [view])[view]


def compute_bm25_weights(counts: Matrix) -> Matrix:
    """Return BM25's saturated term frequencies. The IDF is left to the query."""
    lengths, weights = counts.sum(axis=1), counts.copy()
    norms = (
        1 - _BM25_LENGTH_WEIGHT + _BM25_LENGTH_WEIGHT * lengths / max(lengths.sum() / max((lengths > 0).sum(), 1), 1)
    )
    row_norms = np.repeat(norms, np.diff(counts.indptr)).astype(np.float32)
    weights.data *= (1 + _BM25_SATURATION) / (weights.data + _BM25_SATURATION * row_norms)
    return weights


def build_sense_fields(definitions: Sequence[str], inventory: SenseInventory, word_vectors: WordVectors) -> SenseFields:
    """`definitions` are those of the senses of `inventory`."""
    analyzer, terms = create_analyzer(inventory), {"gloss": [], "examples": [], "lemmas": list[list[str]]()}
    for index, definition in enumerate(definitions):
        texts = *split_definition(definition, inventory.conventions.language), " ".join(inventory.list_spellings(index))
        for token_lists, text in zip(terms.values(), texts, strict=True):
            token_lists.append(list_terms(text, analyzer))
        if index % 1000 == 0:
            progress.update("analyzing definitions", index, len(definitions))
    documents = [[*gloss, *examples, *lemmas] for gloss, examples, lemmas in zip(*terms.values(), strict=True)]
    vectorizer = build_vectorizer(analyzer, tfidf := fit_tfidf(documents, word_vectors), word_vectors)
    counts = {field: tfidf.count_terms(token_lists) for field, token_lists in terms.items()}
    bags = {field: tfidf.transform(token_lists) for field, token_lists in terms.items()}
    entries = bags["gloss"] + bags["lemmas"]
    term_topics = compute_term_topics(entries + bags["examples"], inventory)
    neighbor_bags = {
        "parent_lemmas": inventory.parents @ bags["lemmas"],
        "parent_glosses": inventory.parents @ bags["gloss"],
        "ancestor_lemmas": _sum_ancestors(inventory.parents, bags["lemmas"]),
        "homonyms": _sum_homonyms(inventory, entries),
        "relative_lemmas": inventory.relatives @ bags["lemmas"],
        "relative_glosses": inventory.relatives @ bags["gloss"],
    }
    bags |= {field: normalize_matrix_rows(bag) for field, bag in neighbor_bags.items()}
    bags |= {f"gloss_{name}": bag for name, bag in build_boundary_bags(terms["gloss"], tfidf).items()}
    parts_of_speech = (inventory.parts_of_speech[:, None] & np.array([NOUN, VERB, ADJECTIVE, ADVERB]) > 0) + 1e-6
    parts_of_speech = (parts_of_speech / parts_of_speech.sum(axis=1, keepdims=True)).astype(np.float32)
    boundary_terms = count_boundary_terms(terms["gloss"], tfidf)
    odds = {name: _estimate_odds(counts, parts_of_speech) for name, counts in boundary_terms.items()}
    encoder = ViewEncoder(vectorizer, term_topics, _build_synonym_matrix(inventory, tfidf.index_by_term), odds)
    word_count = len(word_vectors.words)
    rank_by_lemma = {fold_lemma(word): rank for rank, word in reversed(list(enumerate(word_vectors.words)))}

    def get_rank(spelling: str) -> int:
        return rank_by_lemma.get(fold_lemma(spelling), word_count)

    headwords = [", ".join(sorted(inventory.list_spellings(index), key=get_rank)) for index in range(len(definitions))]
    priors = _compute_priors(inventory, counts, np.array(list(map(get_rank, inventory.lemmas))), word_count)
    return SenseFields(encoder, bags, counts, parts_of_speech, priors, headwords)


def _sum_ancestors(parents: Matrix, bags: Matrix) -> Matrix:
    total = bags = parents @ bags
    for _ in range(4):
        total = total + (bags := parents @ bags * np.float32(0.8))
    return total


def _sum_homonyms(inventory: SenseInventory, bags: Matrix) -> Matrix:
    """Sum the `bags` of all senses of each of a sense's spellings."""
    spellings = inventory.build_spelling_matrix()
    return spellings @ normalize_matrix_rows((spellings.T @ bags).tocsr())


def _estimate_odds(terms: Matrix, parts_of_speech: FloatArray) -> FloatArray:
    """Return log(P(part of speech | term) / P(part of speech)), from the sparse (senses, terms) indicators `terms`."""
    counts, prior = terms.T @ parts_of_speech, parts_of_speech.mean(axis=0)
    smoothed = (counts + _PART_OF_SPEECH_SMOOTHING * prior) / (
        counts.sum(axis=1, keepdims=True) + _PART_OF_SPEECH_SMOOTHING
    )
    return np.asarray(np.log(0.95 * smoothed / prior + 0.05), np.float32)


def _build_synonym_matrix(inventory: SenseInventory, index_by_term: dict[str, int]) -> Matrix:
    """Divide a term's weight among its senses, and give each sense's fraction to its other spellings."""
    terms = np.repeat([index_by_term.get(lemma, -1) for lemma in inventory.lemmas], np.diff(inventory.entry_offsets))
    is_term = terms >= 0
    coordinates = terms[is_term].astype(np.int32), inventory.entry_senses[is_term].astype(np.int32)
    shape = len(index_by_term), len(inventory.sense_ids)
    senses = csr_array((np.exp(inventory.entry_priors[is_term]), coordinates), shape)
    synonyms = (diags_array(1 / np.maximum(senses.sum(axis=1), 1e-9)) @ senses @ senses.sign().T).tocsr()
    synonyms -= diags_array(synonyms.diagonal())
    synonyms.eliminate_zeros()
    return csr_array(synonyms, dtype=np.float32)


def _compute_priors(
    inventory: SenseInventory, counts: dict[str, Matrix], ranks: IntArray, word_count: int
) -> dict[str, FloatArray]:
    """`ranks` has each lemma's rank by frequency among the `word_count` words of the corpus."""
    sense_count, polysemy = len(inventory.sense_ids), np.diff(inventory.entry_offsets)
    # By Zipf's law a word's frequency follows from its rank.
    entry_values = {
        "frequency": np.repeat(np.log((word_count + 100) / (ranks + 100)), polysemy),
        "monosemy": np.repeat(1 / polysemy, polysemy),
        "sense_frequency": np.exp(inventory.entry_priors / 2),
    }
    priors = {name: np.zeros(sense_count) for name in entry_values}
    for name, values in entry_values.items():
        np.maximum.at(priors[name], inventory.entry_senses, values)
    spelling_counts = np.bincount(inventory.entry_senses, minlength=sense_count)
    priors |= {
        "has_spelling": spelling_counts > 0,
        "spelling_count": np.log1p(spelling_counts),
        "gloss_length": np.log1p(counts["gloss"].sum(axis=1)),
        "relative_count": np.log1p(np.diff(inventory.relatives.indptr)),
    }
    return {name: np.asarray(values, np.float32) for name, values in priors.items()}
