"""Applies accepted decisions to a dictionary, in the order in which they were made."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from gogi.dictionary.hierarchy import Hierarchy
from gogi.dictionary.model import Dictionary, Edges, Sense
from gogi.dictionary.plain_text import append_examples
from gogi.review.decisions import Decision


class Outcome(StrEnum):
    APPLIED = "applied"
    REJECTED = "rejected"
    MISSING_SENSE = "the dictionary no longer has one of the senses"
    CHANGED_TEXT = "the text of one of the senses has changed since the decision"
    UNKNOWN_TEXT = "it records no text, and the audit does not list it; run `gogi audit`"
    MISSING_EDGE = "the sense no longer has that parent"
    ALREADY_MERGED = "the sense is merged already"
    CYCLE = "it would make a cycle"


class Corrections:
    """A move replaces one parent of a sense. A merge removes a sense, and gives its children to the original."""

    def __init__(self, senses: Mapping[str, Sense], edges: Edges, decisions: Iterable[Decision] = ()) -> None:
        self._senses, self.hierarchy = senses, Hierarchy(edges)
        self.original_by_duplicate: dict[str, str] = {}
        self.outcomes = list(map(self.apply_decision, decisions))

    @property
    def has_changes(self) -> bool:
        return Outcome.APPLIED in self.outcomes

    def apply_decision(self, decision: Decision) -> Outcome:
        """Unless the outcome is APPLIED, nothing changes."""
        if not decision.has_headwords_of(self._senses):
            return Outcome.MISSING_SENSE
        if not decision.has_texts_of(self._senses):
            return Outcome.CHANGED_TEXT if decision.texts else Outcome.UNKNOWN_TEXT
        if decision.verdict != "accepted":
            return Outcome.REJECTED
        sense_id, other_id = decision.sense_id, self.resolve_id(decision.other_id)
        if sense_id in self.original_by_duplicate or sense_id == other_id:
            return Outcome.ALREADY_MERGED
        if decision.kind == "duplicate":
            return self._merge_senses(sense_id, other_id)
        return self._move_sense(sense_id, self.resolve_id(decision.parent_id), other_id)

    def resolve_id(self, sense_id: str) -> str:
        """Return the sense that `sense_id` was merged into, or itself."""
        while sense_id in self.original_by_duplicate:
            sense_id = self.original_by_duplicate[sense_id]
        return sense_id

    def group_duplicates(self) -> dict[str, list[str]]:
        """Return the ids of the senses that were merged into each sense."""
        groups: dict[str, list[str]] = {}
        for duplicate_id in self.original_by_duplicate:
            groups.setdefault(self.resolve_id(duplicate_id), []).append(duplicate_id)
        return groups

    def build_dictionary(self) -> Dictionary:
        """A sense gains the spellings and the examples of its duplicates, and their reading if it has none."""
        senses = dict(self._senses)
        for duplicate_id in self.original_by_duplicate:
            duplicate, original = senses.pop(duplicate_id), senses[self.resolve_id(duplicate_id)]
            spellings = tuple(dict.fromkeys(original.spellings + duplicate.spellings))
            senses[original.sense_id] = original._replace(
                headword=original.headword or duplicate.headword,
                reading=original.reading or duplicate.reading * (original.headword in ("", duplicate.headword)),
                spellings=spellings,
                definition=append_examples(original.definition, duplicate.definition, original.conventions.language),
            )
        return Dictionary(list(senses.values()), self.hierarchy.list_edges())

    def _move_sense(self, sense_id: str, old_parent: str, new_parent: str) -> Outcome:
        if old_parent not in self.hierarchy.list_parents(sense_id):
            return Outcome.MISSING_EDGE
        if sense_id in self.hierarchy.list_ancestors(new_parent):
            return Outcome.CYCLE
        self.hierarchy.remove_edge(sense_id, old_parent)
        self.hierarchy.add_edge(sense_id, new_parent)
        return Outcome.APPLIED

    def _merge_senses(self, duplicate: str, original: str) -> Outcome:
        """The original keeps its own parents. If it has none besides the duplicate, it takes the duplicate's."""
        hierarchy = self.hierarchy
        children = [child for child in hierarchy.list_children(duplicate) if child != original]
        parents = [] if set(hierarchy.list_parents(original)) - {duplicate} else hierarchy.list_parents(duplicate)
        parents = [parent for parent in parents if original not in hierarchy.list_ancestors(parent)]
        if not set(children).isdisjoint(hierarchy.list_ancestors(original)):
            return Outcome.CYCLE
        for child in hierarchy.list_children(duplicate):
            hierarchy.remove_edge(child, duplicate)
        for parent in hierarchy.list_parents(duplicate):
            hierarchy.remove_edge(duplicate, parent)
        for edge in [(child, original) for child in children] + [(original, parent) for parent in parents]:
            hierarchy.add_edge(*edge)
        self.original_by_duplicate[duplicate] = original
        return Outcome.APPLIED
