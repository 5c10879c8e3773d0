"""Repeats a config with several seeds of pretraining and folds, and measures how stable its verdicts are.

    python -m benchmarks.verdicts [--null-steps] [--configfile presets/gcide.yaml ...]

It runs the placement and disambiguation tasks in the working directory, whose results it replaces.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd

from gogi.config.load import load_config
from gogi.evaluation.steps import Step
from gogi.evaluation.verdicts import CHANGED_NO_TEXT, compare_settings
from gogi.io.formats import read_table, write_table
from gogi.tasks.placement import scores as placement_scores
from gogi.tasks.wsd import scores as wsd_scores

_OUTPUT_DIRECTORY = Path("results/stability")
_TABLE_DIRECTORY = Path("results/tables")
_NULL_EDIT_FILE = Path(__file__).with_name("null_edits.py")
_NULL_EDITS = ["reorder_examples_1", "reorder_examples_2", "append_filler_1", "append_filler_2"]
_INSTANCE_TABLES = {"placement_ranks": placement_scores.SCHEMA, "wsd_predictions": wsd_scores.SCHEMA}


def run_seed(seed: int, config_files: list[Path], has_null_steps: bool, core_count: str) -> pd.DataFrame:
    """Run the workflow with `seed`, and return its verdicts and its recommendation."""
    overrides = {
        "vectors": {"fasttext": {"seed": seed}, "glove": {"seed": seed}},
        "placement": {"fold_seed": seed},
        "wsd": {"fold_seed": seed},
        "hierarchy": {"models": []},
        "similarity": {"datasets": []},
    }
    settings = load_config(config_files).cleaning.run
    if has_null_steps:
        overrides["cleaning"] = {
            "run": [*settings, *_NULL_EDITS],
            "settings": {name: {"base": settings[0], "edits": [name]} for name in _NULL_EDITS},
            "edits": {name: {"file": str(_NULL_EDIT_FILE)} for name in _NULL_EDITS},
        }
    override_file = _OUTPUT_DIRECTORY / "overrides.yaml"
    override_file.write_text(json.dumps(overrides))
    target = _TABLE_DIRECTORY / "effects.parquet"
    gogi = Path(sys.executable).with_name("gogi")
    subprocess.run(
        [gogi, "run", target, "--cores", core_count, "--configfile", *config_files, override_file], check=True
    )
    recommendation = read_table(_TABLE_DIRECTORY / "recommendation.parquet")["setting"].iloc[0]
    effects = read_table(target).assign(seed=seed, recommendation=recommendation)
    return effects.assign(verdict_alone=[judge_alone(row) for row in effects.itertuples()])


def judge_alone(row: tuple) -> str:
    """Return the verdict that a null step would have as a run's only step, without the Bonferroni correction."""
    if row.setting not in _NULL_EDITS or row.verdict == CHANGED_NO_TEXT:
        return ""
    name, schema = next(item for item in _INSTANCE_TABLES.items() if item[0].startswith(row.task))
    instances = read_table(_TABLE_DIRECTORY / f"{name}.parquet")
    step = Step(row.setting, row.base, row.senses_changed, same_graph=True)
    return compare_settings([step], instances, lambda _: instances, schema, is_stochastic=False)["verdict"].iloc[0]


def print_summary(effects: pd.DataFrame) -> None:
    print("recommendations:", *effects.groupby("seed")["recommendation"].first())
    effects = effects[effects["ci_low"].notna() & (effects["verdict"] != CHANGED_NO_TEXT)]
    steps = effects.groupby(["task", "base", "setting"], sort=False)
    means = steps["difference"].transform("mean")
    is_covered = means.between(effects["ci_low"] - 1e-9, effects["ci_high"] + 1e-9)
    print(f"intervals that contain the mean difference: {is_covered.sum()} of {len(effects)}")
    null_steps = effects[effects["setting"].isin(_NULL_EDITS)]
    for column in ("verdict", "verdict_alone") if len(null_steps) else ():
        false_count = null_steps[column].isin(["helps", "hurts"]).sum()
        print(f"null steps whose {column} is helps or hurts: {false_count} of {len(null_steps)}")
    summary = (
        steps["difference"]
        .agg(["mean", "std"])
        .assign(margin=steps["ci_high"].mean() - steps["difference"].mean(), verdicts=steps["verdict"].agg(", ".join))
    )
    print(summary.round(4).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--configfile", type=Path, nargs="*", default=[])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    parser.add_argument("--null-steps", action="store_true", help="add four steps that have no true effect")
    parser.add_argument("--cores", default="all")
    arguments = parser.parse_args()
    _OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    tables = []
    for seed in arguments.seeds:
        tables.append(run_seed(seed, arguments.configfile, arguments.null_steps, arguments.cores))
        write_table(_OUTPUT_DIRECTORY / "effects.parquet", pd.concat(tables, ignore_index=True))
    print_summary(pd.concat(tables, ignore_index=True))


if __name__ == "__main__":
    main()
