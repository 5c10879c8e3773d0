"""The task's senses and edges, and their assignment to folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gogi.arrays import FloatArray, IntArray
from gogi.dictionary.model import Edges, Link
from gogi.dictionary.tables import read_edges
from gogi.errors import GogiError
from gogi.evaluation.replicates import REPLICATE_COUNT, compute_fold_hash
from gogi.io.formats import read_arrays
from gogi.models.features.edges import EdgeSet
from gogi.text.token_tables import SenseText, read_texts


class Fold(NamedTuple):
    partition: str  # "test", or for a benchmark with its own split also "valid"
    edges: EdgeSet


@dataclass(frozen=True)
class PlacementData:
    """The first `dictionary_size` texts are the dictionary. A benchmark's held-out senses and masked queries follow."""

    texts: list[SenseText]
    transformer_vectors: FloatArray | None
    dictionary_size: int
    edges: EdgeSet  # of the dictionary
    held_out: list[Fold]
    fold_seed: int = 0
    masked_rows: dict[str, int] = field(default_factory=dict)  # by sense id, the index of its masked query in `texts`

    @cached_property
    def sense_hashes(self) -> IntArray:
        """These depend on the id and the seed alone, so that every setting has the same folds and training queries."""
        return np.array([compute_fold_hash(text.sense_id, self.fold_seed) for text in self.texts], np.int64)

    def shuffle_children(self, edges: EdgeSet) -> IntArray:
        children = np.unique(edges.children)
        return children[np.argsort(self.sense_hashes[children], kind="stable")]

    def split_folds(self, fold_count: int) -> Iterator[tuple[EdgeSet, list[Fold]]]:
        """Yield training edges, with the queries to evaluate a model of them on. A child's edges share a fold.

        A benchmark's own split has the same training edges throughout, and its queries are divided among replicates.
        """
        if self.held_out:
            for replicate in range(REPLICATE_COUNT):
                folds = [
                    Fold(partition, edges[self.sense_hashes[edges.children] % REPLICATE_COUNT == replicate])
                    for partition, edges in self.held_out
                ]
                yield self.edges, folds
            return
        fold_indices = self.sense_hashes[self.edges.children] % fold_count
        for fold_index in range(fold_count):
            yield self.edges[fold_indices != fold_index], [Fold("test", self.edges[fold_indices == fold_index])]


def read_placement_data(
    texts_path: Path, edges_path: Path, transformer_path: Path | None, fold_seed: int = 0
) -> PlacementData:
    """An edge is omitted unless both its senses are in `texts_path`, which lacks those that a setting drops."""
    if not (texts := read_texts(texts_path)):
        raise GogiError("this setting leaves no sense. Remove it from `cleaning.run`.", texts_path.parent)
    vectors = read_arrays(transformer_path)[0]["vectors"] if transformer_path else None
    return build_placement_data(texts, read_edges(edges_path), vectors, fold_seed)


def add_masked_queries(data: PlacementData, queries_path: Path, transformer_path: Path | None) -> PlacementData:
    """Return `data` with the masked queries in `queries_path`, if it has any, and their transformer vectors."""
    if not (queries := read_texts(queries_path)):
        return data
    vectors = data.transformer_vectors
    if transformer_path and vectors is not None:
        vectors = np.concatenate([vectors, read_arrays(transformer_path)[0]["vectors"]])
    masked_rows = {query.sense_id: row for row, query in enumerate(queries, len(data.texts))}
    return replace(data, texts=[*data.texts, *queries], transformer_vectors=vectors, masked_rows=masked_rows)


def build_placement_data(
    texts: Sequence[SenseText], edges: Edges, transformer_vectors: FloatArray | None, fold_seed: int
) -> PlacementData:
    """Index the `edges` between `texts`. The order of the dictionary's texts is preserved."""
    partitions = {edge.child: edge.part for edge in edges if isinstance(edge, Link) and edge.part != "train"}
    is_held_out = np.array([text.sense_id in partitions for text in texts], bool)
    order = np.argsort(is_held_out, kind="stable")
    dictionary_size = int((~is_held_out).sum())
    sorted_texts = [texts[index] for index in order]
    indices = {text.sense_id: index for index, text in enumerate(sorted_texts)}

    def select_edges(partition: str | None, sense_count: int) -> EdgeSet:
        pairs = {
            (indices[edge.child], indices[edge.parent])
            for edge in edges
            if edge.child in indices and edge.parent in indices and partitions.get(edge.child) == partition
        }
        children, parents = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        return EdgeSet(children, parents, sense_count)

    vectors = None if transformer_vectors is None else transformer_vectors[order]
    held_out = [Fold(name, select_edges(name, len(texts))) for name in sorted(set(partitions.values()))]
    return PlacementData(
        sorted_texts, vectors, dictionary_size, select_edges(None, dictionary_size), held_out, fold_seed
    )
