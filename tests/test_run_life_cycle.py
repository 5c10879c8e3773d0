"""After any sequence of changes, interruptions and kills, a run's results equal those of a clean run.

GOGI_TEST_SEQUENCES sets the number of random sequences.
"""

import json
import os
import random
import shutil
import signal
import time
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd
import pytest
from examples import SAMPLE
from runs import (
    list_job_processes,
    merge_configs,
    replace_keeping_size_and_mtime,
    run_snakemake,
    start_snakemake,
    wait_for_run,
    wait_until,
)

import gogi
from gogi.cli import main

pytestmark = pytest.mark.xdist_group("life cycle")
CONFIG = {
    "dictionary": {"path": "dictionary.txt"},
    "corpus": {"path": "corpus.txt", "shards": 2},
    "cleaning": {"run": ["B12"]},
    "tokenizer": {"name": "mecab"},
    "vectors": {"run": ["glove"], "glove": {"epochs": 5, "dimensions": 4}},
    "hierarchy": {"models": ["conve"], "seeds": [0], "init": {"epochs": 2}, "joint": {"epochs": 2}},
    "placement": {"folds": 2},
    "wsd": {"datasets": []},
    "similarity": {"autoextend": {"steps": 3}},
}
FILE_EDITS = {"dictionary": ("る。", "た。"), "corpus": ("の", "ヰ")}
RANKS = "results/hierarchy/B12/glove/triple/conve-0/ranks.parquet"


@dataclass(frozen=True)
class State:
    """Each field is one change to the base project."""

    dictionary: bool = False
    corpus: bool = False
    config: bool = False
    preset: bool = False  # `leak-free`: another split and text, and no similarity study

    def toggle_field(self, name):
        return replace(self, **{name: not getattr(self, name)})

    def write_input(self, directory, name):
        text, path = SAMPLE.with_name(f"{name}.txt").read_text("utf-8"), directory / f"{name}.txt"
        text = text.replace(*FILE_EDITS[name]) if getattr(self, name) else text
        if path.exists():
            replace_keeping_size_and_mtime(path, path.read_text("utf-8"), text)
        else:
            path.write_text(text, "utf-8")

    def start_run(self, directory, *arguments):
        changes = {"hierarchy": {"joint": {"epochs": 3}, "export": False}} if self.config else {}
        return start_snakemake(
            directory, *arguments, config=merge_configs(CONFIG, changes), presets=["leak-free"] * self.preset
        )

    def run_workflow(self, directory, *arguments):
        run = wait_for_run(self.start_run(directory, *arguments))
        assert run.status == 0, run.output
        return run


@pytest.fixture(scope="module")
def get_clean_run(tmp_path_factory):
    @cache
    def run_from_scratch(state):
        directory = tmp_path_factory.mktemp("clean")
        for name in FILE_EDITS:
            state.write_input(directory, name)
        state.run_workflow(directory)
        return directory

    return run_from_scratch


@pytest.fixture
def project(get_clean_run, tmp_path):
    return shutil.copytree(get_clean_run(State()), tmp_path / "project")


def read_results(directory):
    results = directory / "results"
    contents = {}
    for pattern in ("tables/*", "embeddings/*", "**/model/**/*.*", "senses/**/*.*", "summary.txt", "manifest.json"):
        contents |= {str(path.relative_to(results)): path.read_bytes() for path in results.glob(pattern)}
    contents["tables/curves.parquet"] = (
        pd.read_parquet(results / "tables/curves.parquet").drop(columns="seconds").to_csv()
    )
    return contents


def list_differences(directory, expected_directory):
    actual, expected = read_results(directory), read_results(expected_directory)
    return sorted(name for name in actual | expected if actual.get(name) != expected.get(name))


def interrupt_run(process, directory, stop_signal, rng):
    """Ctrl-C reaches the whole process group, and `kill -9` Snakemake alone."""
    remaining_job_count, delay = rng.randrange(12), rng.uniform(0, 1)
    for line in process.stdout:
        remaining_job_count -= line.startswith("[")  # a finished job
        if remaining_job_count <= 0 and line.startswith(("Running ", "[")):
            time.sleep(delay)
            (os.killpg if stop_signal == signal.SIGINT else os.kill)(process.pid, stop_signal)
            break
    wait_for_run(process)
    wait_until(lambda: not list_job_processes(directory), timeout=10)


