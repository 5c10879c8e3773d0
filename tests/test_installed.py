"""gogi from its wheel, outside the checkout."""

import hashlib
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import gogi
from gogi.cli import main

pytestmark = pytest.mark.xdist_group("sample")


def test_init_writes_a_config_that_runs_and_overwrites_none(installed, tmp_path):
    assert installed(tmp_path, "init", "--preset", "sample")[0] == 0
    (tmp_path / "custom.yaml").write_text("# 両方向から読む\nhierarchy: {models: [dual]}\n", "cp932")
    status, output = installed(tmp_path, "run", "-n", "--configfile", "presets/sample.yaml", "custom.yaml")
    assert (status, "train_dual" in output) == (0, True)
    assert "already exists" in installed(tmp_path, "init")[1]
    assert installed(tmp_path, "--version") == (0, f"gogi {gogi.__version__}\n")


def test_the_run_scores_both_sets_of_vectors_and_downloads_once(installed, own_run):
    scores = pd.read_parquet(own_run / "results/tables/hierarchy.parquet").query("subset == 'clean'")
    assert scores.query("model == 'dual'")["vectors"].tolist() == ["glove", "own"]
    assert scores.query("model == 'same-headword'")["mrr"].min() > 0.3
    (dump,) = own_run.glob("downloads/*/*.bz2")
    download_manifest = json.loads(dump.with_name("dump.xml.bz2.receipt.json").read_text())
    assert download_manifest["sha256"] == hashlib.sha256(dump.read_bytes()).hexdigest()
    assert "Nothing to be done" in installed(own_run, "run")[1]


def test_copied_model_runs_a_python_edit_only_if_the_config_defines_it(own_run, tmp_path, write, capsys, monkeypatch):
    copy = shutil.copytree(own_run / "results/hierarchy/mine/glove/headword/dual-0", tmp_path / "copy")
    query_file = write("高い所へ移る。\r\n\r\n※高い所へ移る。\r\nあがる\t高い所へ移る。", encoding="cp932")
    arguments = ["place", "--file", str(query_file), "--model", str(copy), "--top", "2"]
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="Python edit `tidy`"):
        main(arguments)
    monkeypatch.chdir(own_run)
    main(arguments)
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines()]
    assert [row[0] for row in rows] == ["1", "1", "3", "3", "4", "4"]
    assert rows[0][1:] == rows[2][1:] != rows[4][1:]


def test_every_sense_is_exported_as_the_api_encodes_it(own_run, monkeypatch):
    monkeypatch.chdir(own_run)
    senses = gogi.read_dictionary("辞書 1.csv", "table", placeholders=True).senses
    table = pd.read_parquet("results/embeddings/senses.parquet")
    vectors = KeyedVectors.load_word2vec_format("results/embeddings/senses.bin", binary=True)
    assert table["sense_id"].tolist() == vectors.index_to_key == [sense.sense_id for sense in senses]
    np.testing.assert_array_equal(np.stack(table["vector"]), vectors.vectors)
    encoded = gogi.load_model(configs=["config.yaml"]).encode(senses[:9])
    np.testing.assert_allclose(encoded, vectors.vectors[:9], atol=1e-4)
