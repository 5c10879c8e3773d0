"""Converts any dictionary to a WN-LMF resource: a sense becomes a synset, and its parent a hypernym."""

import re
from collections.abc import Sequence

from gogi.dictionary.builder import format_definition
from gogi.dictionary.examples import find_examples
from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Dictionary, Sense
from gogi.dictionary.parts_of_speech import ADJECTIVE, ADVERB, NOUN, VERB, list_parts_of_speech
from gogi.dictionary.readers.wn_lmf import ORIGINAL_ID_TYPE, READING_SCRIPT, VERBATIM_TYPE
from gogi.io.lmf import Element

_LEXICON_ID = "gogi"
_TAGS = {NOUN: "n", VERB: "v", ADJECTIVE: "a", ADVERB: "r"}
_ESCAPED_IN_ID = re.compile(r"[^A-Za-z0-9.\-ぁ-ゖァ-ヺ一-龥]")
_ILLEGAL_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NARROW_PARENTHESES = str.maketrans("（）", "()")


def build_lmf_resource(dictionary: Dictionary) -> Element:
    """The lexicon's `label`, `email` and `license` are placeholders, as a dictionary has none."""
    hierarchy, entries, synsets = Hierarchy(dictionary.edges), dict[tuple[str, str, str], Element](), []
    for sense, parts_of_speech in zip(
        dictionary.senses, list_parts_of_speech(dictionary.senses, dictionary.edges), strict=True
    ):
        tag, synset_id, members = _TAGS.get(parts_of_speech, "u"), _format_synset_id(sense.sense_id), list[str]()
        for spelling in dict.fromkeys(sense.spellings or filter(None, [sense.headword])):
            key = spelling, tag, "" if members else sense.reading
            entry = entries.get(key) or entries.setdefault(key, _build_entry(len(entries) + 1, *key))
            members.append(f"{entry['id']}-{len(entry['senses']) + 1}")
            entry["senses"].append({"id": members[-1], "synset": synset_id, "meta": None})
        relations = {
            "hypernym": hierarchy.list_parents(sense.sense_id),
            "hyponym": hierarchy.list_children(sense.sense_id),
        }
        synset: Element = {
            "id": synset_id,
            "ili": "",
            "partOfSpeech": tag,
            "members": members,
            **_split_definition(sense),
        }
        synset["meta"] = {"identifier": _remove_illegal_characters(sense.sense_id), "type": ORIGINAL_ID_TYPE}
        synset["relations"] = [
            {"relType": relation_type, "target": _format_synset_id(target), "meta": None}
            for relation_type, targets in relations.items()
            for target in targets
        ]
        synsets.append(synset)
    language = dictionary.senses[0].conventions.language if dictionary.senses else "und"
    lexicon = {
        "id": _LEXICON_ID,
        "label": "Dictionary",
        "language": language,
        "email": "",
        "license": "",
        "version": "1",
    }
    return {"lmf_version": "1.3", "lexicons": [lexicon | {"entries": list(entries.values()), "synsets": synsets}]}


def _format_synset_id(sense_id: str) -> str:
    """An XML id has a limited alphabet. Different sense ids give different results."""
    return f"{_LEXICON_ID}-s-" + _ESCAPED_IN_ID.sub(lambda match: f"_{ord(match[0]):x}_", sense_id)


def _remove_illegal_characters(text: str) -> str:
    return _ILLEGAL_IN_XML.sub(" ", text)


def _build_entry(number: int, spelling: str, tag: str, reading: str) -> Element:
    lemma = {"writtenForm": _remove_illegal_characters(spelling), "partOfSpeech": tag}
    forms = [{"writtenForm": _remove_illegal_characters(reading), "script": READING_SCRIPT}] if reading else []
    return {"id": f"{_LEXICON_ID}-e{number}", "lemma": lemma, "forms": forms, "senses": [], "meta": None}


def _split_definition(sense: Sense) -> dict[str, Sequence[Element]]:
    """Return <Definition> and <Example> elements. A definition that they would not reproduce is written verbatim."""
    text, language = _remove_illegal_characters(sense.definition), sense.conventions.language
    spans = find_examples(text, language)
    examples = [(span.text, text[span.start + len(span.text) + 2 : span.end].strip(" ")[1:-1]) for span in spans]
    prose = text[: spans[0].start].rstrip() if spans else text
    if format_definition(language, [prose], examples) != text or any(
        item != item.strip(' "') or not item for item, _ in examples
    ):
        return {"definitions": [{"text": text, "meta": {"type": VERBATIM_TYPE}}]}
    table = {} if language == "ja" else _NARROW_PARENTHESES
    return {
        "definitions": [{"text": prose.translate(table), "meta": None}] if prose else [],
        "examples": [{"text": item.translate(table), "meta": {"source": author}} for item, author in examples],
    }
