"""Cross-validation, verdicts and the selection of a setting, on random taxonomies."""

from dataclasses import replace

import numpy as np
import pytest
from taxonomies import WORD_VECTORS, WORDS, build_taxonomy, build_text

from gogi.embeddings.word_vectors import WordVectors
from gogi.evaluation.calibration import compute_calibration_error
from gogi.evaluation.steps import Step
from gogi.io.formats import write_table
from gogi.io.labeled_tables import LabeledPath
from gogi.models.features.edges import EdgeSet
from gogi.tasks.placement import cross_validation
from gogi.tasks.placement.cross_validation import cross_validate
from gogi.tasks.placement.scores import build_effect_table, build_placement_table, read_ranks
from gogi.tasks.placement.training import TrainingPreparer


def write_ranks(data, directory, setting="A", fold_count=5):
    write_table(directory / setting, cross_validate(TrainingPreparer(data, WORD_VECTORS), fold_count))
    return LabeledPath(directory / setting, {"setting": setting, "vectors": "v", "seed": 0})


def compare_taxonomies(before, after, directory, fold_count=5):
    """Return the only row of the effects table."""
    datasets = {"A": before, "B": after}
    files = [write_ranks(data, directory, setting, fold_count) for setting, data in datasets.items()]
    sense_ids = {setting: [text.sense_id for text in data.texts] for setting, data in datasets.items()}
    return build_effect_table(files, [Step("B", "A", 1, True)], sense_ids, False).iloc[0]


def test_every_edge_is_tested_once_and_the_reranker_is_calibrated(tmp_path):
    data = build_taxonomy(1500)
    ranks = read_ranks(write_ranks(data, tmp_path))
    scores = build_placement_table(ranks).set_index("model")
    expected = [
        (f"s{child:04}", f"s{parent:04}") for child, parent in zip(data.edges.children, data.edges.parents, strict=True)
    ]
    for _, rows in ranks.groupby("model"):
        assert sorted(zip(rows["sense_id"], rows["parent_id"], strict=True)) == expected
    assert scores.loc["reranker", "mrr"] > 0.55 > scores.drop("reranker")["mrr"].max()
    assert scores.loc["reranker", "calibration_error"] < 0.05


