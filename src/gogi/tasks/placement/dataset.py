"""The task's senses and edges, and their assignment to folds."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gogi.arrays import FloatArray, IntArray
from gogi.dictionary.model import Link
from gogi.dictionary.tables import read_edges
from gogi.errors import GogiError
from gogi.io.formats import read_arrays
from gogi.models.features.edges import EdgeSet
from gogi.text.token_tables import SenseText, read_texts


class Fold(NamedTuple):
    partition: str  # "test", or for a benchmark with its own split also "valid"
    edges: EdgeSet


@dataclass(frozen=True)
class PlacementData:
    """The first `dictionary_size` senses are the dictionary. The rest are a benchmark's held-out senses."""

    texts: list[SenseText]
    transformer_vectors: FloatArray | None
    dictionary_size: int
    edges: EdgeSet  # of the dictionary
    held_out: list[Fold]

    @cached_property
    def sense_hashes(self) -> IntArray:
        """These depend on the id alone, so that every setting has the same folds and training queries."""
        digests = b"".join(hashlib.sha256(text.sense_id.encode()).digest()[:4] for text in self.texts)
        return np.frombuffer(digests, "<u4").astype(np.int64)

    def shuffle_children(self, edges: EdgeSet) -> IntArray:
        children = np.unique(edges.children)
        return children[np.argsort(self.sense_hashes[children], kind="stable")]

    def split_folds(self, fold_count: int) -> Iterator[tuple[EdgeSet, list[Fold]]]:
        """Yield training edges, with the queries to evaluate a model of them on. A child's edges share a fold."""
        if self.held_out:
            yield self.edges, self.held_out
            return
        fold_indices = self.sense_hashes[self.edges.children] % fold_count
        for fold_index in range(fold_count):
            yield self.edges[fold_indices != fold_index], [Fold("test", self.edges[fold_indices == fold_index])]


def read_placement_data(texts_path: Path, edges_path: Path, transformer_path: Path | None) -> PlacementData:
    """An edge is omitted unless both its senses are in `texts_path`, which lacks those that a setting drops."""
    texts, edges = read_texts(texts_path), read_edges(edges_path)
    if not texts:
        raise GogiError("this setting leaves no sense. Remove it from `cleaning.run`.", texts_path.parent)
    partitions = {edge.child: edge.part for edge in edges if isinstance(edge, Link) and edge.part != "train"}
    is_held_out = np.array([text.sense_id in partitions for text in texts], bool)
    order, dictionary_size = np.argsort(is_held_out, kind="stable"), int((~is_held_out).sum())
    texts = [texts[index] for index in order]
    indices = {text.sense_id: index for index, text in enumerate(texts)}

    def select_edges(partition: str | None, sense_count: int) -> EdgeSet:
        pairs = {
            (indices[edge.child], indices[edge.parent])
            for edge in edges
            if edge.child in indices and edge.parent in indices and partitions.get(edge.child) == partition
        }
        children, parents = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        return EdgeSet(children, parents, sense_count)

    vectors = read_arrays(transformer_path)[0]["vectors"][order] if transformer_path else None
    held_out = [Fold(name, select_edges(name, len(texts))) for name in sorted(set(partitions.values()))]
    return PlacementData(texts, vectors, dictionary_size, select_edges(None, dictionary_size), held_out)
