"""Another dictionary's definitions, as descriptions of the words of a run's dictionary."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import gogi
from gogi.dictionary.inventory import SenseInventory, fold_lemma
from gogi.dictionary.notation import NOTE
from gogi.dictionary.parts_of_speech import ANY
from gogi.models.search.views import split_definition

_MIN_LENGTHS = {"ja": 8}  # in characters; 20 in other languages


class Description(NamedTuple):
    text: str
    word: str
    senses: list[int]  # the word's senses in the run's dictionary
    partition: str  # dev or test, by the hash of the word
    is_only_sense: bool  # of the word, in both dictionaries


def read_descriptions(
    path: Path, format_name: str, inventory: SenseInventory, definitions: list[str]
) -> list[Description]:
    """Return them in the order of their hashes. One that has its own word, or copies a gloss of the run, is omitted."""
    language = inventory.conventions.language

    def extract_gloss(definition: str) -> str:
        return NOTE.split(split_definition(definition, language)[0])[0].strip()

    def normalize_text(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    known_openings = {normalize_text(extract_gloss(definition))[:30] for definition in definitions}
    glosses_by_word: dict[str, list[str]] = {}
    for sense in gogi.read_dictionary(path, format_name, language).senses:
        if gloss := extract_gloss(sense.definition):
            glosses_by_word.setdefault(fold_lemma(sense.headword), []).append(gloss)
    descriptions = []
    for word, glosses in glosses_by_word.items():
        senses = inventory.entry_senses[inventory.list_entries(word, ANY)].tolist()
        partition = ("dev", "test")[hashlib.sha256(word.encode()).digest()[0] % 2]
        for gloss in glosses if senses else ():
            is_new = word not in gloss.lower() and normalize_text(gloss)[:30] not in known_openings
            if is_new and len(gloss) >= _MIN_LENGTHS.get(language, 20):
                descriptions.append(Description(gloss, word, senses, partition, len(glosses) == len(senses) == 1))
    return sorted(descriptions, key=lambda description: hashlib.sha256(description.text.encode()).digest())
