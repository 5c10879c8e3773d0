"""Coarse parts of speech. Each is one bit, so that an integer is a set of them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from gogi.dictionary.model import Edges, Sense

NOUN, VERB, ADJECTIVE, ADVERB, OTHER = 1, 2, 4, 8, 16
ANY = 31
# Labels of English, Japanese and Romance dictionaries, and the tags of WordNet, Universal Dependencies and the Penn
# Treebank. A bare s is WordNet's satellite adjective, and in a label it is a substantive.
_LABEL_PATTERNS = {
    NOUN: re.compile(r"\b(?:n|nn\w*|noun|propn|name|nom|nome|nombre|[ns][mf]|su[bs]s?t\w*)\b|(?!^s$)\bs\b|名"),
    VERB: re.compile(r"\b(?:v|vb\w?|v[it]|verb[eo]?|aux)\b|(?<![形容助])動|[五四]|[上下][一二]|変|ス[自他]"),
    ADJECTIVE: re.compile(r"\b(?:a|j|jj\w?|adj\w*|agg\w*)\b|^s$|形|ダナ"),
    ADVERB: re.compile(r"\b(?:r|rb\w?|a[dv]v\w*)\b|副"),
}
_LABEL = re.compile(r"\(\((.+?)\)\)|（（(.+?)））|｟(.+?)｠")
_SYNSET_ID_SUFFIX = re.compile(r"(?<=\d{4}-)[nvasr]$")


@lru_cache(1024)
def parse_parts_of_speech(label: str) -> int:
    """Return the parts of speech that `label` names, such as `v. t.`, `NOUN` or `五自`. An unknown label allows ANY."""
    return sum(bit for bit, pattern in _LABEL_PATTERNS.items() if pattern.search(label.lower())) or ANY


def list_parts_of_speech(senses: Sequence[Sense], edges: Edges) -> list[int]:
    """Each sense's are its source's tag, its ((label)), the end of an id such as 00001740-n, or its parent's.

    Only a parent with the same headword counts.
    """
    sense_by_id, parent_ids, masks = {sense.sense_id: sense for sense in senses}, dict[str, str](), dict[str, int]()
    for edge in edges:
        parent_ids.setdefault(edge.child, edge.parent)
    for sense in senses:
        inheritors: dict[str, None] = {}
        while sense.sense_id not in masks:
            parent = sense_by_id.get(parent_ids.get(sense.sense_id, ""))
            if (mask := parse_parts_of_speech(sense.source.part_of_speech)) != ANY:
                masks[sense.sense_id] = mask
            elif label := _LABEL.search(sense.definition) or _SYNSET_ID_SUFFIX.search(sense.sense_id):
                masks[sense.sense_id] = parse_parts_of_speech(label[0])
            elif parent and parent.headword == sense.headword and sense.sense_id not in inheritors:
                inheritors[sense.sense_id], sense = None, parent
            else:
                masks[sense.sense_id] = ANY
        masks |= dict.fromkeys(inheritors, masks[sense.sense_id])
    return [masks[sense.sense_id] for sense in senses]
