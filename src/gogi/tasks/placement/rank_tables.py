"""The task's table with a row per model and edge."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from gogi.evaluation.replicates import REPLICATE_COUNT
from gogi.models.features.edges import EdgeSet
from gogi.models.reranker.model import Ranking

_QUERIES_PER_CHUNK = 4000  # just under the reranker's chunk size, as a chunk extends to a boundary between children


def split_edges(edges: EdgeSet) -> Iterator[EdgeSet]:
    """Split `edges`, which are sorted by child, between children. Without edges, this yields one empty chunk."""
    boundaries = np.searchsorted(edges.children, edges.children[_QUERIES_PER_CHUNK::_QUERIES_PER_CHUNK])
    return (edges[rows] for rows in np.split(np.arange(len(edges)), boundaries))


def build_rank_table(
    model: str, partition: str, fold_index: int, ranking: Ranking, edges: EdgeSet, sense_ids: pa.Array
) -> pa.Table:
    """`better` lists the candidates that outrank the parent, if it was retrieved, other than the child's parents."""
    candidates = ranking.candidates
    is_target = candidates == edges.parents[:, None]
    is_retrieved, is_parent = is_target.any(axis=1), edges.mark_parents(candidates)
    scores = np.where(candidates >= 0, ranking.scores, -1)
    target_scores = np.where(is_retrieved, (scores * is_target).sum(axis=1), np.inf)[:, None]
    is_better = (scores > target_scores) & ~is_parent
    best = np.arange(len(edges)), scores.argmax(axis=1)
    columns = {
        "model": pa.repeat(model, len(edges)),
        "part": pa.repeat(partition, len(edges)),
        "replicate": pa.repeat(fold_index % REPLICATE_COUNT, len(edges)),
        "sense_id": sense_ids.take(edges.children),
        "parent_id": sense_ids.take(edges.parents),
        "retrieved": is_retrieved,
        "better": pa.ListArray.from_arrays(
            np.r_[0, is_better.sum(axis=1).cumsum()], sense_ids.take(candidates[is_better])
        ),
        "tied": 1 + ((scores == target_scores) & ~is_parent).sum(axis=1),
        "prediction": sense_ids.take(pa.array(candidates[best], mask=candidates[best] < 0)),
        "score": np.maximum(scores[best], 0).astype(np.float32),
        "correct": is_parent[best],
    }
    return pa.table(columns)
