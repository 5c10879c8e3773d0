"""Settings with different graphs, from the split through the ranks to the verdict."""

import numpy as np
import pandas as pd
import pytest
from examples import build_random_tree

from gogi.dictionary.graph import build_graph
from gogi.dictionary.model import Link
from gogi.evaluation import bootstrap
from gogi.evaluation.ranking import compute_ranks
from gogi.evaluation.steps import Step
from gogi.tasks.hierarchy.common_ranking import rank_common_queries
from gogi.tasks.hierarchy.scores import build_effect_table
from gogi.tasks.hierarchy.split import split_edges


def build_graphs(sense_count, drop_fraction, split, seed):
    """Return the edges of a random tree, its graph, and its graph without `drop_fraction` of the senses."""
    edges, is_retained = (
        build_random_tree(sense_count, seed),
        np.random.default_rng(seed).random(sense_count) > drop_fraction,
    )
    retained_edges = [edge for edge in edges if all(is_retained[int(sense[1:])] for sense in edge)]
    return edges, *(build_graph(split_edges(subset, split, seed)) for subset in (edges, retained_edges))


def make_constant_scorer(graph):
    return lambda heads, _: np.zeros((len(heads), len(graph.entities)), np.float32)


def make_scorer(graph, matrix, noise_scale, rng):
    """Score by `matrix`, which is indexed by sense number in every graph, plus noise that differs in each call."""
    numbers = np.array([int(name[1:]) for name in graph.entities])
    return lambda heads, _: (
        matrix[np.ix_(numbers[heads], numbers)] + noise_scale * rng.standard_normal((len(heads), len(numbers)))
    )


def simulate_verdict(scorer, drop_fraction, seed, gain=0, split="edge", sense_count=500):
    """Return the verdict of a study with three seeds. `gain` is the extra score of true edges under B."""
    edges, *graphs = build_graphs(sense_count, drop_fraction, split, seed)
    rng, adjacency = np.random.default_rng([seed, 1]), np.zeros((sense_count, sense_count), np.float32)
    children, parents = np.array([[int(sense[1:]) for sense in edge] for edge in edges]).T
    adjacency[children, parents] = adjacency[parents, children] = 1
    tables = []
    for setting, graph, other, strength in (("A", *graphs, 2), ("B", *graphs[::-1], 2 + gain)):
        matrix = np.zeros_like(adjacency)
        if scorer == "signal":  # equally good under both settings, with errors that persist across seeds
            matrix = strength * adjacency + rng.standard_normal(adjacency.shape, np.float32)
        score = make_scorer(graph, matrix, {"constant": 0, "random": 1, "signal": 0.2}[scorer], rng)
        tables += [rank_common_queries(score, graph, other).assign(setting=setting, seed=index) for index in range(3)]
    ranks = pd.concat(tables).assign(vectors="v", model="dual", split=split)
    effects = build_effect_table(ranks, [Step("B", "A", 1, drop_fraction == 0)], ["dual"], {"B": ranks})
    return effects["verdict"].item()


@pytest.mark.parametrize(
    ("scorer", "drop_fraction", "study_count"),
    [("constant", 0.4, 20), ("random", 0.4, 40), ("signal", 0.4, 200), ("signal", 0, 40)],
)
def test_false_verdict_rate_is_within_sampling_error_of_5_percent(monkeypatch, scorer, drop_fraction, study_count):
    monkeypatch.setattr(bootstrap, "RESAMPLE_COUNT", 200)
    verdicts = pd.Series([simulate_verdict(scorer, drop_fraction, seed) for seed in range(study_count)])
    standard_error = (0.05 * 0.95 / study_count) ** 0.5
    assert verdicts.isin(["helps", "hurts"]).mean() <= 0.05 + 2 * standard_error
    assert (verdicts == "too little data").mean() <= 0.1  # the studies have enough data for an interval


@pytest.mark.parametrize(("gain", "expected"), [(2, "helps"), (-2, "hurts")])
def test_real_effect_is_detected_when_senses_are_dropped(gain, expected):
    verdicts = [simulate_verdict("signal", 0.4, seed, gain, sense_count=800) for seed in range(10)]
    assert verdicts.count(expected) >= 8


def test_constant_scorer_gains_from_dropped_senses_only_without_common_candidates():
    _, full, reduced = build_graphs(900, 0.38, "triple", 0)
    full_mrr, reduced_mrr = (
        compute_ranks(make_constant_scorer(graph), graph.partitions["test"], graph).compute_reciprocal_ranks().mean()
        for graph in (full, reduced)
    )
    assert reduced_mrr > 1.5 * full_mrr
    before = rank_common_queries(make_constant_scorer(full), full, reduced)
    after = rank_common_queries(make_constant_scorer(reduced), reduced, full)
    assert len(before) > 0
    assert before.equals(after)


def test_queries_candidates_and_filter_are_common_to_both_graphs():
    shared = [("a", "b", "train"), ("b", "a", "train"), ("c", "d", "train"), ("d", "c", "train"), ("b", "c", "valid")]
    shared += [("a", "e", "test"), ("f", "c", "test")]
    # Only a–e is a clean test query in both: f–c is leaked in `first`, and d–e is a validation query in `second`.
    first_only = [("c", "f", "train"), ("d", "e", "test"), ("x", "b", "test")]
    second_only = [("d", "e", "valid"), ("a", "f", "valid"), ("y", "c", "valid")]
    first, second = (
        build_graph(split_edges([Link(head, tail, "near", part) for head, tail, part in shared + links], "given", 0))
        for links in (first_only, second_only)
    )
    for graph, other in ((first, second), (second, first)):
        ranks = rank_common_queries(make_constant_scorer(graph), graph, other)
        # The candidates are a to f. The filter removes b and f for head a, and d for head e.
        assert ranks[["head", "relation", "answer", "candidates", "tied"]].to_numpy().tolist() == [
            ["a", "near", "e", 6, 4],
            ["e", "near_reverse", "a", 6, 5],
        ]


def test_graphs_without_common_queries_give_too_little_data():
    first, second = (
        build_graph(split_edges(edges, "edge", 0)) for edges in (build_random_tree(30), build_random_tree(60)[30:])
    )
    ranks = pd.concat(
        rank_common_queries(make_constant_scorer(graph), graph, other).assign(setting=setting)
        for setting, graph, other in (("A", first, second), ("B", second, first))
    )
    labels = {"vectors": "v", "model": "dual", "split": "edge", "seed": 0}
    steps = [Step("B", "A", 30, False)]
    effects = build_effect_table(pd.DataFrame([labels]), steps, ["dual"], {"B": ranks.assign(**labels)})
    assert effects[["verdict", "queries", "edges"]].to_numpy().tolist() == [["too little data", 0, 0]]
