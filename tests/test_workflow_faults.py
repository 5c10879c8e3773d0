"""Errors that stop a run before any training."""

import pytest
from examples import ENTRY, SAMPLE
from runs import run_snakemake

from gogi.cache.artifact_cache import acquire_run_lock

TWO_SETTINGS = {"cleaning": {"run": ["A", "B"]}, "tokenizer": {"name": "mecab"}}
CUSTOM_DICTIONARY = TWO_SETTINGS | {"dictionary": {"path": "dictionary.txt"}}
LABEL_ONLY_ROOTS = "".join(f"Headword ご\n{n}-0-0-0-0((名))\n{n}-0-0-1-0<1>語。\n" for n in range(30))


@pytest.mark.parametrize(
    ("config", "text", "message"),
    [
        ({"cleanning": {"run": ["A"]}}, "", "custom.yaml, line 2: `cleanning`"),
        ({"cleaning": {"settings": {"X": {"edits": ["strip"]}}}}, "", "edit `strip`"),
        ({"cleaning": {"run": ["C"]}}, "", "setting `C`"),
        ({"corpus": {"path": "absent.txt"}}, "", "absent.txt"),
        (CUSTOM_DICTIONARY, ENTRY + "7001-0 壊れた行", "dictionary.txt, line 7: "),
        (CUSTOM_DICTIONARY, ENTRY + ENTRY, "dictionary.txt, line 8: sense 7001-0-0-0-0"),
        (CUSTOM_DICTIONARY, LABEL_ONLY_ROOTS, "setting B "),
        (TWO_SETTINGS | {"corpus": {"path": "dictionary.txt"}}, "文。\n\0\n", "dictionary.txt, line 2"),
        ({"similarity": {"datasets": [{"name": "x", "path": "dictionary.txt"}]}}, "山,川,1\n山,海,高", "txt, line 2"),
    ],
    ids=["key", "edit", "setting", "file", "line", "duplicate", "small graph", "corpus", "pairs"],
)
def test_user_error_stops_the_run_before_any_training(tmp_path, write, config, text, message):
    write(text)
    run = run_snakemake(tmp_path, "--keep-going", config=config)
    assert run.status != 0
    assert message in run.output.splitlines()[-1]
    assert "Traceback" not in run.output
    assert not [*tmp_path.glob("results/logs/*train*")]


def test_check_counts_and_trains_nothing(tmp_path, write):
    write("題名\n" + SAMPLE.read_text("utf-8") + "Headword ご\n999-0-0-0-0 閉じない（括弧\n")
    run = run_snakemake(tmp_path, "check", config=CUSTOM_DICTIONARY)
    assert "Read 360 senses. Unread lines: 1. Unclosed brackets: 1." in run.output
    assert [line.split()[4] for line in run.output.splitlines() if line.startswith(("A ", "B "))] == ["590", "464"]
    assert "(paper)" not in run.output  # the published counts are those of the whole dictionary
    assert not [*tmp_path.glob("results/logs/*train*")]


def test_cuda_without_a_gpu_fails_before_any_job(tmp_path, monkeypatch, two_gpus):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "7,0")  # CUDA stops at the first invalid id
    run = run_snakemake(tmp_path, config={"device": "cuda"})
    assert (run.status, [*tmp_path.glob("results/logs")]) == (1, [])
    assert "no usable GPU" in run.output.splitlines()[-1]


def test_concurrent_run_in_the_same_directory_is_rejected(tmp_path):
    with acquire_run_lock(tmp_path / "results" / "store"):
        assert "another run" in run_snakemake(tmp_path).output.splitlines()[-1]
