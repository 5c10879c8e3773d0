"""The sample preset on a real Slurm cluster. `make test-slurm` runs it, as root, with Slurm and munge installed."""

import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

import pandas as pd
import pytest
from examples import ROOT
from runs import QUICK, merge_configs, run_snakemake, start_snakemake, wait_for_run

pytestmark = pytest.mark.slurm
# Every task, with two settings. Joint training is long enough to be cancelled halfway.
CONFIG = merge_configs(
    QUICK,
    {
        "placement": {"folds": 2},
        "wsd": {"datasets": ["examples"]},
        "hierarchy": {"joint": {"epochs": 60, "patience": 0}},
    },
)
INIT_HISTORY = "results/graphs/drop_label_only/triple/init-0/curve.parquet"
OPTIONS = ["--profile", ROOT / "profiles/slurm", "--seconds-between-status-checks", "2"]
OPTIONS += ["--slurm-init-seconds-before-status-checks", "1"]


def build_cluster_command(directory):
    cluster = ["unshare", "--net", "--mount", sys.executable, ROOT / "tests/one_node_slurm.py", directory]
    return [*cluster, "timeout", "-k", "10", "2400"]


def run_and_kill(directory, config, condition, *arguments):
    """Kill Snakemake alone once the shell `condition` holds, and return the jobs' states when the queue is empty."""
    script = f"""
        "$@" & until {condition}; do sleep 0.1; kill -0 $! || exit; done; kill -9 $!
        for second in $(seq 90); do [ -z "$(squeue --noheader)" ] && exit; sleep 1; done; exit 1
    """
    with tempfile.TemporaryDirectory() as cluster:
        wrapper = [*build_cluster_command(cluster), "sh", "-c", script, "sh"]
        run = run_snakemake(directory, INIT_HISTORY, *arguments, config=config, wrapper=wrapper)
        assert run.status == 0, run.output
        return re.findall(r"JobState=(\w+)", Path(cluster, "details.txt").read_text())


def test_killed_run_leaves_no_job_and_no_output_that_a_later_run_trusts(tmp_path):
    def build_config(epochs):
        return merge_configs(
            QUICK, {"hierarchy": {"init": {"epochs": epochs, "patience": 0}}, "similarity": {"datasets": []}}
        )

    assert run_snakemake(tmp_path, INIT_HISTORY, config=build_config(3)).status == 0
    is_training = "ls results/store/train_init/*/checkpoint 2>/dev/null"
    assert run_and_kill(tmp_path, build_config(100_000), is_training, *OPTIONS) == ["CANCELLED"]
    assert run_snakemake(tmp_path, INIT_HISTORY, config=build_config(3)).status == 0

    # This job completes, but Snakemake is killed before it asks for the job's status.
    is_complete = "squeue --noheader --states=COMPLETED | grep -q ."
    options = [*OPTIONS, "--slurm-init-seconds-before-status-checks", "600", "--seconds-between-status-checks", "600"]
    assert run_and_kill(tmp_path, build_config(4), is_complete, *options) == ["COMPLETED"]
    assert len(pd.read_parquet(tmp_path / INIT_HISTORY)) == 4
    assert run_snakemake(tmp_path, INIT_HISTORY, config=build_config(3)).status == 0
    assert len(pd.read_parquet(tmp_path / INIT_HISTORY)) == 3


def test_a_cluster_gives_the_local_tables_and_survives_a_cancelled_job(tmp_path):
    local, remote = tmp_path / "local", tmp_path / "remote"
    local.mkdir()
    remote.mkdir()
    assert run_snakemake(local, config=CONFIG).status == 0
    for vectors in local.glob("results/store/pretrain_*"):
        shutil.copytree(vectors, remote / vectors.relative_to(local))

    with tempfile.TemporaryDirectory() as name:  # a socket's path must be short
        cluster = Path(name)
        options = [*OPTIONS, "--set-resources", "train_joint:tmpdir='/tmp'"]  # which must drop no other request
        process = start_snakemake(remote, *options, config=CONFIG, wrapper=build_cluster_command(cluster))

        def cancel_training_jobs():
            while process.poll() is None and not [*remote.glob("results/store/train_joint/*/checkpoint")]:
                time.sleep(0.02)
            (cluster / "cancel-me").touch()

        canceller = threading.Thread(target=cancel_training_jobs)
        canceller.start()
        run = wait_for_run(process)
        canceller.join()
        assert run.status == 0, run.output
        jobs = [dict(re.findall(r"(\w+)=(\S+)", line)) for line in (cluster / "details.txt").read_text().splitlines()]

    def get_rule_name(job):
        return job["Comment"].removeprefix("rule_").partition("_wildcards_")[0]

    assert {get_rule_name(job) for job in jobs if "gpu" in job.get("TresPerJob", "")} == {"train_init", "train_joint"}
    assert not {get_rule_name(job) for job in jobs} & {"fetch", "split", "look_up_pairs", "report"}
    cancelled = next(job for job in jobs if job["JobState"] == "CANCELLED" and get_rule_name(job) == "train_joint")
    retried = next(job for job in jobs if job["JobState"] == "COMPLETED" and job["Comment"] == cancelled["Comment"])
    assert int(retried["MinMemoryNode"][:-1]) > int(cancelled["MinMemoryNode"][:-1])
    assert retried["TimeLimit"] > cancelled["TimeLimit"]
    assert any("resuming after epoch" in log.read_text() for log in remote.glob("results/logs/train_joint/**/*.log"))
    for table in ("hierarchy", "effects", "coverage", "ranks", "similarity", "importance", "placement", "wsd"):
        pd.testing.assert_frame_equal(
            *(pd.read_parquet(directory / f"results/tables/{table}.parquet") for directory in (local, remote))
        )
