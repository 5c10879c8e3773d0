"""Features of a pair of senses that derive from the pointers of a lexicon."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from gogi.arrays import DoubleArray
from gogi.dictionary.lexicon import Lexicon

# The WordNet pointer symbols of each relation.
_SYMBOLS_BY_RELATION = {
    "hypernym": ("@", "@i"),
    "similar": ("&", "$", "^"),
    "antonym": ("!",),
    "part_whole": ("#m", "#s", "#p", "%m", "%s", "%p"),
    "derived": ("+", "\\", "<", "=", "*", ">", ";c", "-c"),
}
TAXONOMY_FEATURE_COUNT = 13


class Taxonomy:
    def __init__(
        self,
        lexicon: Lexicon,
        list_pointers: Callable[[int], list[tuple[str, int]]],
        information_content: list[float] | None = None,
    ) -> None:
        """`list_pointers` is as in `lexicon`. `information_content` is computed unless it is given."""
        self._lexfiles, self._list_pointers = lexicon.lexfiles, list_pointers
        self._get_targets = cache(self._find_targets)
        self._get_ancestors = cache(self._find_ancestors)
        self._get_antonyms = cache(self._find_indirect_antonyms)
        self.information_content = information_content or self._compute_information_content()

    def compare_senses(self, first_senses: list[int], second_senses: list[int]) -> DoubleArray:
        """Return (TAXONOMY_FEATURE_COUNT, first_senses, second_senses): the features of each combination."""
        return np.array(
            [[self._compute_features(first, second) for second in second_senses] for first in first_senses], float
        ).transpose(2, 0, 1)

    def _compute_information_content(self) -> list[float]:
        """Intrinsic information content (Seco et al. 2004): higher for fewer descendants. It requires no corpus."""
        senses = range(len(self._lexfiles))
        descendant_counts = np.bincount([ancestor for sense in senses for ancestor in self._find_ancestors(sense)])
        return list((1 - np.log(descendant_counts) / math.log(len(senses) + 1)).tolist())

    def _compute_features(self, first: int, second: int) -> tuple[float, ...]:
        first_ancestors = self._get_ancestors(first)
        second_ancestors = self._get_ancestors(second)
        information_content = self.information_content
        path_similarity = resnik_similarity = lin_similarity = 0.0
        if common_ancestors := first_ancestors.keys() & second_ancestors.keys():
            path_similarity = 1 / (
                1 + min(first_ancestors[sense] + second_ancestors[sense] for sense in common_ancestors)
            )
            resnik_similarity = max(information_content[sense] for sense in common_ancestors)
            lin_similarity = 2 * resnik_similarity / (information_content[first] + information_content[second])

        def are_linked(relation: str) -> bool:
            return second in self._get_targets(first, relation) or first in self._get_targets(second, relation)

        def are_siblings(relation: str) -> bool:
            return first != second and not self._get_targets(first, relation).isdisjoint(
                self._get_targets(second, relation)
            )

        return (
            path_similarity,
            resnik_similarity,
            lin_similarity,
            first == second,
            first in second_ancestors or second in first_ancestors,
            are_siblings("hypernym"),
            are_linked("similar"),
            are_siblings("similar"),
            are_linked("antonym"),
            second in self._get_antonyms(first) or first in self._get_antonyms(second),
            are_linked("part_whole"),
            are_linked("derived") or are_siblings("derived"),
            self._lexfiles[first] == self._lexfiles[second],
        )

    def _find_targets(self, sense: int, relation: str) -> set[int]:
        return {target for symbol, target in self._list_pointers(sense) if symbol in _SYMBOLS_BY_RELATION[relation]}

    def _find_ancestors(self, sense: int) -> dict[int, int]:
        """Return the distance from `sense` to itself and to each ancestor, by breadth-first search.

        scipy.sparse.csgraph returns a dense row over all senses for each source, which is quadratic in total.
        """
        distances: dict[int, int] = {}
        frontier, distance = {sense}, 0
        while frontier:
            distances |= dict.fromkeys(frontier, distance)
            frontier = {
                parent
                for child in frontier
                for parent in self._get_targets(child, "hypernym")
                if parent not in distances
            }
            distance += 1
        return distances

    def _find_indirect_antonyms(self, sense: int) -> set[int]:
        """Return the antonyms of `sense` and of its neighbors (similar senses and hypernyms), and their neighbors."""

        def add_neighbors(senses: set[int]) -> set[int]:
            return senses.union(
                *(self._get_targets(member, "similar") | self._get_targets(member, "hypernym") for member in senses)
            )

        return add_neighbors(set().union(*(self._get_targets(member, "antonym") for member in add_neighbors({sense}))))
