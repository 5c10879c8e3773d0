"""What is known about each sense, as sparse bags: its text in the dictionary, and its contexts in a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gogi import progress
from gogi.arrays import BoolArray, FloatArray, IntArray
from gogi.dictionary.examples import remove_examples
from gogi.dictionary.inventory import SenseInventory
from gogi.models.features.term_vectorizer import Bags, TermVectorizer, list_bases
from gogi.models.features.topics import compute_term_topics
from gogi.models.wsd.instances import Instance, list_pairs
from gogi.text.contexts import Context, list_example_contexts
from gogi.text.morphology import Analyzer
from gogi.text.tfidf import normalize_matrix_rows

CONTEXT_BAGS = ("words", "window", "collocations")


@dataclass(frozen=True)
class SenseTexts:
    """One setting's text of each sense of the inventory."""

    definitions: list[str]  # with their examples
    is_retained: BoolArray  # False for a sense that the setting drops
    definition_terms: list[list[str]]
    lemma_terms: list[list[str]]
    examples: list[list[Context]]

    @property
    def documents(self) -> list[list[str]]:
        return [[*lemmas, *terms] for lemmas, terms in zip(self.lemma_terms, self.definition_terms, strict=True)]


@dataclass(frozen=True)
class SenseProfiles:
    definitions: list[str]
    is_retained: BoolArray
    texts: Bags  # `definition` and `lemmas`
    examples: Bags  # CONTEXT_BAGS, summed over the sense's examples
    sizes: FloatArray  # (senses, 3): the numbers of words in the definition, of spellings, and of examples
    term_topics: FloatArray  # (terms, topics): word vectors from the dictionary's own text


@dataclass(frozen=True)
class CorpusProfiles:
    """Without a training corpus, these are all zero."""

    entry_counts: FloatArray
    sense_counts: FloatArray
    contexts: Bags  # CONTEXT_BAGS, summed over the sense's instances


def analyze_senses(definition_by_id: Mapping[str, str], inventory: SenseInventory, analyzer: Analyzer) -> SenseTexts:
    """A sense without spellings is never a candidate, so its text is omitted."""
    is_retained = np.array([sense_id in definition_by_id for sense_id in inventory.sense_ids], bool)
    texts, language = SenseTexts([], is_retained, [], [], []), inventory.conventions.language
    for index, sense_id in enumerate(inventory.sense_ids):
        spellings = inventory.list_spellings(index)
        definition = definition_by_id.get(sense_id, "") if spellings else ""
        texts.definitions.append(definition)
        texts.definition_terms.append(list_bases(remove_examples(definition, language), analyzer) if definition else [])
        texts.lemma_terms.append(list_bases(" ".join(spellings), analyzer) if spellings else [])
        texts.examples.append(list_example_contexts(definition, index, inventory, analyzer))
        if index % 1000 == 0:
            progress.update("analyzing definitions", index, len(is_retained))
    return texts


def build_sense_profiles(texts: SenseTexts, inventory: SenseInventory, vectorizer: TermVectorizer) -> SenseProfiles:
    terms = {"definition": texts.definition_terms, "lemmas": texts.lemma_terms}
    example_counts, sense_count = list(map(len, texts.examples)), len(texts.definitions)
    contexts = [context for examples in texts.examples for context in examples]
    spelling_counts = [len(inventory.list_spellings(index)) for index in range(sense_count)]
    bags = {name: vectorizer.tfidf.transform(token_lists) for name, token_lists in terms.items()}
    examples = _sum_contexts(contexts, np.repeat(np.arange(sense_count), example_counts), sense_count, vectorizer)
    sizes = np.array([list(map(len, texts.definition_terms)), spelling_counts, example_counts], np.float32).T
    term_topics = compute_term_topics(bags["definition"] + bags["lemmas"] + examples["words"], inventory)
    return SenseProfiles(texts.definitions, texts.is_retained, bags, examples, sizes, term_topics)


def build_corpus_profiles(
    counted: Sequence[Instance], sampled: Sequence[Instance], inventory: SenseInventory, vectorizer: TermVectorizer
) -> CorpusProfiles:
    """The frequencies are those in `counted`, and the contexts those of `sampled`."""
    pairs, sense_count = list_pairs(counted, inventory), len(inventory.sense_ids)
    entries = pairs.entries[pairs.mark_gold(counted)]
    senses = np.array([instance.gold[0] for instance in sampled], np.int64)
    return CorpusProfiles(
        np.bincount(entries, minlength=len(inventory.entry_senses)).astype(np.float32),
        np.bincount(inventory.entry_senses[entries], minlength=sense_count).astype(np.float32),
        _sum_contexts([instance.context for instance in sampled], senses, sense_count, vectorizer),
    )


def _sum_contexts(contexts: Sequence[Context], senses: IntArray, sense_count: int, vectorizer: TermVectorizer) -> Bags:
    bags, coordinates = vectorizer.build_context_bags(contexts), np.array([senses, np.arange(len(senses))], np.int32)
    membership = csr_array((np.ones(len(senses), np.float32), tuple(coordinates)), (sense_count, len(senses)))
    return {name: normalize_matrix_rows(membership @ bags[name]) for name in CONTEXT_BAGS}
