"""Explains the headline's verdicts that are not conclusions: why each arose, or what would settle it."""

from collections.abc import Sequence

from gogi.cleaning.descriptions import join_words
from gogi.evaluation.verdicts import MIN_UNITS, NOT_VALID, TOO_LITTLE_DATA
from gogi.report.verdicts import INCONCLUSIVE, Verdicts, format_step


def list_notes(tasks: Sequence[Verdicts]) -> list[str]:
    """Return sentences on each `not valid`, `can't tell` and `too little data` of `tasks`."""
    notes = _explain_invalid_verdicts(tasks)
    requirements = []
    for task in tasks:
        if len(task.select_rows(INCONCLUSIVE)):
            requirements.append(f"{task.terms.label} needs {task.describe_requirement()}")
    if requirements:
        notes.append(f"To settle “{INCONCLUSIVE}”, {'; '.join(requirements)}.")
    for task in tasks:
        steps = task.select_rows(TOO_LITTLE_DATA)[["base", "setting"]].drop_duplicates()
        if len(steps):
            subject = format_step(*steps.iloc[0]) if len(steps) == 1 else f"{len(steps)} steps"
            notes.append(
                f"{task.terms.heading} has {TOO_LITTLE_DATA} to compare {subject}: an interval needs "
                f"{task.query_name} from {MIN_UNITS} {task.unit_name}. {task.data_advice}"
            )
    return notes


def _explain_invalid_verdicts(tasks: Sequence[Verdicts]) -> list[str]:
    tasks_by_reason: dict[str, list[str]] = {}
    for task in tasks:
        for reason in task.select_rows(NOT_VALID)["reason"].unique():
            tasks_by_reason.setdefault(reason, []).append(task.terms.label)
    return [f"Not valid for {join_words(labels)}: {reason}." for reason, labels in tasks_by_reason.items()]
