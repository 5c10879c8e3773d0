"""Replaces the placeholder dash that represents the headword in an example."""

import re

from gogi.dictionary.model import Sense
from gogi.dictionary.notation import EXAMPLE, find_outermost_brackets

_DASH = "[―—－−‐-]"
# Between ASCII letters or digits a dash is a hyphen, not a placeholder.
PLACEHOLDER = re.compile(f"(?<![A-Za-z0-9]){_DASH}|{_DASH}(?![A-Za-z0-9])")


def fill_placeholders(sense: Sense, word: str) -> str:
    """Return the definition of `sense` with `word` substituted for each placeholder in its examples."""
    text = sense.definition
    if sense.conventions.placeholders and PLACEHOLDER.search(text):
        for _, start, end in reversed(find_outermost_brackets(text, lambda bracket: bracket.kind == EXAMPLE)):
            text = text[:start] + word.join(PLACEHOLDER.split(text[start:end])) + text[end:]
    return text
