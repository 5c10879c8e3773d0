import json
import shutil

import numpy as np
import pandas as pd
import pytest

import gogi
from gogi.cli.app import main
from gogi.config.model import Config
from gogi.errors import GogiError
from gogi.io.formats import write_table
from gogi.pipeline.saved_runs import saving

BASE_SCORES = np.linspace(0.2, 0.6, 40)
GOLD = np.arange(60.0)


def build_queries(setting, scores, seeds, **labels):
    ids = [f"s{index}" for index in range(len(scores))]
    columns = {"sense_id": ids, "parent_id": ids, "head": ids, "answer": ids, "relation": "hypernym"}
    columns |= {"setting": setting, "vectors": "glove", "part": "test", "leaked": False, "reciprocal_rank": scores}
    return pd.concat(pd.DataFrame(columns | labels | {"seed": seed}) for seed in seeds)


def save_results(results, name, gain=0, setting="A", seeds=(0,), senses=50, sha256="abc", noise=30, **config):
    """Write and save a run whose reciprocal ranks are BASE_SCORES + `gain`."""
    scores, config = BASE_SCORES + gain, Config.model_validate(config)
    predictions = {"dataset": "pairs", "vectors": "glove", "model": None, "method": "word", "protocol": "paper"}
    predictions |= {"word1": GOLD.astype(str), "word2": "b", "gold": GOLD, "predicted": GOLD + noise * np.sin(GOLD)}
    tables = {
        "placement_ranks": build_queries(
            setting, scores, seeds if config.transformer.fine_tune else [0], model="reranker"
        ),
        "ranks": build_queries(setting, scores, seeds, model="conve", split="triple"),
        "placement": {"setting": [setting], "vectors": ["glove"], "model": ["reranker"], "mrr": [scores.mean()]},
        "predictions": pd.DataFrame(predictions),
        "settings": {"setting": [setting], "senses": [senses], "graph_senses": [senses], "triples": [80]},
        "inputs": {"input": ["dictionary"], "source": ["dictionary.txt"], "sha256": [sha256]},
    }
    for table_name, table in tables.items():
        write_table(results / "tables" / f"{table_name}.parquet", table)
    for path in ("report.html", "summary.txt", "report/tables/scores.csv", "model/model.json"):
        (results / path).parent.mkdir(parents=True, exist_ok=True)
        (results / path).write_text(json.dumps({"labels": {"setting": setting}, "gain": gain}))
    return saving.save_run(results, config, name)


def compare_results(results, first_options, second_options):
    save_results(results, "first", **first_options)
    save_results(results, "second", **second_options)
    comparison = gogi.compare_runs("first", "second", results=results)
    return comparison, comparison.scores.set_index("task")


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_default_names_count_up_and_a_duplicate_is_not_saved(tmp_path):
    results = [save_results(tmp_path, None, gain) for gain in (0, 0.1, 0)]
    assert [(name[:4], is_new) for name, is_new in results] == [("001-", True), ("002-", True), ("001-", False)]
    assert gogi.compare_runs("1", "2", results=tmp_path).second == results[1].name


def test_a_later_run_changes_no_saved_run(tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "MIN_LINKED_BYTES", 0)
    save_results(tmp_path, "mine")
    assert (tmp_path / "runs/mine/tables/ranks.parquet").samefile(tmp_path / "tables/ranks.parquet")
    files = read_files(tmp_path / "runs/mine")
    assert save_results(tmp_path, "mine", 0.1) == ("mine-2", True)
    assert save_results(tmp_path, "mine", 0.1) == ("mine-2", False)
    assert save_results(tmp_path, "other", 0.1) == ("other", True)
    assert read_files(tmp_path / "runs/mine") == files


def test_a_failed_save_leaves_no_directory(tmp_path):
    save_results(tmp_path, "complete")
    (tmp_path / "summary.txt").unlink()
    with pytest.raises(FileNotFoundError):
        saving.save_run(tmp_path, Config(), "partial")
    assert [path.name for path in (tmp_path / "runs").iterdir()] == ["complete"]


