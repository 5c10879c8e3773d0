"""Features of a (child, parent) pair: similarities of their texts, and of the texts of their neighbors."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, issparse

from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.models.features.edges import EdgeSet
from gogi.models.features.representations import Representations
from gogi.text.tfidf import normalize_matrix_rows

SENSE_FEATURE_COUNT = 8  # four sizes of a sense's text, and four features of its edges
# The child's representation and the parent's. `children:x` is the mean of x over a sense's known children.
# Stored weights depend on this order.
_NEIGHBOR_REPRESENTATIONS = ("all", "lemma_ngrams", "topic", "topic_transformer")
_REPRESENTATION_PAIRS = [
    *((name, name) for name in ("all", "topic", "topic_transformer")),
    *(
        (f"{child}{suffix}", f"{parent}{suffix}")
        for suffix in ("", "_ngrams", "_mean", "_transformer")
        for child in ("gloss", "lemma")
        for parent in ("gloss", "lemma")
    ),
    ("genus", "lemma"),
    ("genus_mean", "lemma_mean"),
    ("gloss", "parents:lemma"),
    ("gloss", "children:gloss"),
    *(
        (name, f"{neighbors}:{name}")
        for name in _NEIGHBOR_REPRESENTATIONS
        for neighbors in ("children", "parents", "siblings")
    ),
    *((f"children:{name}", name) for name in _NEIGHBOR_REPRESENTATIONS),
]


class SenseFeatures(NamedTuple):
    """Some senses, all as children or all as parents."""

    vectors: list[Matrix]  # for each pair feature, the (senses, dimensions) operand of this side
    scalars: FloatArray  # (senses, SENSE_FEATURE_COUNT)


def list_representation_pairs(has_transformer: bool) -> list[tuple[str, str]]:
    """Return the child's and the parent's representation for each pair feature."""
    return [pair for pair in _REPRESENTATION_PAIRS if has_transformer or not pair[0].endswith("_transformer")]


def build_sense_features(
    graph_representations: Representations,
    edges: EdgeSet,
    sense_indices: IntArray,
    as_child: bool,
    replacement: Representations | None = None,
) -> SenseFeatures:
    """Describe the senses at `sense_indices`, given only `edges`. The index -1 is a new sense, which has no edges.

    `replacement` has a row for each of those senses, and replaces their own texts but not those of their neighbors.
    """
    rows = np.flatnonzero(sense_indices >= 0)
    shape = len(sense_indices), edges.sense_count
    selector = csr_array((np.ones(len(rows), np.float32), (rows, sense_indices[rows])), shape=shape)
    neighbors = {"parents": selector @ edges.parent_matrix, "children": selector @ edges.child_matrix}
    parent_counts, child_counts = (np.diff(matrix.indptr) for matrix in neighbors.values())
    neighbors["siblings"] = neighbors["parents"] @ edges.child_matrix

    def get_matrix(name: str) -> Matrix:
        relation, _, representation = name.rpartition(":")
        if relation:
            return normalize_matrix_rows(neighbors[relation] @ graph_representations[representation])
        return replacement[name] if replacement else graph_representations[name][sense_indices]

    pairs = list_representation_pairs("topic_transformer" in graph_representations)
    names = [child if as_child else parent for child, parent in pairs]
    matrices = {name: get_matrix(name) for name in dict.fromkeys(names)}
    has_edges = child_counts + parent_counts > 0
    scalars = np.c_[get_matrix("sizes"), np.log1p(child_counts), child_counts > 0, parent_counts > 0, has_edges]
    return SenseFeatures([matrices[name] for name in names], scalars.astype(np.float32))


def compute_pair_features(queries: SenseFeatures, candidates: SenseFeatures) -> FloatArray:
    """Return (features, candidates, queries) similarities. One argument holds children, and the other parents."""
    features = np.empty((len(queries.vectors), len(candidates.scalars), len(queries.scalars)), np.float32)
    for feature, query_matrix, candidate_matrix in zip(features, queries.vectors, candidates.vectors, strict=True):
        if issparse(query_matrix):
            (candidate_matrix @ query_matrix.T).toarray(out=feature)
        else:
            np.matmul(candidate_matrix, query_matrix.T, out=feature)
    return features
