"""The layout baseline: a softmax regression on headwords, sense numbers, positions in an entry and child counts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from gogi.arrays import FloatArray, IntArray
from gogi.dictionary.model import Edges, Sense
from gogi.dictionary.notation import SENSE_NUMBER
from gogi.evaluation.controls import LAYOUT
from gogi.models.features.edges import EdgeSet
from gogi.models.features.lemma_mentions import MentionExtractor
from gogi.models.reranker.model import Ranking
from gogi.models.scoring.kernels import (
    IndexMatrix,
    build_inverted_index,
    compute_row_products,
    remove_subtrees,
    search_top_k,
)
from gogi.models.scoring.softmax import TrainingSet, compute_linear_logits, compute_log_softmax, fit_softmax
from gogi.tasks.placement.dataset import PlacementData, build_placement_data
from gogi.tasks.placement.rank_tables import build_rank_table, split_edges
from gogi.text.token_tables import SenseText

# The candidates: senses of the query's headword at these distances, senses with a similar spelling, frequent parents.
_ENTRY_OFFSETS = np.r_[-1:-46:-1, 1:6]
_SPELLING_MATCH_COUNT = 30
_FREQUENT_PARENT_COUNT = 20
_MAX_TRAINING_QUERIES = 2000
_TRAINING_FRACTION = 0.25  # of a fold's training edges. These are hidden from the features
_L2_PENALTY = 0.1
_KANJI_NUMERALS = "一二三四五六七八九十"


def rank_by_layout(senses: Sequence[Sense], edges: Edges, fold_count: int, fold_seed: int) -> pa.Table:
    """Return a table like that of `cross_validate`, with its folds. `senses` are in the dictionary's order."""
    texts = [SenseText(sense.sense_id, "", list(sense.spellings), "", "", sense.headword) for sense in senses]
    data = build_placement_data(texts, edges, None, fold_seed)
    layout = DictionaryLayout(data, senses)
    sense_ids = pa.array([text.sense_id for text in data.texts], pa.string())
    tables = []
    for fold_index, (training_edges, folds) in enumerate(data.split_folds(fold_count)):
        weights = _fit_weights(layout, training_edges, data.shuffle_children(training_edges))
        for partition, test_edges in folds:
            for chunk in split_edges(test_edges):
                candidates, features = layout.compute_features(chunk.children, training_edges)
                scores = np.exp(compute_log_softmax(compute_linear_logits(features, weights), candidates >= 0))
                ranking = Ranking(candidates, scores)
                tables.append(build_rank_table(LAYOUT, partition, fold_index, ranking, chunk, sense_ids))
    return pa.concat_tables(tables)


class DictionaryLayout:
    """An entry is the senses of one headword. Positions count only within it, as the models never see row order."""

    def __init__(self, data: PlacementData, senses: Sequence[Sense]) -> None:
        self.dictionary_size = data.dictionary_size
        self.spellings = MentionExtractor.fit_transform(data.texts)[1]
        self.spelling_index = build_inverted_index(self.spellings["lemmas"][: data.dictionary_size])
        levels = {sense.sense_id: _get_number_level(sense.definition) for sense in senses}
        self.levels = np.array([levels[text.sense_id] for text in data.texts])
        self.entries = np.unique([text.headword or text.sense_id for text in data.texts], return_inverse=True)[1]
        self.order = np.argsort(self.entries, kind="stable")
        self.positions = np.argsort(self.order)
        self.entry_starts = np.searchsorted(self.entries[self.order], self.entries)  # of each sense's entry

    def compute_features(self, children: IntArray, edges: EdgeSet) -> tuple[IndexMatrix, FloatArray]:
        """Return the candidates of `children`, and their (children, candidates, features), given only `edges`."""
        child_counts = np.bincount(edges.parents, minlength=len(self.entries))
        candidates = self._list_candidates(children, edges, child_counts)
        is_in_entry = (self.entries[candidates] == self.entries[children, None]) & (candidates >= 0)
        distances = (self.positions[children, None] - self.positions[candidates]) * is_in_entry
        is_higher = is_in_entry & (self.levels[candidates] < self.levels[children, None])
        higher_distances = np.where(is_higher & (distances > 0), distances, np.inf)
        first_parents = np.full(len(self.entries), -2)
        first_parents[edges.children[::-1]] = edges.parents[::-1]
        neighbors = (self._find_entry_senses(children, np.array([offset])) for offset in (-1, 1))
        features = [
            is_in_entry,
            distances > 0,
            distances == 1,
            np.log1p(np.abs(distances)),
            is_higher,
            is_higher & (distances == higher_distances.min(axis=1, keepdims=True)),
            self.positions[candidates] == self.entry_starts[children, None],
            self.levels[candidates] == 0,
            *((neighbor >= 0) & (first_parents[neighbor] == candidates) for neighbor in neighbors),
            np.log1p(child_counts[candidates]),
            child_counts[candidates] > 0,
        ]
        for name in ("lemmas", "lemma_suffix"):
            products = compute_row_products(self.spellings[name][children], self.spellings["lemmas"], candidates)
            features += [np.log1p(products), products > 0]
        return candidates, np.stack(features, axis=2, dtype=np.float32)

    def _list_candidates(self, children: IntArray, edges: EdgeSet, child_counts: IntArray) -> IndexMatrix:
        spellings = self.spellings["lemmas"][children] + self.spellings["lemma_suffix"][children]
        frequent_parents = np.argsort(-child_counts, kind="stable")[:_FREQUENT_PARENT_COUNT]
        blocks: list[np.ndarray] = [
            self._find_entry_senses(children, _ENTRY_OFFSETS),
            search_top_k(spellings, self.spelling_index, _SPELLING_MATCH_COUNT)[0],
            np.tile(frequent_parents, (len(children), 1)),
        ]
        candidates = np.sort(np.concatenate(blocks, axis=1).astype(np.int32), axis=1)
        candidates[(np.diff(candidates, axis=1, prepend=-1) == 0) | (candidates >= self.dictionary_size)] = -1
        return remove_subtrees(candidates, np.where(children < self.dictionary_size, children, -1), edges.child_matrix)

    def _find_entry_senses(self, senses: IntArray, offsets: IntArray) -> IntArray:
        """Return (senses, offsets): the sense at each offset in the same entry, or -1."""
        positions = self.positions[senses, None] + offsets
        others = self.order[positions.clip(0, len(self.order) - 1)]
        return np.where(
            (self.positions[others] == positions) & (self.entries[others] == self.entries[senses, None]), others, -1
        )


def _fit_weights(layout: DictionaryLayout, edges: EdgeSet, shuffled_children: IntArray) -> FloatArray:
    query_count = min(_MAX_TRAINING_QUERIES, int(_TRAINING_FRACTION * len(shuffled_children)))
    is_hidden = np.isin(edges.children, shuffled_children[:query_count])
    hidden_edges = edges[is_hidden]
    candidates, features = layout.compute_features(hidden_edges.children, edges[~is_hidden])
    is_target = candidates == hidden_edges.parents[:, None]
    data = TrainingSet(features, candidates >= 0, is_target.argmax(axis=1)).select_rows(is_target.any(axis=1))
    return fit_softmax(data, np.zeros(features.shape[2]), np.full(features.shape[2], _L2_PENALTY))


def _get_number_level(definition: str) -> int:
    """Return the depth that the sense number marks: 0 for none, 1 for <一>, 2 for <1>, and 3 for <ア> or <a>."""
    if not (number := SENSE_NUMBER.match(definition)):
        return 0
    character = number[0][-2]
    return 1 if character in _KANJI_NUMERALS else 2 if character.isdigit() else 3