@pytest.mark.parametrize("seed", range(int(os.environ.get("GOGI_TEST_SEQUENCES", 1))))
def test_results_after_a_random_sequence_equal_those_of_a_clean_run(project, get_clean_run, seed):
    rng, state, history = random.Random(seed), State(), []
    for stop_signal in (*rng.choices([signal.SIGINT, signal.SIGKILL], k=2), None):
        # The last round can change nothing, or revert a change that a stopped run has half applied.
        for name in rng.sample(list(vars(state)), rng.randint(bool(stop_signal), 2)):
            state = state.toggle_field(name)
            if name in FILE_EDITS:
                state.write_input(project, name)
        history.append((state, stop_signal))
        if stop_signal:
            interrupt_run(state.start_run(project), project, stop_signal, rng)
    state.run_workflow(project)
    assert list_differences(project, get_clean_run(state)) == [], history


def test_training_exits_when_snakemake_is_killed(project, get_clean_run):
    process = start_snakemake(
        project, config=merge_configs(CONFIG, {"hierarchy": {"joint": {"epochs": 100_000, "patience": 0}}})
    )
    wait_until(lambda: [*project.glob("results/store/train_joint/*/checkpoint")])
    assert list_job_processes(project)
    process.kill()
    wait_until(lambda: not list_job_processes(project), timeout=10)
    wait_for_run(process)
    assert State().run_workflow(project).list_computed_jobs() == []
    assert list_differences(project, get_clean_run(State())) == []


def test_check_outdates_what_depends_on_a_changed_dictionary_and_nothing_otherwise(project, monkeypatch, capsys):
    monkeypatch.chdir(project)
    State().run_workflow(project, "check")
    main(["similar", "落ちた", "流れた"])
    assert "combined, glove" in capsys.readouterr().out

    State(dictionary=True).write_input(project, "dictionary")
    State().run_workflow(project, "check")
    for arguments, outdated in (
        (["similar", "落ちた", "流れた"], "senses/index.parquet"),
        (["export", "exported"], "model/model.json"),
        (["place", "高い所へ移る。"], "model/model.json"),
    ):
        with pytest.raises(SystemExit, match=f"results/{outdated}: .*out of date"):
            main(arguments)
    with pytest.raises(gogi.GogiError, match="out of date"):
        gogi.load_model()
    assert len(gogi.load_model(shutil.copytree("results/model", "copy")).place(["高い所へ移る。"])[0]) == 5


def test_outputs_that_a_run_excludes_move_to_outdated(project, get_clean_run):
    config = merge_configs(CONFIG, {"similarity": {"datasets": []}, "hierarchy": {"export": False}})
    assert run_snakemake(project, config=config).status == 0
    results = project / "results"
    moved = sorted(str(path.relative_to(results / "outdated/1")) for path in results.glob("outdated/1/*/*"))
    assert moved == [
        *("embeddings/senses.bin", "embeddings/senses.parquet", "senses/glove", "senses/index.parquet"),
        *(f"tables/{name}.parquet" for name in ("importance", "predictions", "similarity")),
    ]
    outputs = [path for job in json.loads((results / "manifest.json").read_text())["jobs"] for path in job["outputs"]]
    assert ("model/model.json" in outputs, [path for path in moved if path in outputs]) == (True, [])
    with pytest.raises(SystemExit, match="no sense vectors"):
        main(["similar", "落ちた", "流れた", "--results", str(results)])


def test_run_with_nothing_to_do_restores_the_manifest(project, get_clean_run):
    """As after a kill between the last job and the end of the run."""
    (project / "results/manifest.json").write_text('{"format_version": 1, "jobs": []}')
    State().run_workflow(project, "-n")
    assert list_differences(project, get_clean_run(State())) == ["manifest.json"]
    assert "Nothing to be done" in State().run_workflow(project).output
    assert list_differences(project, get_clean_run(State())) == []
