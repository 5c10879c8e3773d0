"""Erasing and leaking edits on the sample, whose parents share their child's headword."""

import json

import pandas as pd
import pytest
from examples import SAMPLE
from runs import merge_configs, run_snakemake

import gogi

pytestmark = pytest.mark.xdist_group("controls")
EDITS = f"""
import re

import gogi

SOURCE = gogi.read_dictionary({str(SAMPLE)!r}, "iwanami")
DEFINITIONS = {{sense.sense_id: sense.definition for sense in SOURCE.senses}}
PARENTS = dict.fromkeys(DEFINITIONS) | dict(SOURCE.edges)


def erased(sense):
    return "".join(re.findall(r"^<.*?>|[(][(].*?[)][)]", sense.definition))


def headword_only(sense):
    return erased(sense) + sense.reading + "".join(sense.spellings)


def leaked(sense):
    return sense.definition + DEFINITIONS.get(PARENTS[sense.sense_id], "")
"""
EDIT_NAMES = ["erased", "headword_only", "leaked"]
CONFIG = {
    "tokenizer": {"name": "mecab"},
    "cleaning": {
        "run": ["A", *EDIT_NAMES],
        "settings": {name: {"base": "A", "edits": [name]} for name in EDIT_NAMES},
        "edits": {name: {"file": "edits.py", "reads": [str(SAMPLE)]} for name in EDIT_NAMES},
    },
    "vectors": {"run": ["fasttext"], "fasttext": {"epochs": 10}},
    "hierarchy": {"models": []},
    "similarity": {"datasets": []},
}


@pytest.fixture(scope="module")
def run_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("controls")
    (directory / "edits.py").write_text(EDITS, "utf-8")
    result = run_snakemake(directory, config=CONFIG)
    assert result.status == 0, result.output
    return directory


def read_table(directory, name):
    return pd.read_parquet(directory / "results" / "tables" / f"{name}.parquet")


def test_erasing_the_words_hurts_even_if_the_headword_replaces_them(run_directory):
    effects = read_table(run_directory, "effects").set_index(["task", "setting"])
    assert effects.loc["placement"].loc[["erased", "headword_only"], "verdict"].tolist() == ["hurts", "hurts"]
    assert (run_directory / "results/summary.txt").read_text("utf-8").startswith("Use setting A")


def test_layout_baseline_shows_what_the_masked_queries_hide(run_directory):
    scores = read_table(run_directory, "placement").query("setting == 'A'").set_index("model")["mrr"]
    control = read_table(run_directory, "controls").set_index("task").loc["placement"]
    assert control["layout"] == scores["layout"] > 0.9
    assert control["layout_hidden"] and control["valid"]
    assert control["no_words"] < 0.05 < control["score"] == scores["reranker"]


def test_leak_is_not_valid_and_is_not_exported(run_directory):
    effects = read_table(run_directory, "effects").query("setting == 'leaked'").set_index("task")
    assert effects.loc["placement", "difference"] > 0.3
    assert set(effects["verdict"]) == {"not valid"}
    for directory in ("model", "wsd/model"):
        assert (
            json.loads((run_directory / "results" / directory / "model.json").read_text())["labels"]["setting"] == "A"
        )
    (parents,) = gogi.load_model(run_directory / "results/model").place(["あし\t机の下に付く部分。"], top=1)
    assert parents[0].sense_id.startswith("103-")


def test_another_seed_gives_other_replicates_and_an_estimate_within_the_interval(run_directory):
    """This test is last, as it reruns the fixture's directory."""
    first = read_table(run_directory, "effects")
    overrides = {"vectors": {"fasttext": {"seed": 1}}, "placement": {"fold_seed": 1}, "wsd": {"fold_seed": 1}}
    result = run_snakemake(run_directory, "results/tables/effects.parquet", config=merge_configs(CONFIG, overrides))
    assert result.status == 0, result.output
    assert len(result.list_computed_jobs("pretrain_replicate")) == 4
    second = read_table(run_directory, "effects")
    assert not second["difference"].equals(first["difference"])
    assert second["difference"].between(first["ci_low"], first["ci_high"]).all()
    assert read_table(run_directory, "recommendation")["setting"].tolist() == ["A"] * 3