@pytest.mark.parametrize(
    ("first", "second", "placement", "hierarchy"),
    [
        ({}, {}, "same scores", "same scores"),
        ({}, {"gain": 0.1}, "helps", "can't tell"),
        ({}, {"gain": 0.1, "setting": "B"}, "helps", "can't tell"),
        ({"seeds": [0, 1, 2]}, {"gain": -0.1, "seeds": [2, 3, 4]}, "hurts", "hurts"),
        ({}, {"gain": 0.1, "transformer": {"fine_tune": True}}, "can't tell", "can't tell"),
        ({}, {"gain": 0.1, "transformer": {"fine_tune": True}, "seeds": [0, 1, 2]}, "helps", "can't tell"),
        ({}, {"gain": 0.1, "senses": 45}, "not comparable", "not comparable"),
        ({}, {"gain": 0.1, "sha256": "def"}, "not comparable", "not comparable"),
        ({}, {"gain": 0.1, "dictionary": {"graph": ["noun.food"]}}, "helps", "not comparable"),
    ],
)
def test_verdicts_depend_on_seeds_and_candidates(tmp_path, first, second, placement, hierarchy):
    _, scores = compare_results(tmp_path, first, second)
    assert scores.loc[["placement", "hierarchy"], "verdict"].tolist() == [placement, hierarchy]
    assert scores.loc["placement", "difference"] == pytest.approx(second.get("gain", 0))


def test_the_similarity_difference_is_that_of_the_correlations(tmp_path):
    row = compare_results(tmp_path, {"noise": 30}, {"noise": 5})[1].loc["similarity"]
    first, second = (np.corrcoef(GOLD, GOLD + noise * np.sin(GOLD))[0, 1] for noise in (30, 5))
    assert (row["difference"], row["verdict"]) == (pytest.approx(second - first), "helps")
    assert 0 < row["ci_low"] < row["difference"] < row["ci_high"]


def test_the_commands_print_tab_separated_rows(tmp_path, capsys):
    compare_results(tmp_path, {}, {"gain": 0.1, "transformer": {"name": "a\tb"}})
    main(["runs", "--results", str(tmp_path)])
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [[row[0], *row[2:5]] for row in rows] == [
        ["first", "wordnet (ja)", "A", "0.400"],
        ["second", "wordnet (ja)", "A", "0.500"],
    ]
    copy = shutil.move(tmp_path / "runs/second", tmp_path / "copy")
    main(["compare", "first", str(copy), "--results", str(tmp_path)])
    assert capsys.readouterr().out.splitlines()[:2] == [
        "config\ttransformer.name\tnull\ta\\tb",
        "placement\tA glove reranker\t40\t0.400\t0.500\t+0.100\t[+0.100, +0.100]\thelps",
    ]


