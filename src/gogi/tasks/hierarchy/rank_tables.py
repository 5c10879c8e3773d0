"""The task's per-instance table, `ranks.parquet`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from gogi.dictionary.graph import Graph, Queries
from gogi.evaluation.ranking import Scorer, compute_ranks
from gogi.io.formats import write_table
from gogi.tasks.hierarchy.validation import get_test_overlap_mask


def build_rank_columns(scorer: Scorer, queries: Queries, graph: Graph) -> dict[str, npt.NDArray[Any]]:
    """Rank `queries` with `scorer`, and return the per-query columns of a ranks table."""
    entities, relations = np.array(graph.entities), np.array(graph.relations)
    ranks = compute_ranks(scorer, queries, graph)
    return {
        "head": entities[queries.heads],
        "relation": relations[queries.relations],
        "answer": entities[queries.targets],
        "to_parent": graph.points_to_parent(queries.relations),
        "leaked": graph.get_leak_mask(queries),
        "better": ranks.better_counts,
        "tied": ranks.tie_counts,
        "reciprocal_rank": ranks.compute_reciprocal_ranks(),
        **{f"hits{k}": ranks.compute_hits_at_k(k) for k in (1, 3, 10)},
        "guess": entities[ranks.predictions],
        "in_test": get_test_overlap_mask(queries, graph),
    }


def write_ranks(path: Path, scorers: Mapping[str, Scorer], graph: Graph) -> None:
    """Write one row for each of `scorers` and each validation and test query of `graph`."""
    blocks = []
    for model, scorer in scorers.items():
        for partition in ("valid", "test"):
            queries = graph.partitions[partition]
            labels = {"model": np.full(len(queries), model), "part": np.full(len(queries), partition)}
            blocks.append(labels | build_rank_columns(scorer, queries, graph))
    write_table(path, {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]})
