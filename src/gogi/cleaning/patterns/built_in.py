"""Finds the built-in edit that already removes a pattern."""

import re
from collections.abc import Sequence

from gogi.cleaning.clean import apply_edits
from gogi.cleaning.lookup import SenseLookup
from gogi.config.registry import BUILT_IN_EDITS
from gogi.dictionary.model import Sense

_MIN_REMOVED_FRACTION = 0.6


def find_built_in_edit(pattern: str, senses: Sequence[Sense], lookup: SenseLookup) -> str:
    """Return the built-in edit that removes `pattern` from the most of `senses`, which all match it.

    Return "" if none removes it from a majority. An edit that only converts its symbols does not remove it.
    """
    expression = re.compile(pattern)
    removed_counts = {}
    for name in BUILT_IN_EDITS:
        changes = apply_edits(senses, {name: None}, retain_dropped=True, lookup=lookup).changes[name]
        removed_counts[name] = sum(_is_removed(expression, sense.definition, text or "") for sense, text in changes)
    best = max(removed_counts, key=removed_counts.__getitem__)
    return best if removed_counts[best] >= _MIN_REMOVED_FRACTION * len(senses) else ""


def _is_removed(expression: re.Pattern[str], original: str, edited: str) -> bool:
    matches = expression.findall(original)
    longest_word = max(re.findall(r"\w+", matches[0]), key=len, default=matches[0])
    return len(expression.findall(edited)) < len(matches) and edited.count(longest_word) < original.count(longest_word)
