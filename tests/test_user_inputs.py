"""Inputs are identified by their content, whatever their names, sizes and timestamps."""

import hashlib
import os
import time
from pathlib import Path

import fugashi
import ipadic
import pandas as pd
import pytest
from examples import ROOT
from runs import QUICK, merge_configs, replace_keeping_size_and_mtime, run_snakemake

from gogi.cache import content_hash
from gogi.config.load import load_config
from gogi.pipeline.user_inputs import identify_input

SENSES = "results/dictionary/senses.parquet"
TOKENS = "results/cleaned/B1234/tokens.parquet"


def run_target(directory, *arguments, environment=None, **config):
    run = run_snakemake(directory, *arguments, config=merge_configs(QUICK, config), environment=environment)
    assert run.status == 0, run.output
    return run


@pytest.mark.parametrize("name", ["downloads/custom/dictionary.txt", "dictionary {v2} <i>.txt"])
def test_dictionary_of_any_name_is_reread_when_only_its_content_changes(tmp_path, write, name):
    path = write("Headword あ\n1-0-0-0-0 古い。\n", name)
    run_target(tmp_path, SENSES, dictionary={"path": name})
    replace_keeping_size_and_mtime(path, "古い", "新た")
    run_target(tmp_path, SENSES, dictionary={"path": name})
    assert pd.read_parquet(tmp_path / SENSES)["definition"].tolist() == ["新た。"]


def test_pre_split_graph_beside_a_corpora_directory_is_reread(tmp_path, write):
    write("text", "graph/corpora/notes.txt")
    for partition, line in {"train": "a\tr\tb\n", "valid": "b\tr\tc\n", "test": "c\tr\td\n"}.items():
        write(line, f"graph/{partition}.txt")
    dictionary = {"format": "table", "path": "graph"}
    run_target(tmp_path, SENSES, dictionary=dictionary)
    write("unrelated", "graph/run.log")
    assert "Nothing to be done" in run_target(tmp_path, SENSES, dictionary=dictionary).output
    write("a\tr\tb\nd\tr\te\n", "graph/train.txt")
    run_target(tmp_path, SENSES, dictionary=dictionary)
    assert sorted(pd.read_parquet(tmp_path / SENSES)["sense_id"]) == list("abcde")


def test_corpus_replaced_after_an_interruption_is_sharded_again(tmp_path, write):
    corpus, tokens = write("古い 文。\n", "corpus.txt"), "results/corpus/tokens/0.txt"
    run_target(tmp_path, "results/corpus/raw/0.blocks", corpus={"path": "corpus.txt"})  # as after Ctrl-C
    os.utime(write("別の 文。\n", "older.txt"), (1, 1))
    (tmp_path / "older.txt").replace(corpus)
    run_target(tmp_path, tokens, "results/tables/inputs.parquet", corpus={"path": "corpus.txt"})
    assert (tmp_path / tokens).read_text("utf-8").split() == ["別", "の", "文", "。"]
    hashes = pd.read_parquet(tmp_path / "results/tables/inputs.parquet").set_index("input")["sha256"]
    assert hashes["corpus"] == hashlib.sha256(corpus.read_bytes()).hexdigest()


def test_undeclared_data_file_of_a_python_edit_is_named_and_a_declared_one_is_tracked(tmp_path, write):
    write(
        "import json\ndef custom(sense):\n    with open('lists/text.txt') as file:\n        return file.read()", "e.py"
    )
    data, cleaned = write("old", "lists/text.txt"), "results/cleaned/X/senses.parquet"
    cleaning = {"run": ["X"], "settings": {"X": {"edits": ["custom"]}}, "edits": {"custom": {"file": "e.py"}}}
    message = run_snakemake(tmp_path, cleaned, config={"cleaning": cleaning}).output.splitlines()[-1]
    assert "lists/text.txt: " in message
    assert "`cleaning.edits.custom.reads`" in message

    cleaning["edits"]["custom"]["reads"] = ["lists"]
    run_target(tmp_path, cleaned, cleaning=cleaning)
    replace_keeping_size_and_mtime(data, "old", "new")
    run_target(tmp_path, cleaned, cleaning=cleaning)
    assert set(pd.read_parquet(tmp_path / cleaned)["definition"]) == {"new"}


