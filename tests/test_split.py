from collections import Counter

import pytest
from examples import build_random_tree

from gogi.dictionary.graph import build_graph
from gogi.dictionary.model import Edge, Link
from gogi.errors import GogiError
from gogi.tasks.hierarchy.split import check_edge_counts, split_edges
from gogi.tasks.hierarchy.validation import get_selection_queries


@pytest.mark.parametrize("split", ["triple", "edge"])
def test_split_is_8_1_1_and_depends_on_the_graph_and_seed_alone(split):
    edges = build_random_tree(201)
    triples = split_edges(edges, split, 0)
    assert Counter(triple.part for triple in triples) == {"train": 320, "valid": 40, "test": 40}
    assert {triple[:3] for triple in triples} == {
        triple for child, parent in edges for triple in ((child, "hypernym", parent), (parent, "hyponym", child))
    }
    assert split_edges(reversed(edges), split, 0) == triples != split_edges(edges, split, 1)


@pytest.mark.parametrize("seed", range(5))
def test_edge_split_leaks_nothing(seed):
    triples = split_edges(build_random_tree(150, seed), "edge", seed)
    assert len({(frozenset((triple.head, triple.tail)), triple.part) for triple in triples}) == 149
    graph = build_graph(triples)
    assert not graph.get_leak_mask(graph.partitions["test"]).any()
    assert not graph.get_leak_mask(graph.partitions["valid"]).any()


def test_query_is_leaked_if_training_holds_its_edge():
    edges = build_random_tree(900)
    triples = split_edges(edges, "triple", 0)
    training_edges = {frozenset((triple.head, triple.tail)) for triple in triples if triple.part == "train"}
    graph = build_graph(triples)
    test = graph.partitions["test"]
    endpoints = [
        (graph.entities[head], graph.entities[target]) for head, target in zip(test.heads, test.targets, strict=True)
    ]
    assert graph.get_leak_mask(test).tolist() == [frozenset(pair) in training_edges for pair in endpoints]
    assert graph.points_to_parent(test.relations).tolist() == [pair in edges for pair in endpoints]
    assert 0.7 < graph.get_leak_mask(test).mean() < 0.9


def test_graph_too_small_to_split_names_its_settings():
    check_edge_counts({"A": 29, "B": 10}, 29)
    with pytest.raises(GogiError, match="setting B, B12 leaves 9 of the graph's 29 edges"):
        check_edge_counts({"A": 29, "B": 9, "B12": 9}, 29)


def test_headword_split_holds_out_whole_words():
    edges = [Edge(f"{tree}.{sense}", f"{tree}") for tree in range(100) for sense in range(1 + tree % 3)]
    headwords = {sense: f"word{int(sense.partition('.')[0]) // 2}" for edge in edges for sense in edge}  # homographs
    triples = split_edges(edges, "headword", 0, headwords)
    assert len({(headwords[triple.head], triple.part) for triple in triples}) == 50
    assert [sum(triple.part == part for triple in triples) for part in ("valid", "test")] == pytest.approx(
        [39, 39], abs=5
    )
    with pytest.raises(GogiError, match="needs many small trees"):
        split_edges(build_random_tree(100), "headword", 0, {})


def test_pre_split_graph_keeps_its_split_and_its_symmetric_relation_leaks():
    links = [Link(a, b, "near", "train") for a, b in ("ab", "ba", "cd", "dc", "ef")]
    links += [Link("a", "c", "eats", "train"), Link("b", "d", "eats", "valid")]
    links += [Link("f", "e", "near", "test"), Link("c", "a", "eats", "test")]
    triples = split_edges(links, "given", 0)
    assert sorted(triples) == sorted((link.child, link.relation, link.parent, link.part) for link in links)
    graph = build_graph(triples)
    test = graph.partitions["test"]
    assert {graph.relations[relation] for relation in test.relations[graph.get_leak_mask(test)]} == {
        "near",
        "near_reverse",
    }


def test_selection_excludes_inverse_triples_of_a_pre_split_graphs_test_set():
    links = [Link(head, tail, "part_of", "train") for head, tail in ("ab", "cd")]
    links += [Link(head, tail, "has_part", "train") for head, tail in ("ba", "dc")]
    links += [Link("e", "f", "part_of", "test"), Link("e", "a", "eats", "test"), Link("a", "c", "eats", "train")]
    links += [Link("f", "e", "has_part", "valid"), Link("a", "e", "eats", "valid"), Link("e", "f", "eats", "valid")]
    graph = build_graph(split_edges(links, "given", 0))
    selected = get_selection_queries(graph, "disjoint")
    assert [graph.relations[index] for index in selected.relations] == ["eats"] * 2 + ["eats_reverse"] * 2
    assert len(get_selection_queries(graph, "paper")) == 6
