"""The parents, children and siblings of each sense: the senses that reveal its position in the hierarchy."""

from collections import defaultdict
from collections.abc import Sequence

from gogi.cleaning.clean import filter_edges
from gogi.cleaning.lookup import collect_word_forms
from gogi.dictionary.model import Edges, Sense
from gogi.tasks.leaks.terms import extract_sense_terms


class RelativeIndex:
    """The graph that `edges` form on the unedited `senses`. `sense_by_id` holds the senses that are in an edge."""

    def __init__(self, senses: Sequence[Sense], edges: Edges) -> None:
        self._parent_ids = defaultdict[str, set[str]](set)
        self._child_ids = defaultdict[str, set[str]](set)
        for edge in filter_edges(senses, edges):
            self._parent_ids[edge.child].add(edge.parent)
            self._child_ids[edge.parent].add(edge.child)
        graph_ids = self._parent_ids.keys() | self._child_ids.keys()
        self.sense_by_id = {sense.sense_id: sense for sense in senses if sense.sense_id in graph_ids}
        self._terms_by_id: dict[str, frozenset[str]] = {}

    def get_parent_ids(self, sense_id: str) -> set[str]:
        return self._parent_ids[sense_id]

    def find_relative_ids(self, sense_id: str) -> set[str]:
        """Return the parents, children and siblings of `sense_id`."""
        parent_ids = self._parent_ids[sense_id]
        sibling_ids = (self._child_ids[parent_id] for parent_id in parent_ids)
        return parent_ids.union(self._child_ids[sense_id], *sibling_ids) - {sense_id}

    def get_terms(self, sense_id: str) -> frozenset[str]:
        """Return the terms of the unedited definition and the word forms of `sense_id`."""
        if sense_id not in self._terms_by_id:
            self._terms_by_id[sense_id] = frozenset(extract_sense_terms(self.sense_by_id[sense_id]))
        return self._terms_by_id[sense_id]

    def mentions_relative(self, sense: Sense) -> bool:
        """Return whether the definition of `sense` contains a word form of a relative, other than its own."""
        text = sense.definition.casefold()
        relatives = (self.sense_by_id[sense_id] for sense_id in self.find_relative_ids(sense.sense_id))
        word_forms = set[str]().union(*map(collect_word_forms, relatives)) - collect_word_forms(sense)
        return any(word in text for word in word_forms)
