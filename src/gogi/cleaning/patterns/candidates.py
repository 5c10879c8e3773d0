"""The record that every search for patterns returns, and the regular expression syntax that they share."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """How a pattern was found. Of two patterns that match the same text, the one whose kind is first is retained."""

    NUMBER = "sense number"
    MARKUP = "markup"
    OPENING = "opening"  # a formula that is a definition's first sentence
    FORMULA = "formula"  # a whole sentence of fixed words and a short slot
    STRAY = "stray mark"  # punctuation that follows no word
    SYMBOL = "symbol"
    IDENTIFIER = "identifier"
    MARKER = "marker"  # fixed text between punctuation marks
    PHRASE = "phrase"  # fixed text in running prose
    DIGITS = "long number"
    BRACKET = "bracket"
    NOTE = "note"


class Candidate(NamedTuple):
    pattern: str
    kind: Kind
    literal: str = ""  # a substring of every match

    def find_matching_indices(self, definitions: Sequence[str]) -> list[int]:
        """Return the index of each of `definitions` that has a match. Testing `literal` first is much faster."""
        search = re.compile(self.pattern).search
        literal = self.literal
        return [index for index, definition in enumerate(definitions) if literal in definition and search(definition)]


def escape_literal(text: str) -> str:
    """Return a printable regular expression for `text`. Unlike `re.escape`, this leaves spaces and hyphens as is."""
    return _escape_unprintable(re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text))


def escape_set(characters: str) -> str:
    """Return the distinct `characters`, escaped for use between the square brackets of a character set."""
    return _escape_unprintable(re.sub(r"[\[\]\\^-]", r"\\\g<0>", "".join(dict.fromkeys(characters))))


def _escape_unprintable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
