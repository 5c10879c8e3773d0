"""A partitioned graph as integer arrays: its queries and their known targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gogi.arrays import BoolArray, IntArray
from gogi.dictionary.triples import HYPERNYM, HYPONYM, PARTITIONS, Triple
from gogi.errors import GogiError

_MIN_INVERSE_FRACTION = 0.5


@dataclass(frozen=True)
class Queries:
    """Link prediction queries, (head, relation) → target. A triple gives two: the second uses its reverse relation."""

    heads: IntArray
    relations: IntArray
    targets: IntArray

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, indices: slice | IntArray | BoolArray) -> "Queries":
        return Queries(self.heads[indices], self.relations[indices], self.targets[indices])


class TargetIndex:
    """Maps each (head, relation) pair of `queries` to its targets."""

    def __init__(self, queries: Queries, relation_count: int) -> None:
        keys = queries.heads * relation_count + queries.relations
        order = np.argsort(keys, kind="stable")
        self._keys, self._targets, self._relation_count = keys[order], queries.targets[order], relation_count

    def list_pairs(self) -> tuple[IntArray, IntArray]:
        """Return the heads and relations of the pairs that have a target, sorted by head."""
        return np.divmod(np.unique(self._keys), self._relation_count)

    def find_targets(self, heads: IntArray, relations: IntArray) -> tuple[IntArray, IntArray]:
        """Return the row and column indices of the pairs' targets in a (pairs, entities) matrix."""
        keys = heads * self._relation_count + relations
        starts = np.searchsorted(self._keys, keys)
        counts = np.searchsorted(self._keys, keys, side="right") - starts
        rows = np.repeat(np.arange(len(keys)), counts)
        return rows, self._targets[np.arange(len(rows)) + (starts - counts.cumsum() + counts)[rows]]


@dataclass(frozen=True)
class Graph:
    entities: list[str]
    relations: list[str]  # the forward relations, then their reverses in the same order
    partitions: dict[str, Queries]
    known_targets: TargetIndex  # of all three partitions; only for filtering ranks

    @property
    def forward_relations(self) -> list[str]:
        return self.relations[: len(self.relations) // 2]

    @cached_property
    def training_targets(self) -> TargetIndex:
        return TargetIndex(self.partitions["train"], len(self.relations))

    @cached_property
    def edge_types(self) -> IntArray:
        """The type of edge that each relation follows. Hypernym, hyponym and their reverses all follow one type."""
        is_hierarchy = self.forward_relations == [HYPERNYM, HYPONYM]
        return np.arange(len(self.relations)) % (1 if is_hierarchy else len(self.forward_relations))

    @property
    def edge_type_count(self) -> int:
        return int(self.edge_types.max()) + 1

    @cached_property
    def inverse_relations(self) -> IntArray:
        """For each relation, the relation of the same query on the edge's inverse triple, or -1 if there is none."""
        forward_count = len(self.forward_relations)
        if self.edge_type_count < forward_count:
            return np.arange(2 * forward_count)[::-1]
        from scipy.sparse import csr_array

        # The inverse model of Dettmers et al.: a reverse relation that has mostly the same pairs in the training set.
        train = self.partitions["train"]
        pair_indices = np.unique(train.heads * len(self.entities) + train.targets, return_inverse=True)[1]
        incidence = csr_array(
            (np.ones(len(train)), (train.relations, pair_indices)), shape=(2 * forward_count, len(train))
        )
        forward, reverse = incidence[:forward_count], incidence[forward_count:]
        overlap = (forward @ reverse.T).toarray() / np.maximum(forward.sum(axis=1), 1)[:, None]
        best, has_inverse = overlap.argmax(axis=1), overlap.max(axis=1) > _MIN_INVERSE_FRACTION
        return np.where(has_inverse, [best + forward_count, best], -1).ravel()

    def find_leaked_targets(self, heads: IntArray, relations: IntArray) -> tuple[IntArray, IntArray]:
        """Return the row and column indices of the targets whose inverse triple is in the training set."""
        inverse_relations = self.inverse_relations[relations]
        rows, targets = self.training_targets.find_targets(heads, inverse_relations)
        has_inverse = inverse_relations[rows] >= 0
        return rows[has_inverse], targets[has_inverse]

    def get_leak_mask(self, queries: Queries) -> BoolArray:
        """Return True for each of `queries` whose inverse triple is in the training set."""
        rows, targets = self.find_leaked_targets(queries.heads, queries.relations)
        return np.isin(np.arange(len(queries)), rows[targets == queries.targets[rows]])

    def encode_queries(self, queries: Queries) -> IntArray:
        """Return one integer key per query, equal only where head, relation and target are all equal."""
        return (queries.heads * len(self.relations) + queries.relations) * len(self.entities) + queries.targets

    def points_to_parent(self, relations: IntArray) -> BoolArray:
        """Return whether each relation's target is the parent. For all but hyponym, a triple's tail is the parent."""
        is_upward = np.array([name != HYPONYM for name in self.forward_relations])
        return np.concatenate([is_upward, ~is_upward])[relations]


def build_graph(triples: Sequence[Triple]) -> Graph:
    """Index the entities and relations of `triples` in sorted order. Raises GogiError if a partition is empty."""
    if empty := sorted(set(PARTITIONS) - {triple.part for triple in triples}):
        raise GogiError(
            f"a setting leaves too few edges to split: its {empty[0]} partition is empty. "
            "Run the target `check` to see each setting's triple count."
        )
    entities = sorted({entity for triple in triples for entity in (triple.head, triple.tail)})
    relations = sorted({triple.relation for triple in triples})
    entity_indices = {name: index for index, name in enumerate(entities)}
    relation_indices = {name: index for index, name in enumerate(relations)}
    heads, forward, tails = np.array(
        [(entity_indices[head], relation_indices[name], entity_indices[tail]) for head, name, tail, _ in triples],
        np.int64,
    ).T
    queries = Queries(np.r_[heads, tails], np.r_[forward, forward + len(relations)], np.r_[tails, heads])
    query_partitions = np.tile([triple.part for triple in triples], 2)
    return Graph(
        entities,
        relations + [f"{name}_reverse" for name in relations],
        {partition: queries[query_partitions == partition] for partition in PARTITIONS},
        TargetIndex(queries, 2 * len(relations)),
    )