def test_held_out_edges_reach_neither_retrieval_nor_features_nor_calibration(monkeypatch):
    """With other parents for the first fold's children, that fold's candidates and probabilities must not change."""
    data, rankings, rank_candidates = build_taxonomy(200), [], cross_validation.rank_candidates
    monkeypatch.setattr(
        cross_validation,
        "rank_candidates",
        lambda *arguments: rankings.append(rank_candidates(*arguments)) or rankings[-1],
    )
    is_held_out = data.sense_hashes[data.edges.children] % 5 == 0
    other_parents = np.where(is_held_out, data.edges.children // 2, data.edges.parents)
    assert (other_parents != data.edges.parents).sum() > 25
    for edges in (data.edges, EdgeSet(data.edges.children, other_parents, 200)):
        cross_validate(TrainingPreparer(replace(data, edges=edges), WORD_VECTORS), 5)
    np.testing.assert_equal(rankings[0], rankings[5])
    assert not np.array_equal(rankings[1].scores, rankings[6].scores)  # the second fold trains on those edges


def test_fine_tuning_sees_neither_held_out_edges_nor_the_scorers_training_edges():
    data, calls = build_taxonomy(100), []
    vectors = np.random.default_rng(0).normal(size=(100, 2, 4)).astype(np.float32)

    def record_call(edges, negatives):
        calls.append((edges, negatives))
        return vectors, {}

    training_edges, _ = next(data.split_folds(5))
    setup = TrainingPreparer(replace(data, transformer_vectors=vectors), WORD_VECTORS, record_call).prepare_training(
        training_edges
    )
    ((edges, negatives),) = calls
    assert sorted([*edges.children, *setup.children]) == training_edges.children.tolist()
    assert not (negatives == edges.parents[:, None]).any()


def test_other_parents_of_a_child_do_not_lower_its_rank(tmp_path):
    data = build_taxonomy(120)
    texts = [*data.texts, *(build_text(f"s012{index}", f"unique{index}", "") for index in (0, 1))]
    texts.append(build_text("s0122", "hybrid", "a unique0 unique1 ."))
    edges = EdgeSet(np.r_[data.edges.children, 122, 122], np.r_[data.edges.parents, 120, 121], 123)
    ranks = read_ranks(write_ranks(replace(data, texts=texts, dictionary_size=123, edges=edges), tmp_path))
    assert ranks.query("model == 'reranker' and sense_id == 's0122'")["reciprocal_rank"].tolist() == [1, 1]


def test_removed_candidates_do_not_outrank_the_parent(tmp_path):
    columns = {"model": ["reranker"] * 3, "part": ["test"] * 3, "retrieved": [True, True, False], "tied": [1, 2, 1]}
    columns |= {"sense_id": ["a", "b", "c"], "parent_id": ["p"] * 3}
    write_table(tmp_path / "ranks", columns | {"better": [["x", "y", "z"], ["x"], []]})
    file = LabeledPath(tmp_path / "ranks", {"setting": "A", "vectors": "v", "seed": 0})
    assert read_ranks(file)["reciprocal_rank"].tolist() == pytest.approx([1 / 4, (1 / 2 + 1 / 3) / 2, 0])
    assert read_ranks(file, ["a"])["sense_id"].tolist() == ["b", "c"]
    assert read_ranks(file, ["x", "z"])["reciprocal_rank"].tolist() == pytest.approx([1 / 2, (1 + 1 / 2) / 2, 0])


def test_edit_that_destroys_the_text_hurts_with_one_seed(tmp_path):
    data = build_taxonomy(300)
    destroyed = replace(data, texts=[build_text(text.sense_id, text.headword, "x") for text in data.texts])
    effect = compare_taxonomies(data, destroyed, tmp_path)
    assert (effect["verdict"], effect["seeds"], effect["queries"]) == ("hurts", 1, 299)


def test_edit_of_one_uninformative_word_has_no_effect(tmp_path):
    data = build_taxonomy(600)
    edited = build_text("s0599", data.texts[-1].headword, data.texts[-1].definition + " word0")
    effect = compare_taxonomies(data, replace(data, texts=[*data.texts[:-1], edited]), tmp_path)
    assert effect["verdict"] == "no effect"
    assert -0.01 <= effect["ci_low"] <= effect["ci_high"] <= 0.01


def test_resampling_uninformative_words_rarely_gives_a_verdict(tmp_path):
    """At a true rate of 5%, more than 3 of 15 has a probability of 0.5%."""
    verdicts = [
        compare_taxonomies(build_taxonomy(150, seed, 0), build_taxonomy(150, seed, 1), tmp_path, 2)["verdict"]
        for seed in range(15)
    ]
    assert verdicts.count("helps") + verdicts.count("hurts") <= 3
    assert "too little data" not in verdicts


@pytest.mark.parametrize(("sense_count", "edge_count"), [(1, 0), (5, 0), (5, 1), (5, 4)])
def test_tiny_dictionary_gives_too_little_data(tmp_path, sense_count, edge_count):
    data = build_taxonomy(5)
    edges = EdgeSet(data.edges.children[:edge_count], data.edges.parents[:edge_count], sense_count)
    data = replace(data, texts=data.texts[:sense_count], dictionary_size=sense_count, edges=edges)
    effect = compare_taxonomies(data, data, tmp_path)
    assert (effect["verdict"], effect["queries"]) == ("too little data", edge_count)


def test_calibration_error_weights_each_bin_by_its_size():
    probabilities, is_correct = np.array([0.95, 0.95, 0.95, 0.25]), np.array([True, True, False, False])
    expected = 0.75 * (0.95 - 2 / 3) + 0.25 * 0.25
    assert compute_calibration_error(probabilities, is_correct) == pytest.approx(expected)


def test_each_fold_is_scored_with_the_word_vectors_of_its_replicate():
    data = build_taxonomy(200)
    other_vectors = WordVectors(WORDS, np.random.default_rng(1).normal(size=(len(WORDS), 8)).astype(np.float32))
    shared, other, mixed = (
        cross_validate(TrainingPreparer(data, vectors), 5, load_vectors).to_pandas().query("model == 'reranker'")
        for vectors, load_vectors in [
            (WORD_VECTORS, None),
            (other_vectors, None),
            (WORD_VECTORS, lambda replicate: other_vectors if replicate == 3 else WORD_VECTORS),
        ]
    )
    assert not np.allclose(shared["score"], other["score"], atol=1e-3)
    expected = shared["score"].mask(shared["replicate"] == 3, other["score"])
    np.testing.assert_allclose(mixed["score"], expected, atol=1e-4)


def test_fold_seed_changes_the_folds():
    data = build_taxonomy(200)
    first, second = (next(replace(data, fold_seed=seed).split_folds(5))[1][0].edges.children for seed in (0, 1))
    assert len(np.intersect1d(first, second)) < len(first) / 2


def test_intervals_of_three_and_of_five_folds_contain_each_others_estimate(tmp_path):
    before = build_taxonomy(400)
    shortened = [build_text(text.sense_id, text.headword, text.definition.rsplit(" ", 2)[0]) for text in before.texts]
    effects = [compare_taxonomies(before, replace(before, texts=shortened), tmp_path, count) for count in (3, 5)]
    for effect, other in (effects, effects[::-1]):
        assert effect["ci_low"] <= other["difference"] <= effect["ci_high"]
