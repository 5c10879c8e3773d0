import numpy as np
import pandas as pd
import pytest

from gogi.evaluation import bootstrap
from gogi.evaluation.bootstrap import resample_means
from gogi.evaluation.intervals import compute_margin_of_error
from gogi.evaluation.steps import Step, list_steps
from gogi.tasks.hierarchy.scores import assign_edge_indices, build_effect_table, build_hierarchy_table


def build_ranks(reciprocals, **columns):
    fixed = {"setting": "A", "vectors": "v", "model": "conve", "split": "triple", "seed": 0, "part": "test"}
    query = {"head": [f"c{n}" for n in range(len(reciprocals))], "relation": "hypernym", "answer": "p"}
    hits = {f"hits{k}": np.greater_equal(reciprocals, 1 / k) * 1.0 for k in (1, 3, 10)}
    return pd.DataFrame(
        fixed
        | query
        | hits
        | {"leaked": False, "in_test": False, "to_parent": True, "reciprocal_rank": reciprocals}
        | columns
    )


def test_scores_are_aggregated_by_subset():
    test = build_ranks([1, 0.5, 0.25, 0.05], leaked=[True, True, False, False], to_parent=[True, False] * 2)
    table = build_hierarchy_table(pd.concat([test, build_ranks([0.2], part="valid")])).set_index("subset")
    assert table["queries"].to_dict() == {"all": 4, "leaked": 2, "clean": 2}
    assert table["mrr"].tolist() == pytest.approx([0.45, 0.75, 0.15])
    columns = ["hits1", "hits3", "hits10", "mrr_to_parent", "mrr_to_child", "valid_mrr"]
    assert table.loc["all", columns].tolist() == pytest.approx([0.25, 0.5, 0.75, 0.625, 0.275, 0.2])
    assert table.loc["clean", ["ci_low", "ci_high"]].tolist() == [0.05, 0.25]


def test_subset_without_queries_has_no_score():
    leaked = build_hierarchy_table(build_ranks([0.5])).set_index("subset").loc["leaked"]
    assert leaked["queries"] == 0
    assert leaked[["mrr", "ci_low"]].isna().all()


@pytest.mark.parametrize(("selection", "expected"), [("disjoint", [0.2, 1]), ("paper", [0.6, 2])])
def test_valid_mrr_follows_the_selection(selection, expected):
    ranks = pd.concat([build_ranks([0.5]), build_ranks([1, 0.2], part="valid", in_test=[True, False])])
    clean = build_hierarchy_table(ranks, selection).set_index("subset").loc["clean"]
    assert [clean["valid_mrr"], clean["valid_queries"]] == pytest.approx(expected)


def test_queries_of_an_edge_are_resampled_together():
    values = np.random.default_rng(0).random(400)
    forward = build_ranks(values)
    bidirectional = pd.concat([forward, forward.rename(columns={"head": "answer", "answer": "head"})])
    standard_error = resample_means(
        bidirectional["reciprocal_rank"].to_numpy(), assign_edge_indices(bidirectional)
    ).std()
    assert standard_error == pytest.approx(values.std() / 400**0.5, rel=0.06)


def test_steps_count_changed_dropped_and_added_senses():
    texts = {"A": {"1": "a", "2": "b", "3": "c"}, "B": {"1": "a", "2": "x"}, "C": {"1": "a", "2": "x"}, "E": {}}
    texts["F"] = texts["B"] | {"3": "c"}
    assert list_steps({"A": None, "B": "A", "C": "B", "E": "D", "F": "B"}, texts) == [
        Step("B", "A", 2, same_graph=False),
        Step("C", "B", 0, same_graph=True),
        Step("F", "B", 1, same_graph=False),
    ]


@pytest.mark.parametrize(
    ("shift", "seeds", "changed", "verdict"),
    [
        (0.1, 3, 5, "helps"),
        (-0.1, 3, 5, "hurts"),
        (0, 3, 5, "can't tell"),
        (0.1, 2, 5, "can't tell"),
        (0, 3, 0, "changed no text"),
    ],
)
def test_verdict_follows_interval_seeds_and_changed_text(shift, seeds, changed, verdict):
    rng = np.random.default_rng(0)
    ranks = pd.concat(
        build_ranks(rng.uniform(0.2, 0.4, 200) + gain, setting=setting, seed=seed)
        for setting, gain in (("A", 0), ("B", shift))
        for seed in range(seeds)
    )
    (row,) = build_effect_table(ranks, [Step("B", "A", changed, True)], ["conve"], {}).itertuples()
    assert (row.verdict, row.queries) == (verdict, 200)
    assert row.difference == pytest.approx(shift, abs=0.015)


@pytest.mark.parametrize(("edge_count", "expected"), [(9, "too little data"), (10, "helps")])
def test_verdict_requires_ten_edges(edge_count, expected):
    ranks = pd.concat(
        build_ranks([mrr] * edge_count, setting=setting, seed=seed)
        for setting, mrr in (("A", 0.1), ("B", 0.5))
        for seed in range(3)
    )
    assert build_effect_table(ranks, [Step("B", "A", 5, True)], ["conve"], {})["verdict"].item() == expected


@pytest.mark.parametrize(("edge_noise", "seed_noise"), [(0.1, 0), (0.1, 0.02), (0, 0.05)])
def test_false_positive_rate_is_bounded_under_edge_and_seed_noise(monkeypatch, edge_noise, seed_noise):
    """Studies of four comparisons with no effect. The bound is 5% and two standard errors."""
    monkeypatch.setattr(bootstrap, "RESAMPLE_COUNT", 200)
    rng, is_false_positive = np.random.default_rng(0), np.zeros((500, 4))
    for index in np.ndindex(is_false_positive.shape):
        noise = sum(
            rng.normal(0, *parameters) for parameters in ((edge_noise, (60, 1)), (seed_noise, (1, 3)), (0.1, (60, 3)))
        )
        is_false_positive[index] = abs(noise.mean()) > compute_margin_of_error(noise, np.arange(60), 0.05 / 4)
    assert is_false_positive.any(axis=1).mean() <= 0.07
