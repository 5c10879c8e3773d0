"""One workflow run with three seeds, in which an edit drops 38% of the senses and changes no text."""

import json
import re

import pandas as pd
import pytest
from runs import QUICK, merge_configs, run_snakemake

from gogi.tasks.hierarchy.model_selection import compute_selection_scores

pytestmark = pytest.mark.xdist_group("dropped_senses")
EDIT = """\
import zlib

def subsample(sense):
    return sense.definition if zlib.crc32(sense.sense_id.encode()) % 100 >= 38 else None
"""
CONFIG = merge_configs(
    QUICK,
    {
        "cleaning": {
            "run": ["A", "dropped"],
            "settings": {"dropped": {"base": "A", "edits": ["subsample"]}},
            "edits": {"subsample": {"file": "edits.py", "drops": True}},
        },
        "similarity": {"datasets": []},
        # With this split seed the two graphs share 6 clean test queries.
        "hierarchy": {"models": ["dual"], "seeds": [0, 1, 2], "split_seed": 8, "dual": {"epochs": 2}},
    },
)
GRAPHS = {"A": "whole", "dropped": "subsample"}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dropped")
    (directory / "edits.py").write_text(EDIT, "utf-8")
    run = run_snakemake(directory, config=CONFIG)
    assert run.status == 0, run.output
    return directory / "results"


def read_triples(results, setting):
    return pd.read_parquet(results / "graphs" / GRAPHS[setting] / "triple" / "triples.parquet")


def get_edges(triples, partition):
    return {frozenset((row.head, row.tail)) for row in triples.itertuples() if row.part == partition}


def test_settings_are_compared_on_common_queries_and_candidates(results):
    full, reduced = (read_triples(results, setting) for setting in GRAPHS)
    clean_edges = [get_edges(triples, "test") - get_edges(triples, "train") for triples in (full, reduced)]
    common = pd.read_parquet(results / "comparisons/dropped/ranks.parquet").query("part == 'test'")
    assert set(map(frozenset, zip(common["head"], common["answer"], strict=True))) == set.intersection(*clean_edges)
    assert set(common["candidates"]) == {reduced["head"].nunique()}
    assert set(common["guess"]) <= set(reduced["head"])

    keys = ["setting", "seed", "head", "relation", "answer"]
    original = pd.read_parquet(results / "tables/ranks.parquet").query("model == 'dual'").set_index(keys)
    gains = (common.set_index(keys)["reciprocal_rank"] - original["reciprocal_rank"]).dropna()
    assert gains["dropped"].tolist() == pytest.approx([0] * 18)  # its own candidates are the common ones
    assert 0 <= gains["A"].min() < gains["A"].max()

    mrrs = common.groupby("setting")["reciprocal_rank"].mean()
    difference = pd.read_parquet(results / "tables/effects.parquet")["difference"].item()
    assert difference == pytest.approx(mrrs["dropped"] - mrrs["A"])


def test_selection_excludes_validation_queries_that_are_test_queries(results):
    ranks = pd.read_parquet(results / "tables/ranks.parquet").query("model == 'dual' and part == 'valid'")
    curves = pd.read_parquet(results / "tables/curves.parquet").query("best").set_index(["setting", "seed"])
    scores = pd.read_parquet(results / "tables/hierarchy.parquet").query("model == 'dual' and subset == 'clean'")
    clean_mrrs = {}
    for (setting, seed), valid in ranks.groupby(["setting", "seed"]):
        test_edges = get_edges(read_triples(results, setting), "test")
        disjoint = valid[[frozenset((row.head, row.answer)) not in test_edges for row in valid.itertuples()]]
        assert len(valid) - len(disjoint) == {"A": 6, "dropped": 4}[setting]
        assert curves.loc[(setting, seed), "valid_mrr"] == pytest.approx(disjoint["reciprocal_rank"].mean())
        clean_mrrs[setting, seed] = disjoint.query("not leaked")["reciprocal_rank"].mean()
    assert scores.set_index(["setting", "seed"])["valid_mrr"].to_dict() == pytest.approx(clean_mrrs)
    manifest = json.loads((results / "model/model.json").read_text("utf-8"))
    common = pd.read_parquet(results / "comparisons/dropped/ranks.parquet").query("part == 'valid'")
    assert not common["in_test"].any()
    setting = manifest["labels"]["setting"]
    assert manifest["valid_mrr"] == pytest.approx(max(clean_mrrs[setting, seed] for seed in range(3)))


@pytest.mark.parametrize(("common_mrrs", "expected"), [([0.4, 0.35], [0.3, 0.25, 0.35]), ([], [0.3, 0.3, 0.4])])
def test_smaller_graph_gains_nothing_in_the_choice_of_the_model(common_mrrs, expected):
    scores = pd.DataFrame({"setting": ["A", "dropped", "edited"], "valid_mrr": [0.3, 0.5, 0.6]})
    common = pd.DataFrame({"setting": ["A", "dropped"][: len(common_mrrs)], "reciprocal_rank": common_mrrs})
    bases = {"A": None, "dropped": "A", "edited": "dropped"}
    adjusted = compute_selection_scores(scores, bases, {"dropped": common.assign(part="valid")})
    assert adjusted.tolist() == pytest.approx(expected)


def test_three_seeds_and_six_clean_queries_are_too_little_data(results):
    effects = pd.read_parquet(results / "tables/effects.parquet")
    assert effects[["verdict", "seeds", "queries"]].to_numpy().tolist() == [["too little data", 3, 6]]
    for name in ("summary.txt", "report.html"):
        text = re.sub(r"base64,[^\"]*", "", (results / name).read_text("utf-8"))
        assert "too little data to compare A → dropped" in text
        assert "MRRs of different graphs are not comparable" in text
        assert not re.search(r"\bnan\b|– to –|more than chance|t tell(?!” if)", text, re.IGNORECASE)


def test_each_seed_has_its_own_word_vectors_and_the_first_has_a_control(results):
    vectors = {
        (results / f"hierarchy/A/glove/triple/dual-{seed}/vectors.safetensors").read_bytes() for seed in range(3)
    }
    assert len(vectors) == 3
    (control,) = pd.read_parquet(results / "tables/controls.parquet").itertuples()
    assert (control.task, control.setting, control.valid) == ("hierarchy", "A", True)


def test_paper_selection_is_passed_to_training_and_scoring(results):
    config = merge_configs(CONFIG, {"hierarchy": {"selection": "paper"}})
    planned = run_snakemake(results.parent, "-n", config=config).count_planned_jobs()
    assert (planned["train_dual"], planned["score_tables"], "split" in planned) == (7, 1, False)  # one is the control
