"""Converts any dictionary to a WN-LMF resource: a sense becomes a synset, and its parent a hypernym."""

import re
from collections.abc import Sequence

from gogi.dictionary.builder import format_definition
from gogi.dictionary.examples import find_examples
from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Dictionary, Sense
from gogi.dictionary.parts_of_speech import ADJECTIVE, ADVERB, NOUN, VERB, list_parts_of_speech
from gogi.dictionary.plain_text import narrow_parentheses, select_cell_text
from gogi.dictionary.readers.lmf_elements import (
    CELL_TYPE,
    HEADWORD_TYPE,
    ORIGINAL_ID_TYPE,
    PLACEHOLDERS_TYPE,
    VERBATIM_TYPE,
)
from gogi.dictionary.readers.wn_lmf import READING_SCRIPT
from gogi.errors import GogiError
from gogi.io.lmf import Element

_LEXICON_ID = "gogi"
_TAGS = {NOUN: "n", VERB: "v", ADJECTIVE: "a", ADVERB: "r"}
_ESCAPED_IN_ID = re.compile(r"[^A-Za-z0-9.\-ぁ-ゖァ-ヺ一-龥]")
_ILLEGAL_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
EntryKey = tuple[str, str, str]  # the lemma, its part of speech and its reading


def build_lmf_resource(dictionary: Dictionary) -> Element:
    """The lexicon's `label`, `email` and `license` are placeholders, as a dictionary has none.

    Raises:
        GogiError: a sense has a control character, which XML cannot hold.
    """
    hierarchy = Hierarchy(dictionary.edges)
    entries: dict[EntryKey, Element] = {}
    synsets = []
    parts_of_speech = list_parts_of_speech(dictionary.senses, dictionary.edges)
    for sense, mask in zip(dictionary.senses, parts_of_speech, strict=True):
        if match := _ILLEGAL_IN_XML.search("".join([*sense[:3], *sense.spellings, sense.definition])):
            raise GogiError(
                f"sense {sense.sense_id} has {match[0]!r}, which XML cannot hold. Remove it, or write a table."
            )
        tag = _TAGS.get(mask, "u")
        metadata = {"identifier": sense.sense_id, "type": ORIGINAL_ID_TYPE}
        if sense.headword in sense.spellings[1:]:
            metadata["title"] = sense.headword
        synset = {
            "id": _format_synset_id(sense.sense_id),
            "ili": "",
            "partOfSpeech": tag,
            "members": _add_members(entries, sense, tag),
            "meta": metadata,
            "relations": _list_relations(sense.sense_id, hierarchy),
        }
        synsets.append(synset | _split_definition(sense))
    for entry in entries.values():
        entry["senses"].sort(key=lambda sense: sense.pop("number"))
    conventions = dictionary.senses[0].conventions if dictionary.senses else None
    lexicon = {
        "id": _LEXICON_ID,
        "label": "Dictionary",
        "language": conventions.language if conventions else "und",
        "email": "",
        "license": "",
        "version": "1",
        "meta": {"type": PLACEHOLDERS_TYPE} if conventions and conventions.placeholders else None,
    }
    return {"lmf_version": "1.3", "lexicons": [lexicon | {"entries": list(entries.values()), "synsets": synsets}]}


def _format_synset_id(sense_id: str) -> str:
    """An XML id has a limited alphabet. Different sense ids give different results."""
    return f"{_LEXICON_ID}-s-" + _ESCAPED_IN_ID.sub(lambda match: f"_{ord(match[0]):x}_", sense_id)


def _list_relations(sense_id: str, hierarchy: Hierarchy) -> list[Element]:
    relations = {"hypernym": hierarchy.list_parents(sense_id), "hyponym": hierarchy.list_children(sense_id)}
    return [
        {"relType": relation_type, "target": _format_synset_id(target), "meta": None}
        for relation_type, targets in relations.items()
        for target in targets
    ]


def _add_members(entries: dict[EntryKey, Element], sense: Sense, tag: str) -> list[str]:
    """Add `sense` to the entry of its headword and of each spelling, and return the ids of those <Sense> elements."""
    members: list[str] = []
    lemmas = sense.spellings if sense.headword in (*sense.spellings, "") else (sense.headword, *sense.spellings)
    for lemma in dict.fromkeys(lemmas):
        key = lemma, tag, "" if members else sense.reading
        entry = entries.get(key) or entries.setdefault(key, _build_entry(len(entries) + 1, *key))
        members.append(f"{entry['id']}-{len(entry['senses']) + 1}")
        sense_key, number = sense.get_entry(lemma)
        metadata = {"identifier": sense_key} if sense_key else {}
        if lemma not in sense.spellings:
            metadata["type"] = HEADWORD_TYPE
        synset_id = _format_synset_id(sense.sense_id)
        entry["senses"].append({"id": members[-1], "synset": synset_id, "meta": metadata or None, "number": number})
    return members


def _build_entry(number: int, spelling: str, tag: str, reading: str) -> Element:
    lemma = {"writtenForm": spelling, "partOfSpeech": tag}
    forms = [{"writtenForm": reading, "script": READING_SCRIPT}] if reading else []
    return {"id": f"{_LEXICON_ID}-e{number}", "lemma": lemma, "forms": forms, "senses": [], "meta": None}


def _split_definition(sense: Sense) -> dict[str, Sequence[Element]]:
    """Return <Definition> and <Example> elements. A definition that they would not reproduce is written whole."""
    text, language = sense.definition, sense.conventions.language
    cell_text = select_cell_text(sense)
    spans = find_examples(text, language)
    examples = [(span.text, text[span.start + len(span.text) + 2 : span.end].strip(" ")[1:-1]) for span in spans]
    prose = text[: spans[0].start].rstrip() if spans else text
    is_reproduced = format_definition(language, [prose], examples) == text and all(
        item == " ".join(item.split()).strip('"') and item for item, _ in examples
    )
    is_source_text_changed = cell_text == sense.source.text != (text if language == "ja" else narrow_parentheses(text))
    if not is_reproduced or prose != " ".join(prose.split()) or is_source_text_changed:
        if cell_text is None or _ILLEGAL_IN_XML.search(cell_text):
            return {"definitions": [{"text": text, "meta": {"type": VERBATIM_TYPE}}]}
        return {"definitions": [{"text": cell_text, "meta": {"type": CELL_TYPE}}]}
    convert_text = str if language == "ja" else narrow_parentheses
    return {
        "definitions": [{"text": convert_text(prose), "meta": None}] if prose else [],
        "examples": [{"text": convert_text(item), "meta": {"source": author}} for item, author in examples],
    }
