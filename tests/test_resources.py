"""What jobs request on a cluster, as a dry run with the Slurm profile shows it."""

import re

import pytest
from examples import ROOT
from runs import QUICK, merge_configs, run_snakemake

from gogi.config.load import load_config
from gogi.io.formats import write_table
from gogi.pipeline import estimates, resources
from gogi.pipeline.slurm import Partition

PROFILE = ["--profile", ROOT / "profiles/slurm", "--workflow-profile", "none"]


@pytest.fixture
def gpu_partition(write, two_gpus):
    write("#!/bin/sh\necho 'cpu* up (null)'\necho 'a100 up gpu:4(S:0-1)'\necho 'old down gpu:1'", "bin/sinfo").chmod(
        0o755
    )


def read_requests(directory, *arguments, **config):
    run = run_snakemake(directory, "-n", *PROFILE, *arguments, config=merge_configs(QUICK, config))
    assert run.status == 0, run.output
    jobs = re.findall(r"^(?:local)?rule (\w+):$.*?^ +resources: (.*?)$", run.output, re.MULTILINE | re.DOTALL)
    return {rule: dict(re.findall(r"(\w+)=([^ ]*[^ ,])", requests)) for rule, requests in jobs}


def test_gpu_requests_follow_device_and_survive_set_resources(tmp_path, gpu_partition):
    requests = read_requests(tmp_path, "--set-resources", "train_joint:runtime=480", "train_joint:mem_mb=16000")
    assert {rule for rule in requests if requests[rule].get("gpu") == "1"} == {"train_init", "train_joint"}
    assert (requests["train_joint"]["runtime"], requests["train_joint"]["slurm_partition"]) == ("480", "a100")
    assert "slurm_partition" not in requests["parse"]
    assert not [rule for rule, request in read_requests(tmp_path, device="cpu").items() if "gpu" in request]


def test_users_partition_is_kept_if_it_has_gpus(tmp_path, gpu_partition, write):
    write("#!/bin/sh\necho 'cpu* up (null)'\necho 'a100 up gpu:4'\necho 'mine up gpu:1'", "bin/sinfo")
    requests = read_requests(tmp_path, "--default-resources", "slurm_partition=mine")
    assert requests["train_joint"]["slurm_partition"] == "mine"


@pytest.mark.parametrize(("device", "expected"), [("auto", {}), ("cuda", {"gpu": 1})])
def test_auto_requests_no_gpu_from_a_cluster_without_any(monkeypatch, device, expected):
    monkeypatch.setattr(resources, "list_partitions", lambda: [Partition("main", True, False)])
    assert resources.get_gpu_resources(device, False, "") == expected


def test_requests_grow_with_the_model(tmp_path):
    write_table(triples := tmp_path / "triples.parquet", {"head": range(24_040)})  # as many as Iwanami has
    write_table(words := tmp_path / "words.parquet", {"word": range(1_000_000)})
    default, paper = load_config([]), load_config([ROOT / "presets/paper.yaml"])
    small, large = (estimates.estimate_training(config, "joint", triples, 100, True) for config in (default, paper))
    assert small.minutes < 60 < 4 * 60 < large.minutes <= estimates.MAX_MINUTES
    assert small.megabytes + 2000 < large.megabytes < 16_000
    small, large = (estimates.estimate_pretraining(config, "fasttext", words, 7000) for config in (default, paper))
    assert small.megabytes < 7000 < large.megabytes  # docs/performance.md estimates 7 GB for Wikipedia
    assert small.minutes < large.minutes
