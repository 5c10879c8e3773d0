"""Describes a step in words, such as "removing notes and parentheses"."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# The verb and the object of each built-in edit. Edits with the same verb share one clause.
_EDIT_PHRASES = {
    "drop_label_only": ("dropping", "label-only senses"),
    "resolve_references": ("resolving", "cross-references"),
    "strip_labels": ("removing", "labels"),
    "strip_categories": ("removing", "categories"),
    "strip_notes": ("removing", "notes"),
    "fill_spelling": ("filling in", "spellings"),
    "fill_reading": ("filling in", "readings"),
    "strip_parentheses": ("removing", "parentheses"),
    "strip_examples": ("removing", "examples"),
    "normalise_symbols": ("normalizing", "symbols"),
}


def describe_step(edits: "pd.DataFrame", base: str, setting: str) -> str:
    """Return a gerund phrase for the edits that `setting` adds to `base`, according to the table `edits`.

    An edit that changed no sense is omitted, unless that is true of all of the step's edits.
    """
    base_edits = edits.loc[edits["setting"] == base, "edit"]
    added = edits[(edits["setting"] == setting) & ~edits["edit"].isin(base_edits)]
    effective = added[added["senses_changed"] > 0]
    return describe_edits(effective["edit"] if len(effective) else added["edit"])


def describe_edits(edit_names: Iterable[str]) -> str:
    """Return a gerund phrase for `edit_names`. A custom edit is identified by its name."""
    objects_by_verb: dict[str, list[str]] = {}
    for name in edit_names:
        verb, target = _EDIT_PHRASES.get(name, ("applying", name))
        objects_by_verb.setdefault(verb, []).append(target)
    clauses = [f"{verb} {join_words(objects)}" for verb, objects in objects_by_verb.items()]
    return ", ".join(clauses) or "adding no edit"


def join_words(words: Sequence[str]) -> str:
    """Return the non-empty sequence `words` as an English list: "a, b and c"."""
    *leading_words, last_word = words
    return f"{', '.join(leading_words)} and {last_word}" if leading_words else last_word
