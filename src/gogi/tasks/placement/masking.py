"""Hides from a query what identifies its parent without the words, where parents share their child's headword."""

from collections.abc import Sequence

from gogi.dictionary.model import Edges, Sense
from gogi.dictionary.notation import SENSE_NUMBER, SPELLINGS, remove_brackets, remove_spans
from gogi.dictionary.scripts import is_unspaced

MIN_SHARED_HEADWORD_FRACTION = 0.2  # of the edges. WordNet has 2%, and a dictionary of nested senses nearly all
_MIN_PREFIX_LENGTH = 4  # in letters: a shorter word begins too many unrelated ones


def has_nested_senses(senses: Sequence[Sense], edges: Edges) -> bool:
    """Return whether so many `edges` join two senses of one headword that the layout reveals the parents."""
    headwords = {sense.sense_id: sense.headword.casefold() for sense in senses if sense.headword}
    shared_count = sum(
        edge.child in headwords and headwords[edge.child] == headwords.get(edge.parent) for edge in edges
    )
    return shared_count > MIN_SHARED_HEADWORD_FRACTION * len(edges)


def mask_layout(sense: Sense) -> Sense:
    """Return `sense` without its sense number, headword, reading and spellings, which also leave its definition.

    Otherwise an edit that writes the headword into the text, as filling a placeholder does, would reveal the parent.
    """
    definition = remove_brackets(SENSE_NUMBER.sub("", sense.definition), SPELLINGS)
    words = filter(None, dict.fromkeys([sense.headword, *sense.spellings, sense.reading]))
    for word in sorted(words, key=len, reverse=True):
        definition = _remove_word(definition, word)
    return sense._replace(headword="", reading="", spellings=(), definition=definition.strip())


def _remove_word(text: str, word: str) -> str:
    """Remove `word` in any letter case. In a script with spaces, also remove the words that it begins."""
    if any(map(_is_attached, word)):
        return text.replace(word, "")
    lowercase_text = text.replace("İ", "I").lower()  # the only letter whose lowercase form is longer
    lowercase_word = word.replace("İ", "I").lower()
    spans = []
    end = 0
    while (start := lowercase_text.find(lowercase_word, end)) >= 0:
        end = start + len(word)
        while _is_word_character(text[end : end + 1]):
            end += 1
        is_match = len(word) >= _MIN_PREFIX_LENGTH or end == start + len(word)
        if is_match and not _is_word_character(text[start - 1 : start]):
            spans.append((start, end))
    return remove_spans(text, spans)


def _is_word_character(character: str) -> bool:
    return character.isalnum() and not _is_attached(character)


def _is_attached(character: str) -> bool:
    """Whether no space marks the end of a word in this script. Korean attaches its particles."""
    return is_unspaced(character) or "가" <= character <= "힣"
