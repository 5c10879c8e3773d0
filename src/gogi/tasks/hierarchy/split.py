"""Splits a graph's triples 8:1:1 into training, validation and test partitions."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from gogi.dictionary.model import Edges, Link
from gogi.dictionary.triples import HYPERNYM, HYPONYM, Triple
from gogi.errors import GogiError

MIN_EDGES = 10


def split_edges(edges: Edges, split: str, seed: int, headwords: Mapping[str, str] | None = None) -> list[Triple]:
    """Return both triples of each edge, with their partitions.

    `split` names the unit that is assigned to a partition: `triple` (as in the paper), `edge`, or `headword`, a
    connected component of edges and shared `headwords`. With `given`, a pre-split graph keeps its own partitions.
    """
    if split == "given":
        return sorted(
            Triple(edge.child, edge.relation, edge.parent, edge.part) for edge in edges if isinstance(edge, Link)
        )
    pairs = sorted({(edge.child, edge.parent) for edge in edges})
    units: dict[str, list[Triple]] = defaultdict(list)
    component_names = _name_components(pairs, headwords or {}) if split == "headword" else {}
    for child, parent in pairs:
        upward, downward = Triple(child, HYPERNYM, parent), Triple(parent, HYPONYM, child)
        for triple in (upward, downward):
            units[component_names.get(child) or "\t".join(upward if split == "edge" else triple)].append(triple)
    # Ordered by a hash, not by a random generator, so that the split does not depend on library versions or line order.
    order = sorted(units, key=lambda name: hashlib.sha256(f"{seed}\t{name}".encode()).digest())
    capacities = dict.fromkeys(["test", "valid"], 2 * len(pairs) // 10)
    triples = []
    for name in order:
        partition = next((key for key, capacity in capacities.items() if len(units[name]) <= capacity), "train")
        if partition in capacities:
            capacities[partition] -= len(units[name])
        triples += [triple._replace(part=partition) for triple in units[name]]
    if max(capacities.values()) > len(pairs) / 10 and split == "headword":
        raise GogiError(
            "the `headword` split needs many small trees, one per headword, but most headwords in this graph are "
            "connected. Use `edge` in `hierarchy.splits`."
        )
    return sorted(triples)


def check_edge_counts(edge_counts: Mapping[str, int], parsed_edge_count: int) -> None:
    """Raise GogiError if a setting's count in `edge_counts` is too small to split."""
    settings = [setting for setting, count in edge_counts.items() if count < MIN_EDGES]
    requirement = f"an 8:1:1 split needs at least {MIN_EDGES}. Use more entries with sub-senses"
    if parsed_edge_count < MIN_EDGES:
        raise GogiError(
            f"setting {', '.join(settings)} can't be trained: the dictionary's graph has {parsed_edge_count} edges, "
            f"and {requirement} or, for WordNet, widen `dictionary.graph`. A table needs a `parent_id` column. "
            "For a dictionary without a hierarchy, set "
            "`hierarchy: {models: []}` and `placement: {folds: 0}`, which leaves disambiguation and similarity."
        )
    if settings:
        raise GogiError(
            f"setting {', '.join(settings)} leaves {edge_counts[settings[0]]} of the graph's {parsed_edge_count} "
            f"edges, and {requirement}, or remove the setting from `cleaning.run`."
        )


def _name_components(pairs: Sequence[tuple[str, str]], headwords: Mapping[str, str]) -> dict[str, str]:
    """Map each child to the first headword, in sorted order, of its connected component."""
    import numpy as np
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    endpoints = [headwords.get(sense) or sense for pair in pairs for sense in pair]
    names = sorted(set(endpoints))
    index_by_name = {name: index for index, name in enumerate(names)}
    children, parents = np.array([index_by_name[name] for name in endpoints], np.int64).reshape(-1, 2).T
    adjacency = coo_array((np.ones(len(pairs)), (children, parents)), shape=(len(names), len(names)))
    _, labels = connected_components(adjacency, directed=False)
    first_indices = np.unique(labels, return_index=True)[1][labels[children]]
    return {child: names[index] for (child, _), index in zip(pairs, first_indices, strict=True)}