def test_library_upgrade_recomputes_only_the_stages_that_import_the_library(tmp_path, write):
    run_target(tmp_path, TOKENS)
    site = write("Name: fugashi\nVersion: 99.0\n", "site/fugashi-99.0.dist-info/METADATA").parents[1]
    run = run_target(tmp_path, TOKENS, environment={"PYTHONPATH": f"{ROOT / 'src'}{os.pathsep}{site}"})
    assert (run.count_planned_jobs(), run.list_computed_jobs()) == (
        {"tokenize_definitions": 1},
        ["tokenize_definitions/B1234"],
    )


def test_changed_userdic_named_in_dicrc_changes_the_tokens(tmp_path, write):
    (dicdir := tmp_path / "dicdir").mkdir()
    for file in Path(ipadic.DICDIR).iterdir():
        if file.name != "dicrc":
            (dicdir / file.name).symlink_to(file)
    write(Path(ipadic.DICDIR, "dicrc").read_bytes() + b"\nuserdic = user.dic\n", "dicdir/dicrc")
    write("Headword あ\n1-0-0-0-0 語。\n1-0-0-1-0 山と川と海\n")
    for word, expected in (("山と川", "山と川 と 海"), ("川と海", "山 と 川と海")):
        source = write(f"{word},1285,1285,-20000,名詞,一般,*,*,*,*,*,*,*\n", "user.csv")
        fugashi.build_dictionary(f"mecab-dict-index -d {dicdir} -u {tmp_path / 'user.dic'} -f utf8 -t utf8 {source}")
        run_target(tmp_path, TOKENS, dictionary={"path": "dictionary.txt"}, tokenizer={"dicdir": "dicdir"})
        assert pd.read_parquet(tmp_path / TOKENS)["tokens"].iloc[-1] == expected


def test_input_that_changes_during_a_run_fails_its_job(tmp_path, write):
    write("1", "version.txt")
    write("def custom(sense):\n    open('version.txt', 'w').write('2')\n    return ''", "e.py")
    edits = {"custom": {"file": "e.py", "reads": ["version.txt"]}}
    cleaning = {"run": ["X"], "settings": {"X": {"edits": ["custom"]}}, "edits": edits}
    run = run_snakemake(tmp_path, "results/cleaned/X/senses.parquet", config={"cleaning": cleaning})
    assert "version.txt: this input changed during the run" in run.output.splitlines()[-1]
    assert not (tmp_path / "results/cleaned/X/senses.parquet").exists()


def test_large_file_is_hashed_once_until_it_changes(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".snakemake").mkdir()
    path, hashed, hash_file = write(b"a" * 5_000_000), [], content_hash._hash_file
    monkeypatch.setattr(content_hash, "_hash_file", lambda file: hashed.append(file) or hash_file(file))
    time.sleep(0.1)  # a file that changed within the last timestamp tick is not indexed
    assert {identify_input(path).content_hash for _ in range(3)} == {hashlib.sha256(path.read_bytes()).hexdigest()}
    assert len(hashed) == 1
    replace_keeping_size_and_mtime(path, "a", "b")
    assert identify_input(path).content_hash == hashlib.sha256(b"b" * 5_000_000).hexdigest()


def test_null_on_the_command_line_is_null(tmp_path):
    edges = "results/dictionary/edges.parquet"
    run_target(tmp_path, edges, "--config", "dictionary={headwords: null}", dictionary={"headwords": 1})
    assert len(pd.read_parquet(tmp_path / edges)) == 295
    overrides = {"nltk_data": "~", "cleaning": {"edits": {"x": {"pattern": "a", "replacement": "null", "before": ""}}}}
    config = load_config([], overrides)
    assert (config.nltk_data, config.cleaning.edits["x"].replacement, config.cleaning.edits["x"].before) == (
        None,
        "null",
        None,
    )
