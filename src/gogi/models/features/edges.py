"""The edges that features may use, as adjacency matrices."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_array

from gogi.arrays import BoolArray, IntArray, Matrix
from gogi.dictionary.graph import Graph


@dataclass(frozen=True)
class EdgeSet:
    children: IntArray
    parents: IntArray
    sense_count: int

    def __len__(self) -> int:
        return len(self.children)

    def __getitem__(self, indices: IntArray | BoolArray) -> "EdgeSet":
        return EdgeSet(self.children[indices], self.parents[indices], self.sense_count)

    @cached_property
    def parent_matrix(self) -> Matrix:
        """Sparse (senses, senses): row i marks the parents of sense i."""
        ones = np.ones(len(self), np.float32)
        return csr_array(
            (ones, (self.children.astype(np.int32), self.parents.astype(np.int32))),
            shape=(self.sense_count, self.sense_count),
        )

    @cached_property
    def child_matrix(self) -> Matrix:
        return self.parent_matrix.T.tocsr()

    def mark_parents(self, candidates: npt.NDArray[np.integer], graph: "EdgeSet | None" = None) -> BoolArray:
        """For a row of `candidates` per edge, return which are a parent of that edge's child. -1 is padding.

        The parents are those in `graph`, by default these edges.
        """
        graph = graph or self
        rows, columns = np.nonzero(np.isin(candidates, graph.parents, kind="table"))
        is_parent = np.zeros(candidates.shape, bool)
        if len(rows):
            is_parent[rows, columns] = graph.parent_matrix[self.children[rows], candidates[rows, columns]]
        return is_parent


def collect_edges(graph: Graph, partitions: Iterable[str]) -> list[EdgeSet]:
    """Return the edges in the named `partitions` of `graph`, as one set per edge type."""
    blocks = []
    for partition in partitions:
        queries = graph.partitions[partition]
        upward = queries[graph.points_to_parent(queries.relations)]
        blocks.append(np.c_[graph.edge_types[upward.relations], upward.heads, upward.targets])
    edge_types, children, parents = np.unique(np.concatenate(blocks), axis=0).T
    edges = EdgeSet(children, parents, len(graph.entities))
    return [edges[np.flatnonzero(edge_types == edge_type)] for edge_type in range(graph.edge_type_count)]
