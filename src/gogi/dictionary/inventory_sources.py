"""Builds the sense inventory of WordNet, or of any parsed dictionary."""

import math
from collections.abc import Sequence
from pathlib import Path

from gogi.dictionary.inventory import Entry, SenseInventory, build_inventory
from gogi.dictionary.model import Edges, Sense
from gogi.dictionary.parts_of_speech import list_parts_of_speech, parse_parts_of_speech
from gogi.dictionary.readers.wordnet_files import SenseKey, read_exceptions, read_sense_keys, read_synsets

_MAX_RELATIVES = 12  # so that a sense with hundreds of children costs no more than another
_PARENT_POINTERS, _CHILD_POINTERS = ("@", "@i"), ("~", "~i")
_IGNORED_POINTERS = ("-c", "-r", "-u", ";u")  # the members of a domain, and usage labels


def build_wordnet_inventory(senses: Sequence[Sense], nltk_directory: Path) -> SenseInventory:
    indices = {sense.sense_id: index for index, sense in enumerate(senses)}
    sense_keys, is_english = read_sense_keys(nltk_directory), senses[0].conventions.language == "en"
    entries = [_list_wordnet_entries(sense, sense_keys.get(sense.sense_id, [])) for sense in senses]
    parents, relatives = [list[int]() for _ in senses], [list[int]() for _ in senses]
    for synset in read_synsets(nltk_directory):
        if (index := indices.get(synset.synset_id)) is not None:
            for symbol, target in sorted(synset.pointers, key=lambda pointer: pointer[0] in _CHILD_POINTERS):
                row = (parents if symbol in _PARENT_POINTERS else relatives)[index]
                is_usable = target in indices and symbol not in _IGNORED_POINTERS and len(row) < _MAX_RELATIVES
                if is_usable and indices[target] not in (index, *row):
                    row.append(indices[target])
    by_tag = {tag: parse_parts_of_speech(tag) for tag in "nvar"}
    parts_of_speech = [by_tag[sense.sense_id[-1]] for sense in senses]
    irregular_forms = read_exceptions(nltk_directory) if is_english else {}
    relations = parents, relatives
    return build_inventory(senses[0].conventions, list(indices), entries, parts_of_speech, relations, irregular_forms)


def _list_wordnet_entries(sense: Sense, keys: list[SenseKey]) -> list[Entry]:
    """English senses are numbered by frequency. Japanese ones have no order, so they follow the English synsets'."""
    if sense.conventions.language == "ja":
        prior = math.log1p(sum(key.tag_count for key in keys)) / 4
        return [Entry(spelling, prior=prior) for spelling in sense.spellings]
    entries = {key.lemma: (key.key, -math.log(max(1, key.sense_number))) for key in keys}
    return [Entry(spelling, *entries.get(spelling.lower(), ("", 0))) for spelling in sense.spellings]


def build_dictionary_inventory(senses: Sequence[Sense], edges: Edges) -> SenseInventory:
    """A word's senses are in the order of their numbers in the source, or else in the dictionary's order."""
    indices = {sense.sense_id: index for index, sense in enumerate(senses)}
    parents, children = [list[int]() for _ in senses], [list[int]() for _ in senses]
    for edge in edges:
        parents[indices[edge.child]].append(indices[edge.parent])
        if len(children[indices[edge.parent]]) < _MAX_RELATIVES:
            children[indices[edge.parent]].append(indices[edge.child])
    parts_of_speech = list_parts_of_speech(senses, edges)
    entries = list(map(_list_dictionary_entries, senses))
    return build_inventory(senses[0].conventions, list(indices), entries, parts_of_speech, (parents, children), {})


def _list_dictionary_entries(sense: Sense) -> list[Entry]:
    """Senses with WordNet's keys are numbered by frequency, as WordNet's are."""
    entries = []
    for word in filter(None, dict.fromkeys([*sense.spellings, sense.reading or sense.headword])):
        key, number = sense.get_entry(word)
        entries.append(Entry(word, key, -math.log(number) if key else 0, number))
    return entries