def save_wsd_results(results, name, correct_count, seeds=(0,), text="sentence", instance_count=40, **config):
    """Save a run of the WSD task alone. Each lemma has two instances, and the first `correct_count` are correct."""
    indices, labels = np.arange(instance_count), {"dataset": "examples", "vectors": "glove", "model": "wsd"}
    columns = {"instance_id": indices.astype(str), "lemma": (indices // 2).astype(str), "text": text, "start": 0}
    predictions = pd.DataFrame(labels | columns | {"setting": "B", "correct": (indices < correct_count) * 1.0})
    scores = [
        labels | {"setting": "B", "subset": "all", "f1": correct_count / 40},
        labels | {"setting": "A", "subset": "all", "f1": 0.0},
        labels | {"setting": "B", "subset": "not_first", "f1": 0.0},
        labels | {"setting": "B", "subset": "all", "f1": 0.0, "model": "lesk"},
    ]
    tables = {
        "wsd": pd.DataFrame(scores).iloc[: 4 if instance_count else 0],
        "wsd_predictions": pd.concat(predictions.assign(seed=seed) for seed in seeds),
        "settings": {"setting": ["B"], "senses": [100 - correct_count]},
        "inputs": {"input": ["dictionary"], "source": ["dictionary.txt"], "sha256": ["abc"]},
    }
    for table_name, table in tables.items():
        write_table(results / "tables" / f"{table_name}.parquet", table)
    for path in ("report.html", "summary.txt", "report/tables/scores.csv", "wsd/model/model.json"):
        (results / path).parent.mkdir(parents=True, exist_ok=True)
        (results / path).write_text(json.dumps({"labels": {"setting": "B"}}))
    saving.save_run(results, Config.model_validate({"wsd": {"datasets": [{"name": "examples"}]}} | config), name)


def test_wsd_difference_resamples_lemmas(tmp_path):
    save_wsd_results(tmp_path, "first", 10)
    save_wsd_results(tmp_path, "second", 30)
    (row,) = gogi.compare_runs("first", "second", results=tmp_path).scores.itertuples()
    assert (row.task, row.dataset, row.instances, row.verdict) == ("wsd", "examples", 40, "helps")
    assert (row.first, row.second, row.difference) == (0.25, 0.75, 0.5)
    # 10 of 20 lemmas gain 1: the standard error is 0.5 / sqrt(20), and Student's t at 19 degrees is 2.093.
    assert row.ci_high - row.difference == pytest.approx(0.234, abs=0.01)


FINE_TUNING = {"transformer": {"name": "encoder", "fine_tune": True}}


@pytest.mark.parametrize(
    ("second", "instance_count", "verdict"),
    [
        ({"instance_count": 36}, 36, "helps"),
        ({"text": "another sentence"}, 0, "too little data"),
        ({"dictionary": {"language": "en"}}, 40, "not comparable"),
        (FINE_TUNING, 40, "can't tell"),
        (FINE_TUNING | {"seeds": [0, 1, 2]}, 40, "helps"),
    ],
)
def test_wsd_verdict_depends_on_common_instances_and_seeds(tmp_path, second, instance_count, verdict):
    save_wsd_results(tmp_path, "first", 10)
    save_wsd_results(tmp_path, "second", 30, **second)
    (row,) = gogi.compare_runs("first", "second", results=tmp_path).scores.itertuples()
    assert (row.instances, row.verdict) == (instance_count, verdict)


def test_runs_lists_the_wsd_f1_and_names_its_setting_if_it_differs(tmp_path, capsys):
    save_wsd_results(tmp_path, "skipped", 0, instance_count=0)
    save_wsd_results(tmp_path, "alone", 10)
    save_results(tmp_path, "both")
    main(["runs", "--results", str(tmp_path)])
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [(row[3], row[7]) for row in rows] == [
        ("B", ""),
        ("B", "examples 0.250"),
        ("A", "examples 0.250 (setting B)"),
    ]
    comparison = gogi.compare_runs("skipped", "alone", results=tmp_path)
    assert comparison.notes == ["wsd: the runs have no experiment in common."]


def test_a_run_saved_without_wsd_fields_opens(tmp_path):
    save_results(tmp_path, "old")
    path = tmp_path / "runs/old/run.json"
    path.write_text(json.dumps({key: value for key, value in json.loads(path.read_text()).items() if "wsd" not in key}))
    shutil.rmtree(tmp_path / "tables")
    save_wsd_results(tmp_path, "new", 10)
    assert [run.wsd_f1 for run in gogi.list_runs(tmp_path)] == [{}, {"examples": 0.25}]
    assert "wsd: only new ran this task." in gogi.compare_runs("old", "new", results=tmp_path).notes


def save_conclusions(results, name, verdict, recommendation=None, vectors="glove"):
    """Save a run with `verdict` for placement's step A → B. Without `recommendation`, it is of an earlier release."""
    shutil.rmtree(results / "tables", ignore_errors=True)
    effects = pd.DataFrame({"task": ["placement", "wsd"], "verdict": [verdict, "no effect"], "dataset": [None, "dev"]})
    tables = {
        "effects": effects.assign(setting="B", base="A", vectors=vectors, model="reranker", split="folds"),
        "edits": {"setting": ["B"], "edit": ["strip_parentheses"], "senses_changed": [3]},
    }
    if recommendation:
        tables["effects"] = tables["effects"].assign(reason="", leaks=False)
        tables["recommendation"] = {"task": list(recommendation), "setting": list(recommendation.values())}
    for table_name, table in tables.items():
        write_table(results / "tables" / f"{table_name}.parquet", table)
    save_results(results, name)


def test_compare_shows_changed_verdicts_and_a_changed_recommendation(tmp_path, capsys):
    save_conclusions(tmp_path, "first", "can't tell", {"all": "A", "placement": "A"})
    save_conclusions(tmp_path, "second", "helps", {"all": "B", "placement": "B", "wsd": "B"})
    main(["compare", "first", "second", "--results", str(tmp_path)])
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "recommendation\tall\t\tA\tB",
        "recommendation\tplacement\t\tA\tB",
        "verdict\tplacement glove reranker folds\tremoving parentheses (A → B)\tcan't tell\thelps",
    ]
    unchanged = gogi.compare_runs("second", "second", results=tmp_path)
    assert (unchanged.recommendations, len(unchanged.verdicts)) == ([], 0)


def test_changed_verdict_is_shown_for_runs_with_different_word_vectors(tmp_path):
    save_conclusions(tmp_path, "first", "hurts", {"all": "A"})
    save_conclusions(tmp_path, "second", "no effect", {"all": "A"}, vectors="fasttext")
    verdicts = gogi.compare_runs("first", "second", results=tmp_path).verdicts
    assert verdicts[["task", "first", "second"]].to_numpy().tolist() == [["placement", "hurts", "no effect"]]


def test_run_of_an_earlier_release_is_listed_and_compared(tmp_path, capsys):
    save_conclusions(tmp_path, "old", "helps")
    save_conclusions(tmp_path, "new", "not valid", {"all": "B", "placement": "A"})
    main(["runs", "--results", str(tmp_path)])
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [row[3:5] for row in rows] == [["A", "0.400"], ["B", "0.400 (setting A)"]]
    comparison = gogi.compare_runs("old", "new", results=tmp_path)
    assert comparison.recommendations == [("recommendation", "all", "A", "B")]
    assert comparison.verdicts[["first", "second"]].to_numpy().tolist() == [["helps", "not valid"]]
    assert "old is from a release with another rule" in comparison.notes[-1]


def test_listed_hierarchy_mrr_is_not_that_of_a_setting_that_was_excluded(tmp_path):
    scores = pd.DataFrame({"setting": ["A", "leak"], "valid_mrr": [0.3, 0.9], "mrr": [0.25, 0.95]})
    scores = scores.assign(split="triple", model="conve", vectors="glove", subset="clean")
    write_table(tmp_path / "tables/hierarchy.parquet", scores)
    (tmp_path / "model/encoder").mkdir(parents=True)
    (tmp_path / "model/encoder/model.json").write_text(json.dumps({"labels": {"setting": "A", "model": "conve"}}))
    save_results(tmp_path, "run")
    assert gogi.list_runs(tmp_path)[0].hierarchy_mrr == 0.25


def test_a_misspelled_name_gets_a_suggestion(tmp_path):
    save_results(tmp_path, "baseline")
    with pytest.raises(GogiError, match="Did you mean `baseline`"):
        gogi.compare_runs("baseline", "baselin", results=tmp_path)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("run.json", "[]", "damaged"),
        ("run.json", '{"format_version": 2}', "newer gogi"),
        ("config.yaml", "a: &a [1]\nb: *a", "damaged"),
        ("config.yaml", "a: !!python/name:len", "damaged"),
        ("tables/ranks.parquet", "text", "ranks.parquet"),
    ],
)
def test_a_damaged_run_is_a_user_error(tmp_path, file, content, message):
    compare_results(tmp_path, {}, {})
    (tmp_path / "runs/second" / file).write_text(content)
    with pytest.raises(GogiError, match=message):
        gogi.compare_runs("first", "second", results=tmp_path)
