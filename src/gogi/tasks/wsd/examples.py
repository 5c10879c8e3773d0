"""The `examples` data set: each example sentence of a dictionary is an instance of its headword in that sense."""

import math
import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from gogi import progress
from gogi.dictionary.examples import compute_example_key, find_examples, iterate_segment_keys, select_held_out_key
from gogi.dictionary.inventory import SenseInventory
from gogi.dictionary.model import Dictionary, Sense
from gogi.dictionary.notation import remove_spans
from gogi.dictionary.tables import write_senses
from gogi.models.wsd.instances import Instance, write_instances
from gogi.text.contexts import fill_example, locate_target
from gogi.text.morphology import create_analyzer

MIN_INSTANCES = 30
MAX_CANDIDATES = 100  # or time and memory would grow with the square of a word's senses
_JAPANESE_SCRIPT = re.compile("[ぁ-ヿ一-鿿]")


def write_examples_dataset(
    senses: Sequence[Sense], inventory: SenseInventory, corpus_shards: Sequence[Path], dataset: Path, remainder: Path
) -> None:
    """Write the instances to `dataset`, and `senses` without the held-out examples to `remainder`.

    An example that occurs in `corpus_shards`, the training text of the word vectors, is no instance.
    """
    held_out = select_held_out_examples(senses, inventory)
    keys = {compute_example_key(fill_example(text, index, inventory).text) for index, text in held_out.items()}
    reduced_senses = [remove_held_out_examples(sense, index, keys, inventory) for index, sense in enumerate(senses)]
    write_senses(remainder, Dictionary(reduced_senses, []))

    instances = build_example_instances(held_out, inventory)
    leaked_keys = find_corpus_keys(corpus_shards, keys)
    retained = [instance for instance in instances if compute_example_key(instance.text) not in leaked_keys]
    notes = []
    if leaked_count := len(instances) - len(retained):
        notes.append(f"{leaked_count:,} examples are not tested, because the word vectors' corpus contains them.")
    if len(retained) < MIN_INSTANCES:
        notes.append(
            f"The data set is skipped: it has {len(retained)} usable examples of words with several senses, and "
            f"requires {MIN_INSTANCES}. An example is written as 「…」 after the definition, and contains the headword."
        )
        retained = []
    write_instances(dataset, retained, unknown_lemmas=0, unknown_keys=0, notes=notes)


def select_held_out_examples(senses: Sequence[Sense], inventory: SenseInventory) -> dict[int, str]:
    """Return one example of every sense that has any, so that a missing example says nothing about the answer."""
    held_out, language = {}, inventory.conventions.language
    for index, sense in enumerate(senses):
        text_by_key = {
            compute_example_key(text): example.text
            for example in find_examples(sense.definition, language)
            if not is_translation(text := fill_example(example.text, index, inventory).text, language)
        }
        if key := select_held_out_key(text_by_key):
            held_out[index] = text_by_key[key]
    return held_out


def is_translation(text: str, language: str) -> bool:
    return language in ("ja", "en") and bool(_JAPANESE_SCRIPT.search(text)) != (language == "ja")


def remove_held_out_examples(sense: Sense, index: int, keys: Container[str], inventory: SenseInventory) -> Sense:
    """Also remove each example in another language, as it may translate a held-out one."""
    spans, language = [], inventory.conventions.language
    for example in find_examples(sense.definition, language):
        text = fill_example(example.text, index, inventory).text
        if is_translation(text, language) or any(key in keys for key in iterate_segment_keys(text)):
            spans.append((example.start, example.end))
    return sense._replace(definition=remove_spans(sense.definition, spans).strip()) if spans else sense


def build_example_instances(held_out: dict[int, str], inventory: SenseInventory) -> list[Instance]:
    """The candidates are the senses of the lemma and part of speech that had an example, if there are several.

    Over MAX_CANDIDATES such senses are split into equal groups, in their order, and each competes within its own.
    """
    instances, analyzer = [], create_analyzer(inventory)

    @cache
    def group_candidates(lemma: str, parts_of_speech: int) -> dict[int, list[int]]:
        senses = inventory.entry_senses
        entries = [entry for entry in inventory.list_entries(lemma, parts_of_speech) if senses[entry] in held_out]
        groups = [group.tolist() for group in np.array_split(entries, math.ceil(len(entries) / MAX_CANDIDATES) or 1)]
        return {senses.item(entry): group for group in groups for entry in group}

    for completed, (index, text) in enumerate(held_out.items(), 1):
        context, lemma = locate_target(text, index, inventory, analyzer)
        candidates = group_candidates(lemma, int(inventory.parts_of_speech[index])).get(index, [])
        if len(candidates) > 1:
            instances.append(Instance(inventory.sense_ids[index], *context, lemma, candidates, [index]))
        progress.update("locating headwords in examples", completed, len(held_out))
    return instances


def find_corpus_keys(corpus_shards: Iterable[Path], keys: set[str]) -> set[str]:
    """Return those of `keys` that are a sentence or a quotation in the tokenized corpus."""
    matches = set[str]()
    for shard in corpus_shards if keys else ():
        with shard.open(encoding="utf-8") as lines:
            for line_count, line in enumerate(lines, 1):
                matches.update(keys.intersection(iterate_segment_keys(line)))
                if line_count % 10_000 == 0:
                    progress.update(f"searching lines of {shard.name} for examples", line_count)
    return matches
