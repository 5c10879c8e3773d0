"""Joins the results of all tasks into the tables `effects`, `controls` and `recommendation`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from gogi.errors import GogiError
from gogi.evaluation.controls import EXPERIMENT_COLUMNS, apply_controls
from gogi.evaluation.recommendation import ALL_TASKS, SettingSelector
from gogi.io.formats import read_columns, read_metadata, write_table
from gogi.io.labeled_tables import LabeledPath, concatenate_tables


class TaskResults(NamedTuple):
    """The metadata of `effects` has `setting_scores`, if the task's scores can rank settings that no step links.

    A task with a validation set has a second row for each verdict, whose `part` is `valid`. Only those select.
    """

    task: str
    effects: Path
    controls: Path


def write_conclusions(
    tasks: Sequence[TaskResults],
    bases: Mapping[str, str | None],
    leak_files: Mapping[str, Path],
    effects_path: Path,
    controls_path: Path,
    recommendation_path: Path,
) -> None:
    """Write the three tables. The metadata `usable_settings` lists, by task, the settings that its model may have.

    Raises:
        GogiError: every setting of the run leaks, according to its file in `leak_files`.
    """
    leaks = _read_leaks(leak_files)
    if all(setting in leaks for setting, base in bases.items() if base not in bases):
        setting, reason = next(iter(leaks.items()))
        raise GogiError(
            f"no model can be exported: in setting {setting}, {reason}. "
            "Fix the edit, or add a setting without it to `cleaning.run`."
        )
    controls = concatenate_tables([LabeledPath(item.controls, {"task": item.task}) for item in tasks], [])
    controls = controls.reindex(columns=list(dict.fromkeys([*EXPERIMENT_COLUMNS, *controls]))).astype(
        {"dataset": "str"}
    )
    files = [LabeledPath(item.effects, {"task": item.task}) for item in tasks]
    effects = apply_controls(
        concatenate_tables(files, ["setting", "base", "vectors", "model", "split"]), controls, leaks
    )
    is_validation = effects.pop("part") == "valid" if "part" in effects else pd.Series(False, effects.index)
    write_table(controls_path, controls)
    write_table(effects_path, effects[~is_validation])

    invalid_tasks = set(controls["task"]) - set(controls.loc[controls["valid"], "task"])
    scores = (read_metadata(item.effects).get("setting_scores") for item in tasks if item.task not in invalid_tasks)
    selecting_effects = effects[is_validation == is_validation.groupby(effects["task"]).transform("any")]
    selector = SettingSelector(selecting_effects, bases, next(filter(None, scores), {}), leaks)
    settings = {task: selector.recommend_setting(task) for task in (ALL_TASKS, *(item.task for item in tasks))}
    usable_settings = {
        task: sorted({setting, *([] if task in invalid_tasks else selector.list_eligible_settings())})
        for task, setting in settings.items()
    }
    columns = {"task": list(settings), "setting": list(settings.values())}
    write_table(recommendation_path, columns, usable_settings=usable_settings)


def read_task_setting(recommendation_path: Path, task: str) -> str:
    """Return the setting that is best for `task`."""
    return str(dict(zip(*read_columns(recommendation_path, "task", "setting"), strict=True))[task])


def _read_leaks(leak_files: Mapping[str, Path]) -> dict[str, str]:
    """Return the first reason of each setting that has any."""
    leaks = {}
    for setting, path in leak_files.items():
        edits, reasons = read_columns(path, "edit", "reason")
        if edits:
            leaks[setting] = f"the edit `{edits[0]}` {reasons[0]}"
    return leaks
