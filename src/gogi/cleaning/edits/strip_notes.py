import re

from gogi.dictionary.model import Sense
from gogi.dictionary.notation import (
    GLOSS,
    NOTE,
    REFERENCE,
    Bracket,
    find_outermost_brackets,
    mask_brackets,
    remove_spans,
)

_READING = re.compile("[ぁ-ゖゝゞー・]+")


def strip_notes(sense: Sense) -> str:
    """③: remove ▽…, 派生｜…, readings in full-width parentheses, and half-width parentheses."""
    text = sense.definition
    if NOTE.search(text) and (note := NOTE.search(mask_brackets(text))):
        text = text[: note.start()]

    def is_reference_or_reading(bracket: Bracket) -> object:
        return bracket.kind == REFERENCE or (bracket.kind == GLOSS and _READING.fullmatch(bracket.get_content(text)))

    return remove_spans(text, (bracket[1:] for bracket in find_outermost_brackets(text, is_reference_or_reading)))
