"""What each kind of change reruns, tested on copies of one finished checkout."""

import os
import shutil
import signal
import time
from pathlib import Path

import pandas as pd
import pytest
from runs import QUICK, copy_checkout, merge_configs, run_snakemake, start_snakemake

from gogi.cli import main

pytestmark = pytest.mark.xdist_group("reruns")
EDIT = "src/gogi/cleaning/edits/strip_examples.py"
UPSTREAM = {"parse", "pretrain", "extend", "train_init", "split", "score_vectors", "score_combined"}
RANKS = "results/hierarchy/B12345/glove/triple/conve-0/ranks.parquet"


@pytest.fixture(scope="module")
def finished_checkout(tmp_path_factory):
    checkout = copy_checkout(tmp_path_factory.mktemp("finished"))
    run_workflow(checkout)
    return checkout


@pytest.fixture
def checkout(finished_checkout, tmp_path):
    return shutil.copytree(finished_checkout, tmp_path / "moved 先")


def run_workflow(checkout, *arguments, **config):
    run = run_snakemake(checkout, *arguments, config=merge_configs(QUICK, config))
    assert run.status == 0, run.output
    return run


def replace_in_file(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_a_changed_edit_reruns_its_setting_alone_and_a_revert_trains_nothing(checkout, capsys):
    original_ranks = (checkout / RANKS).read_bytes()
    replace_in_file(checkout / EDIT, "language))", "language))[:5]")
    planned = run_workflow(checkout, "-n").count_planned_jobs()
    assert (planned["clean"], planned["train_joint"], UPSTREAM & set(planned)) == (1, 1, set())
    assert run_workflow(checkout, RANKS).list_computed_jobs() == [
        "tokenize_definitions/B12345",
        "train_joint/B12345/glove/triple/0",
    ]
    assert (checkout / RANKS).read_bytes() != original_ranks

    replace_in_file(checkout / EDIT, "[:5]", " + ''")  # different code, with the original output
    assert run_workflow(checkout).list_computed_jobs() == []
    assert (checkout / RANKS).read_bytes() == original_ranks

    entry_count = len([*checkout.glob("results/store/*/*/")])
    main(["prune", "--results", str(checkout / "results")])
    pruned = [Path(line).parent.name for line in capsys.readouterr().out.splitlines()[:-1]]
    assert pruned == ["tokenize_definitions", "train_joint"]
    assert len([*checkout.glob("results/store/*/*/")]) == entry_count - 2


def test_a_move_a_comment_and_newer_code_files_rerun_nothing(checkout):
    replace_in_file(
        checkout / "src/gogi/models/conve/network.py", "IMAGE_WIDTH = 10", "# A comment.\nIMAGE_WIDTH = (10)"
    )
    for file in [*checkout.rglob("*.py"), *checkout.rglob("*.smk"), checkout / "config.yaml"]:
        file.touch()
    assert "Nothing to be done" in run_workflow(checkout).output


def test_touched_inputs_and_a_deleted_snakemake_directory_train_nothing(checkout):
    for file in checkout.glob("resources/sample/*"):
        file.touch()
    shutil.rmtree(checkout / ".snakemake")
    run = run_workflow(checkout)
    assert set(run.count_planned_jobs()) >= UPSTREAM
    assert run.list_computed_jobs() == []


@pytest.mark.parametrize(
    ("file", "old", "new", "rerun", "unaffected_rule"),
    [
        ("src/gogi/dictionary/placeholders.py", "―—", "―", "clean", "parse"),
        ("src/gogi/embeddings/glove/cooccurrence.py", "1 / distance", "1", "pretrain", "train_init"),
        ("src/gogi/report/templates/macros.html", " to ", "–", "report", "score_tables"),
        ("resources/sample/corpus.txt", "。", "！", "pretrain", "train_init"),
        ("resources/sample/pairs.csv", ",6\n", ",7\n", "score_vectors", "train_joint"),
        ("presets/sample.yaml", "hidden: 32", "hidden: 16", "train_joint", "train_init"),
    ],
    ids=lambda value: value.rpartition("/")[2],
)
def test_content_change_reruns_its_stage_despite_an_old_mtime(checkout, file, old, new, rerun, unaffected_rule):
    replace_in_file(checkout / file, old, new)
    os.utime(checkout / file, (1, 1))
    planned = run_workflow(checkout, "-n").count_planned_jobs()
    assert rerun in planned
    assert unaffected_rule not in planned


def test_simultaneous_changes_all_trigger_reruns(checkout):
    replace_in_file(checkout / EDIT, "language))", "language))[:5]")
    run = run_workflow(checkout, "-n", vectors={"glove": {"epochs": 3}}, hierarchy={"init": {"epochs": 2}})
    planned = run.count_planned_jobs()
    assert {"clean", "pretrain", "train_init"} <= set(planned)


def test_change_triggers_a_rerun_when_outputs_were_deleted(checkout):
    shutil.rmtree(checkout / "results" / "hierarchy")
    assert run_workflow(checkout, "-n", hierarchy={"encoder": {"hidden": 8}}).count_planned_jobs()["train_joint"] == 2


def test_a_new_seed_plans_only_its_own_experiments(checkout):
    planned = run_workflow(checkout, "-n", hierarchy={"seeds": [0, 1]}).count_planned_jobs()
    assert (planned["train_init"], planned["train_joint"], UPSTREAM & set(planned)) == (1, 2, {"train_init"})
    assert planned["pretrain_replicate"] == 1


def test_custom_edits_trigger_reruns_and_equal_settings_train_once(checkout, two_gpus):
    def build_cleaning_config(pattern):
        settings = {name: {"base": "B12345", "edits": [name]} for name in ("regex", "code")}
        edits = {"regex": {"pattern": pattern}, "code": {"file": "edits.py"}}
        return {"run": ["B12345", "regex", "code"], "settings": settings, "edits": edits}

    (checkout / "edits.py").write_text("def code(sense):\n    return sense.definition.replace('。', '')\n", "utf-8")
    run = run_workflow(checkout, cleaning=build_cleaning_config("。"))
    assert (run.count_planned_jobs()["train_joint"], UPSTREAM & set(run.count_planned_jobs())) == (2, set())
    assert len(run.list_computed_jobs("train_joint")) == 1
    assert (checkout / "results/store/gpus").is_dir()  # the job acquired a GPU slot
    assert "\ncode,regex," in (checkout / "results/report/tables/table-1-conve-triple.csv").read_text("utf-8")

    assert run_workflow(checkout, "-n", cleaning=build_cleaning_config("、")).count_planned_jobs()["clean"] == 1
    replace_in_file(checkout / "edits.py", "。", "、")
    assert run_workflow(checkout, "-n", cleaning=build_cleaning_config("。")).count_planned_jobs()["clean"] == 1


def test_a_forced_retraining_that_is_killed_resumes_to_the_same_ranks(checkout):
    config = {"hierarchy": {"joint": {"epochs": 25, "patience": 0}}}
    run_workflow(checkout, RANKS, **config)
    expected_ranks = pd.read_parquet(checkout / RANKS)

    shutil.rmtree(checkout / "results/store/train_joint")
    process = start_snakemake(checkout, RANKS, "--forcerun", RANKS, config=merge_configs(QUICK, config))
    while not [*checkout.glob("results/store/train_joint/*/checkpoint")]:
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()

    assert "resuming after epoch" in run_workflow(checkout, RANKS, **config).output
    assert pd.read_parquet(checkout / RANKS).equals(expected_ranks)


def test_only_training_jobs_request_a_gpu_and_only_if_one_exists(checkout, two_gpus):
    def list_gpu_rules(**config):
        run = run_workflow(checkout, "-n", "--forceall", "--workflow-profile", "none", **config)
        jobs = run.output.split("\nrule ")
        return {job.partition(":")[0] for job in jobs if "gpu=1" in job.partition("\n\n")[0]}

    assert list_gpu_rules() == {"train_init", "train_joint"}
    assert list_gpu_rules(device="cpu") == set()


def test_the_workflow_passes_snakemakes_lint(finished_checkout):
    assert "good condition" in run_workflow(finished_checkout, "--lint", "text").output
