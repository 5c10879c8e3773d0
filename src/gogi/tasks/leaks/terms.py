"""Splits text into terms without a tokenizer, and finds the terms that an edit adds."""

import regex

from gogi.cleaning.lookup import collect_word_forms
from gogi.dictionary.model import Sense
from gogi.dictionary.scripts import UNSPACED_CHARACTERS

_UNSPACED_RUN = regex.compile(f"[{UNSPACED_CHARACTERS}]+")
_WORD = regex.compile(rf"[^\W_{UNSPACED_CHARACTERS}]+")
_IDENTIFIER = regex.compile(rf"\b{_WORD.pattern}(?:[-:._/#%]{_WORD.pattern})+")  # such as fold:1.2 or 00001740-v


def extract_terms(text: str) -> list[str]:
    """Return the case-folded words and identifiers of `text`, and the character bigrams of its unspaced scripts."""
    text = text.casefold()
    terms: list[str] = _WORD.findall(text) + _IDENTIFIER.findall(text)
    for run in _UNSPACED_RUN.findall(text):
        terms += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
    return terms


def extract_units(text: str) -> set[str]:
    """Return the case-folded words of `text`, and the characters of its unspaced scripts."""
    return {*_WORD.findall(text.casefold()), *"".join(_UNSPACED_RUN.findall(text))}


def extract_sense_terms(sense: Sense) -> list[str]:
    """Return the terms of the definition and the word forms of `sense`."""
    return extract_terms(" ".join([sense.definition, *sorted(collect_word_forms(sense))]))


def extract_added_terms(sense: Sense, edited_text: str) -> list[str]:
    """Return the distinct terms of `edited_text` that are no substring of the definition or a word form of `sense`."""
    previous_text = sense.definition.casefold()
    text = edited_text.casefold()
    # Without the unchanged ends, text that is attached with no separator yields no term across the boundary.
    start = _count_common_prefix(previous_text, text)
    suffix_length = _count_common_prefix(previous_text[start:][::-1], text[start:][::-1])
    if start + suffix_length == len(previous_text):
        text = text[start : len(text) - suffix_length]
    word_forms = sorted(collect_word_forms(sense), key=lambda word: (-len(word), word))
    for word in filter(_UNSPACED_RUN.search, word_forms):
        text = text.replace(word, " ")  # or its bigrams with adjacent particles would count as added
    known_text = " ".join([previous_text, *word_forms])
    return [term for term in dict.fromkeys(extract_terms(text)) if term not in known_text]


def _count_common_prefix(first: str, second: str) -> int:
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)
