import numpy as np
import pytest
from examples import build_random_tree

from gogi.dictionary.graph import build_graph
from gogi.embeddings.word_vectors import EmbeddedTexts
from gogi.evaluation import ranking
from gogi.evaluation.ranking import compute_ranks
from gogi.tasks.hierarchy import baselines
from gogi.tasks.hierarchy.split import split_edges

TRIPLES = split_edges(build_random_tree(80), "triple", 0)
GRAPH = build_graph(TRIPLES)
TEST = GRAPH.partitions["test"]


def test_ranks_equal_those_from_sorting(monkeypatch):
    monkeypatch.setattr(ranking, "_MAX_QUERIES_PER_CHUNK", 7)
    table = np.random.default_rng(0).integers(25, size=(80, 4, 80)).astype(np.float32)  # with many ties
    ranks = compute_ranks(lambda heads, relations: table[heads, relations], TEST, GRAPH)

    known_triples = {triple[:3] for triple in TRIPLES} | {(t, f"{r}_reverse", h) for h, r, t, _ in TRIPLES}
    assert len(TEST) == 2 * sum(triple.part == "test" for triple in TRIPLES)
    for query, (head, relation, target) in enumerate(zip(TEST.heads, TEST.relations, TEST.targets, strict=True)):
        pair, scores = (GRAPH.entities[head], GRAPH.relations[relation]), table[head, relation]
        candidates = [n for n, name in enumerate(GRAPH.entities) if n == target or (*pair, name) not in known_triples]
        ordered = sorted(scores[candidates], reverse=True)
        possible_ranks = np.array([rank for rank, score in enumerate(ordered, 1) if score == scores[target]])
        assert ranks.compute_reciprocal_ranks()[query] == pytest.approx(np.mean(1 / possible_ranks))
        assert ranks.compute_hits_at_k(10)[query] == pytest.approx(np.mean(possible_ranks <= 10))


def test_nan_scores_raise_an_error():
    with pytest.raises(FloatingPointError):
        compute_ranks(lambda heads, _: np.full((len(heads), 80), np.nan), TEST, GRAPH)


def test_inverse_is_perfect_on_leaked_queries_and_at_chance_on_clean_ones():
    ranks, leaked = compute_ranks(baselines.build_inverse_scorer(GRAPH), TEST, GRAPH), GRAPH.get_leak_mask(TEST)
    assert ranks.compute_reciprocal_ranks()[leaked] == pytest.approx(1)
    assert ranks.tie_counts[~leaked].min() > 70


def test_text_baselines_prefer_the_most_similar_other_sense():
    table = np.eye(4, dtype=np.float32)
    for scorer in (
        baselines.build_tfidf_scorer([["a", "b"], ["c", "d"], ["a"], []]),
        baselines.build_mean_vector_scorer(EmbeddedTexts(table, [[0, 1], [2, 3], [0], []])),
    ):
        scores = scorer(np.array([0, 2]), np.array([0, 0]))
        assert scores.argmax(axis=1).tolist() == [2, 0]
        assert scores[0, [1, 3]].tolist() == [0, 0]
    assert scores[0, 2] == pytest.approx(0.5**0.5)
