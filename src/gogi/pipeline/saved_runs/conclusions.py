"""A saved run's recommendation and verdicts, and how they differ between two runs."""

from typing import Any

import pandas as pd

from gogi.cleaning.descriptions import describe_step
from gogi.evaluation.recommendation import ALL_TASKS
from gogi.pipeline.saved_runs.directory import SavedRun

_STEP_COLUMNS = ["task", "base", "setting"]
_EXPERIMENT_COLUMNS = ["dataset", "vectors", "model", "split"]
_CHANGE_COLUMNS = [*_STEP_COLUMNS, "step", *_EXPERIMENT_COLUMNS, "first", "second"]

VerdictsByExperiment = dict[tuple[str | None, ...], str]


def read_recommendation(run: SavedRun) -> dict[str, str]:
    """Return the recommended setting of `run` under the key `all`, and each task's under its name.

    A run without the table `recommendation` recommended the settings of its exported models.
    """
    if run.has_table("recommendation"):
        return {str(row.task): str(row.setting) for row in run.read_table("recommendation").itertuples()}
    model_setting = run.manifest.model_labels.get("setting")
    wsd_setting = run.manifest.wsd_labels.get("setting") if run.has_table("wsd") else None
    settings = {
        ALL_TASKS: model_setting or wsd_setting,
        "placement": model_setting if run.has_table("placement") else None,
        "wsd": wsd_setting,
    }
    return {task: str(setting) for task, setting in settings.items() if setting is not None}


def find_changed_verdicts(first: SavedRun, second: SavedRun) -> pd.DataFrame:
    """Return a row for each experiment of a step that both runs tested, with different verdicts `first` and `second`.

    If the runs share no experiment of a step's task, as after a change of word vectors, the row has no experiment
    labels, and compares their sets of verdicts.
    """
    first_steps = _read_verdicts(first)
    second_steps = _read_verdicts(second)
    edits = second.read_table("edits") if second.has_table("edits") else None
    rows: list[list[Any]] = []
    for (task, base, setting), first_verdicts in first_steps.items():
        second_verdicts = second_steps.get((task, base, setting))
        if second_verdicts is None:
            continue
        if first_verdicts.keys().isdisjoint(second_verdicts):
            first_verdicts = _merge_experiments(first_verdicts)
            second_verdicts = _merge_experiments(second_verdicts)
        for experiment, verdict in first_verdicts.items():
            if second_verdicts.get(experiment, verdict) != verdict:
                description = "" if edits is None else describe_step(edits, base, setting)
                rows.append([task, base, setting, description, *experiment, verdict, second_verdicts[experiment]])
    return pd.DataFrame(rows, columns=_CHANGE_COLUMNS)


def _read_verdicts(run: SavedRun) -> dict[tuple[str, str, str], VerdictsByExperiment]:
    """Return the verdicts of `run` by task, base and setting."""
    if not run.has_table("effects"):
        return {}
    steps: dict[tuple[str, str, str], VerdictsByExperiment] = {}
    for row in run.read_table("effects").to_dict("records"):
        labels = (row.get(column) for column in _EXPERIMENT_COLUMNS)
        experiment = tuple(label if isinstance(label, str) else None for label in labels)
        task = row.get("task", "hierarchy")  # the only task of the releases that wrote no such column
        steps.setdefault((str(task), str(row["base"]), str(row["setting"])), {})[experiment] = str(row["verdict"])
    return steps


def _merge_experiments(verdicts: VerdictsByExperiment) -> VerdictsByExperiment:
    return {(None,) * len(_EXPERIMENT_COLUMNS): ", ".join(sorted(set(verdicts.values())))}
