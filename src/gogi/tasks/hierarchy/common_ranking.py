"""Ranks that are comparable between two graphs: common queries, common candidates and a common filter.

A rank among fewer candidates is better whatever the scorer, so ranks from two graphs are never compared directly.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from gogi.arrays import IntArray, ScoreMatrix
from gogi.dictionary.graph import Graph, Queries, TargetIndex
from gogi.evaluation.ranking import Scorer
from gogi.tasks.hierarchy.rank_tables import build_rank_columns
from gogi.tasks.hierarchy.validation import get_selection_queries


def rank_common_queries(scorer: Scorer, graph: Graph, other: Graph, partition: str = "test") -> pd.DataFrame:
    """Rank the clean queries that are in `partition` in both `graph` and `other`, with a scorer of `graph`.

    The candidates are the entities of both graphs, less the known targets of either. Swapping the two graphs
    therefore gives the same queries and the same candidates. Returns a row per query, which may be none.
    """
    queries = _get_clean_queries(graph, partition)
    other_queries = _translate_queries(_get_clean_queries(other, partition), other, graph)
    queries = queries[np.isin(graph.encode_queries(queries), graph.encode_queries(other_queries))]
    is_excluded = _map_indices(graph.entities, other.entities) < 0

    def score_common_candidates(heads: IntArray, relations: IntArray) -> ScoreMatrix:
        scores = scorer(heads, relations)
        scores[:, is_excluded] = -np.inf
        return scores

    known_queries = [
        *graph.partitions.values(),
        *(_translate_queries(subset, other, graph) for subset in other.partitions.values()),
    ]
    all_known_queries = Queries(
        *np.concatenate([[subset.heads, subset.relations, subset.targets] for subset in known_queries], axis=1)
    )
    filtered_graph = replace(graph, known_targets=TargetIndex(all_known_queries, len(graph.relations)))
    columns = build_rank_columns(score_common_candidates, queries, filtered_graph)
    return pd.DataFrame(columns).assign(part=partition, candidates=int((~is_excluded).sum()))


def _get_clean_queries(graph: Graph, partition: str) -> Queries:
    queries = get_selection_queries(graph, "disjoint") if partition == "valid" else graph.partitions[partition]
    return queries[~graph.get_leak_mask(queries)]


def _translate_queries(queries: Queries, source: Graph, target: Graph) -> Queries:
    """Convert `queries` from the indices of `source` to those of `target`, omitting those that `target` lacks."""
    entities = _map_indices(source.entities, target.entities)
    relations = _map_indices(source.relations, target.relations)
    translated = Queries(entities[queries.heads], relations[queries.relations], entities[queries.targets])
    return translated[(translated.heads >= 0) & (translated.relations >= 0) & (translated.targets >= 0)]


def _map_indices(names: list[str], target_names: list[str]) -> IntArray:
    """Return the index in `target_names` of each of `names`, or -1 if it is absent."""
    indices = {name: index for index, name in enumerate(target_names)}
    return np.array([indices.get(name, -1) for name in names], np.int64)
