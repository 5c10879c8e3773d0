"""The same config gives the same results, whatever the number of cores and the hash seed."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from examples import SAMPLE
from runs import run_snakemake
from test_vectors import train_fasttext_on_tokens, train_glove_on_tokens, write_word_counts

from gogi.config.model import CorpusConfig, FastTextConfig, GloveConfig
from gogi.devices.hardware import count_usable_cores
from gogi.embeddings import fasttext, lock_free
from gogi.pipeline.corpus_size import choose_thread_count

CONFIG = {
    "corpus": {"path": "corpus.txt"},
    "tokenizer": {"name": "mecab"},
    "cleaning": {"run": ["B1234", "B12345"]},
    "placement": {"folds": 2},
    "vectors": {"run": ["fasttext"], "fasttext": {"epochs": 2}},
    "hierarchy": {"init": {"epochs": 2}, "joint": {"epochs": 1}},
}
TIMING_COLUMN = re.compile("seconds|minutes")


@pytest.fixture
def tokens_path(write):
    """A corpus of several chunks of tokens and of co-occurrences, so that two threads would interleave."""
    rng = random.Random(0)
    return write("".join(" ".join(f"w{rng.randrange(1000)}" for _ in range(20)) + "\n" for _ in range(5000)))


@pytest.mark.parametrize(
    ("train_vectors", "config"),
    [
        (train_fasttext_on_tokens, FastTextConfig(dimensions=16, buckets=100, epochs=2)),
        (train_glove_on_tokens, GloveConfig(dimensions=16, epochs=2)),
    ],
)
def test_small_corpus_gives_identical_vectors_for_any_thread_count(tokens_path, train_vectors, config):
    np.testing.assert_array_equal(*(train_vectors(tokens_path, config, count).matrix for count in (1, 4)))


def test_token_cache_does_not_change_fasttext_vectors(tokens_path, monkeypatch):
    config = FastTextConfig(dimensions=16, buckets=100, epochs=2)
    expected = train_fasttext_on_tokens(tokens_path, config, 1).matrix
    monkeypatch.setattr(fasttext, "_MAX_CACHED_TOKENS", 0)
    np.testing.assert_array_equal(train_fasttext_on_tokens(tokens_path, config, 1).matrix, expected)


@pytest.mark.parametrize(("threshold", "expected"), [(100_000, 4), (100_001, 1)])
def test_token_count_decides_the_thread_count(tokens_path, monkeypatch, threshold, expected):
    monkeypatch.setattr(lock_free, "MIN_LOCK_FREE_TOKENS", threshold)
    assert lock_free.limit_thread_count(4, write_word_counts(tokens_path)) == expected


@pytest.mark.parametrize(("megabytes", "expected"), [(300, 1), (500, 16)])
def test_only_a_very_large_corpus_reserves_several_cores(tmp_path, megabytes, expected):
    with (tmp_path / "corpus.txt").open("wb") as file:
        file.truncate(megabytes * 10**6)  # a sparse file
    assert choose_thread_count(CorpusConfig(path=tmp_path / "corpus.txt")) == expected


def run_on_cores(directory, core_count):
    """Run the workflow with `core_count` as the hash seed too, and return its results directory."""
    directory.mkdir()
    (directory / "corpus.txt").write_text(SAMPLE.with_name("corpus.txt").read_text("utf-8") * 30, "utf-8")
    # `run_snakemake` appends its own --cores, so this wrapper appends a later one.
    wrapper = ["sh", "-c", f'exec "$@" --cores {core_count}', "sh"]
    environment = {"PYTHONHASHSEED": str(core_count)}
    run = run_snakemake(
        directory, "--set-threads", "pretrain=2", config=CONFIG, wrapper=wrapper, environment=environment
    )
    assert run.status == 0, run.output
    for job in ("pretrain/fasttext", "extend/fasttext"):
        assert f"threads {core_count}" in run.job_logs[job], job
    return directory / "results"


def list_files(results_directory, pattern):
    return sorted(path.relative_to(results_directory) for path in results_directory.glob(pattern))


@pytest.mark.skipif(count_usable_cores() < 2, reason="needs two cores")
def test_one_core_and_two_give_equal_tables_and_vectors(tmp_path):
    first, second = (run_on_cores(tmp_path / str(core_count), core_count) for core_count in (1, 2))
    tables = list_files(first, "tables/*.parquet")
    assert tables == list_files(second, "tables/*.parquet")
    assert {"effects", "hierarchy", "placement", "similarity", "wsd"} <= {path.stem for path in tables}
    for path in tables:
        first_table, second_table = pd.read_parquet(first / path), pd.read_parquet(second / path)
        columns = [column for column in first_table if not TIMING_COLUMN.search(column)]
        pd.testing.assert_frame_equal(first_table[columns], second_table[columns], check_exact=True, obj=str(path))
    for pattern in ("vectors/*.safetensors", "senses/*/*.bin", "embeddings/*.bin"):
        paths = list_files(first, pattern)
        assert paths, pattern
        assert [path for path in paths if (first / path).read_bytes() != (second / path).read_bytes()] == []
