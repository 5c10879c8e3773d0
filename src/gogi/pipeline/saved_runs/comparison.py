"""Compares two saved runs: what differed between them, their scores and their conclusions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from gogi.pipeline.saved_runs.conclusions import find_changed_verdicts, read_recommendation
from gogi.pipeline.saved_runs.directory import SavedRun, read_saved_run, wrap_data_errors
from gogi.pipeline.saved_runs.ranking_differences import HIERARCHY, PLACEMENT, WSD, compare_rankings
from gogi.pipeline.saved_runs.similarity_differences import compare_correlations

_SCORE_COLUMNS = [
    *("task", "dataset", "setting", "vectors", "model", "split"),
    *("instances", "seeds", "first", "second", "difference", "ci_low", "ci_high", "verdict"),
]


class Change(NamedTuple):
    """A value is None where a run lacks `key`."""

    kind: str  # config, input, version or recommendation
    key: str
    first: Any
    second: Any


@dataclass(frozen=True)
class RunComparison:
    first: str
    second: str
    changes: list[Change]
    scores: pd.DataFrame  # a row per common experiment; `difference` is `second` minus `first`
    notes: list[str]  # why scores are missing, not comparable, or without a verdict
    recommendations: list[Change]  # the recommended settings that differ; `key` is `all` or a task of both runs
    verdicts: pd.DataFrame  # a row per step and experiment whose verdicts, `first` and `second`, differ


def compare_saved_runs(first_directory: Path, second_directory: Path) -> RunComparison:
    """Raises a GogiError if either directory does not hold an intact saved run."""
    first, second = read_saved_run(first_directory), read_saved_run(second_directory)
    rows: list[dict[str, Any]] = []
    notes: list[str] = []
    with wrap_data_errors(f"{first_directory} or {second_directory}"):
        changes = [
            *_list_changes("config", first.config, second.config),
            *_list_changes("input", _read_input_hashes(first), _read_input_hashes(second)),
            *_list_changes("version", {"gogi": first.manifest.gogi_version}, {"gogi": second.manifest.gogi_version}),
        ]
        changed_inputs = {change.key for change in changes if change.kind == "input"}
        ranking_tasks = {task.name: task for task in (PLACEMENT, WSD, HIERARCHY)}
        table_names = {name: task.table for name, task in ranking_tasks.items()} | {"similarity": "predictions"}
        for task_name, table_name in table_names.items():
            names = [run.name for run in (first, second) if run.has_table(table_name)]
            if len(names) == 1:
                notes.append(f"{task_name}: only {names[0]} ran this task.")
            if len(names) < 2:
                continue
            if task_name in ranking_tasks:
                task_rows, task_notes = compare_rankings(ranking_tasks[task_name], first, second, changed_inputs)
            else:
                task_rows, task_notes = compare_correlations(first, second), []
            rows += [{"task": task_name} | row for row in task_rows]
            notes += [f"{task_name}: {note}" for note in task_notes]
            if not task_rows:
                notes.append(f"{task_name}: the runs have no experiment in common.")
        recommendations = _list_changed_recommendations(first, second)
        verdicts = find_changed_verdicts(first, second)
    if recommendations or len(verdicts):
        names = [run.name for run in (first, second) if not run.has_table("recommendation")]
        if len(names) == 1:
            notes.append(f"{names[0]} is from a release with another rule for verdicts, which can explain a change.")
    scores = pd.DataFrame(rows, columns=_SCORE_COLUMNS)
    return RunComparison(first.name, second.name, changes, scores, notes, recommendations, verdicts)


def _list_changed_recommendations(first: SavedRun, second: SavedRun) -> list[Change]:
    changes = _list_changes("recommendation", read_recommendation(first), read_recommendation(second))
    return [change for change in changes if change.first is not None and change.second is not None]


def _list_changes(kind: str, first: Mapping[str, Any], second: Mapping[str, Any]) -> Iterator[Change]:
    for key in {**first, **second}:
        if first.get(key) != second.get(key):
            yield Change(kind, key, first.get(key), second.get(key))


def _read_input_hashes(run: SavedRun) -> dict[str, str]:
    return {str(row.input): str(row.sha256) for row in run.read_table("inputs").itertuples()}
