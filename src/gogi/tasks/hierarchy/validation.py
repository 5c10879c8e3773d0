"""The validation queries that select epochs and models, according to `hierarchy.selection`."""

import numpy as np

from gogi.arrays import BoolArray, IntArray
from gogi.dictionary.graph import Graph, Queries


def get_test_overlap_mask(queries: Queries, graph: Graph) -> BoolArray:
    """Return True for each of `queries` that is a test query of `graph`, directly or through its inverse triple."""
    test = graph.partitions["test"]
    # In a pre-split graph the inverse of a relation is estimated and need not be mutual, so both sides are inverted.
    test_keys, inverse_test_keys = graph.encode_queries(test), _encode_inverse_queries(test, graph)
    is_overlapping = np.isin(graph.encode_queries(queries), np.r_[test_keys, inverse_test_keys])
    return is_overlapping | np.isin(_encode_inverse_queries(queries, graph), test_keys)


def get_selection_mask(in_test: BoolArray, selection: str) -> BoolArray:
    """Return the validation queries to retain: all if `selection` is "paper", otherwise those not `in_test`."""
    return np.ones_like(in_test) if selection == "paper" else ~in_test


def get_selection_queries(graph: Graph, selection: str) -> Queries:
    """Return the validation queries of `graph` that select the best epoch. The result may be empty."""
    valid = graph.partitions["valid"]
    return valid[get_selection_mask(get_test_overlap_mask(valid, graph), selection)]


def _encode_inverse_queries(queries: Queries, graph: Graph) -> IntArray:
    """Return the key of each query on its inverse triple, or -1 if its relation has no inverse."""
    inverse_relations = graph.inverse_relations[queries.relations]
    keys = graph.encode_queries(Queries(queries.heads, inverse_relations, queries.targets))
    return np.where(inverse_relations >= 0, keys, -1)
