"""The `wsd` task alone, on a user's dictionary without a hierarchy."""

import pandas as pd
import pytest
from runs import run_snakemake
from wsd_data import (
    build_corpus_rows,
    build_senses,
    build_word_vectors,
    list_lemmas,
    write_annotated_corpus,
)

import gogi

CONFIG = {
    "dictionary": {"format": "table", "language": "en", "path": "dictionary.csv"},
    "tokenizer": {"name": "nltk"},
    "cleaning": {
        "run": ["A", "X"],
        "settings": {"X": {"base": "A", "edits": ["destroy"]}},
        "edits": {"destroy": {"pattern": ".+", "replacement": "x"}},
    },
    "vectors": {"run": ["own"], "pretrained": {"own": {"path": "own.vec"}}},
    "hierarchy": {"models": []},
    "placement": {"folds": 0},
    "similarity": {"datasets": []},
}


def write_inputs(directory, lemma_count):
    table = pd.DataFrame(build_senses(lemma_count))[["sense_id", "headword", "definition"]]
    table.to_csv(directory / "dictionary.csv", index=False)
    words, matrix = (vectors := build_word_vectors()).words, vectors.matrix
    lines = (" ".join([word, *map(str, row)]) + "\n" for word, row in zip(words, matrix, strict=True))
    (directory / "own.vec").write_text("".join(lines))


def test_destroying_the_text_hurts_and_a_changed_key_file_reruns_the_task(tmp_path):
    write_inputs(tmp_path, 40)
    lemmas = list_lemmas(40)
    write_annotated_corpus(tmp_path / "train.data.xml", build_corpus_rows(lemmas[:20], 100, 0))
    rows = [*build_corpus_rows(lemmas[20:], 39, 1), ("a", "absent", "b", "x")]
    write_annotated_corpus(tmp_path / "test.data.xml", rows)
    datasets = ["examples", {"name": "test", "path": "test.data.xml"}]
    config = CONFIG | {"wsd": {"datasets": datasets, "train": "train.data.xml"}}
    run = run_snakemake(tmp_path, config=config)
    assert run.status == 0, run.output
    assert "1 of 40 instances have a lemma that the dictionary lacks" in run.output.partition("Finished")[2]

    scores = pd.read_parquet(tmp_path / "results/tables/wsd.parquet").query("setting == 'A' and model == 'wsd'")
    scores = scores.set_index(["dataset", "subset"])
    assert scores.loc[("test", "all"), ["instances", "f1"]].tolist() == [40, pytest.approx(39 / 40)]
    assert scores.loc[("test", "unseen"), "instances"] == 39
    assert scores.loc[("test", "not_first"), "instances"] == sum(row[3][-1] in "mc" for row in rows)
    effects = pd.read_parquet(tmp_path / "results/tables/effects.parquet")
    assert effects[["task", "dataset", "verdict"]].values.tolist() == [
        ["wsd", name, "hurts"] for name in ("examples", "test")
    ]
    (word,) = gogi.load_disambiguator(tmp_path / "results/wsd/model").disambiguate("a goat zabak")
    assert word.senses[0].sense_id == "zabak farm"

    keys = tmp_path / "test.gold.key.txt"
    keys.write_text(keys.read_text().replace("_sea", "_farm"))
    planned = run_snakemake(tmp_path, "-n", config=config).count_planned_jobs()
    assert (planned["read_wsd_corpus"], planned["wsd_tables"]) == (1, 1)
    assert "clean" not in planned


def test_dictionary_with_too_few_examples_skips_the_task_and_says_so(tmp_path):
    write_inputs(tmp_path, 3)
    run = run_snakemake(tmp_path, config=CONFIG)
    assert run.status == 0, run.output
    assert "skipped: it has 9 usable examples" in run.output
    assert pd.read_parquet(tmp_path / "results/tables/wsd.parquet").empty
