"""Rankings without trained parameters. Each proposes as many candidates as the reranker retrieves."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gogi.arrays import Matrix
from gogi.models.reranker.model import Ranking
from gogi.models.reranker.retrieval import CANDIDATE_COUNT, Retriever
from gogi.models.reranker.sense_index import QuerySet
from gogi.models.scoring.kernels import build_inverted_index, search_top_k

_REPRESENTATIONS = {"tfidf": "all", "same-headword": "headword"}


class Baselines:
    def __init__(self, retriever: Retriever) -> None:
        self.retriever = retriever

    @cached_property
    def _indexes(self) -> dict[str, Matrix]:
        return {
            name: build_inverted_index(self.retriever.index.representations[name]) for name in _REPRESENTATIONS.values()
        }

    @cached_property
    def _most_frequent_parents(self) -> np.ndarray:
        return np.argsort(-self.retriever.child_counts, kind="stable")[:CANDIDATE_COUNT].astype(np.int32)

    def rank_candidates(self, queries: QuerySet) -> Iterator[tuple[str, Ranking]]:
        """Yield each baseline's name and ranking."""
        rankings = {
            model: search_top_k(queries.representations[name], self._indexes[name], CANDIDATE_COUNT)
            for model, name in _REPRESENTATIONS.items()
        }
        parents = np.tile(self._most_frequent_parents, (len(queries), 1))
        rankings["graph-prior"] = parents, self.retriever.child_counts[parents]
        for model, (candidates, scores) in rankings.items():
            yield model, Ranking(self.retriever.remove_descendants(candidates, queries.sense_indices), scores)
