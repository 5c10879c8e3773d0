"""Groups the verdicts of all tasks by step, in the order of the headline."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gogi.cleaning.descriptions import describe_step
from gogi.evaluation.verdicts import CHANGED_NO_TEXT, NOT_VALID
from gogi.report.blocks import Number
from gogi.report.verdicts import ESTABLISHED, INCONCLUSIVE, NO_EFFECT, Verdicts, format_step


@dataclass(frozen=True)
class Outcome:
    """A verdict of one task on one step, for one or more of the task's experiments."""

    verdict: str
    difference: Number | None  # None for several experiments, and for a verdict that no interval determines
    experiments: str  # which of the task's experiments have this verdict; empty if all do


@dataclass(frozen=True)
class StepOutcomes:
    base: str
    setting: str
    description: str
    outcomes: dict[str, list[Outcome]]  # by task label, for every task of the headline

    @property
    def label(self) -> str:
        return format_step(self.base, self.setting)

    @property
    def verdicts(self) -> set[str]:
        return {outcome.verdict for outcomes in self.outcomes.values() for outcome in outcomes}

    @property
    def is_contested(self) -> bool:
        """Whether the step helps in one experiment and hurts in another."""
        return self.verdicts.issuperset(ESTABLISHED)

    @property
    def is_unchanged(self) -> bool:
        return self.verdicts == {CHANGED_NO_TEXT}

    def list_tasks(self, verdict: str) -> list[str]:
        """Return the labels of the tasks in which some experiment has `verdict`."""
        return [task for task, outcomes in self.outcomes.items() if verdict in (item.verdict for item in outcomes)]


def list_step_outcomes(tasks: Sequence[Verdicts], edits: pd.DataFrame) -> list[StepOutcomes]:
    """Return each step of `tasks`, described from the table `edits`.

    The order is: contested steps, those that help, hurt or are not valid, the rest, and those that changed no text.
    """
    keys = dict.fromkeys((row.base, row.setting) for task in tasks for row in task.effects.itertuples())
    steps = []
    for base, setting in keys:
        outcomes = {task.terms.label: _list_outcomes(task, setting) for task in tasks}
        steps.append(StepOutcomes(base, setting, describe_step(edits, base, setting), outcomes))
    return sorted(steps, key=_get_sort_key)


def _get_sort_key(step: StepOutcomes) -> tuple[bool, bool, bool, bool]:
    return (
        not step.is_contested,
        step.verdicts.isdisjoint(ESTABLISHED),
        NOT_VALID not in step.verdicts,
        step.is_unchanged,
    )


def _list_outcomes(task: Verdicts, setting: str) -> list[Outcome]:
    """Return an outcome for each experiment that helps or hurts, and then one for each other verdict."""
    rows = task.effects[task.effects["setting"] == setting]
    is_established = rows["verdict"].isin(ESTABLISHED)
    outcomes = []
    for row in rows[is_established].itertuples():
        difference = Number(row.difference, "+.3f", (row.ci_low, row.ci_high))
        outcomes.append(Outcome(row.verdict, difference, task.name_experiment(row)))
    for verdict, group in rows[~is_established].groupby("verdict", sort=False):
        row = next(group.itertuples())
        if len(group) > 1:
            outcomes.append(Outcome(verdict, None, f"{len(group)} of {len(rows)}" if len(group) < len(rows) else ""))
        elif verdict in (NO_EFFECT, INCONCLUSIVE):
            difference = Number(row.difference, "+.3f", (row.ci_low, row.ci_high))
            outcomes.append(Outcome(verdict, difference, task.name_experiment(row)))
        else:
            outcomes.append(Outcome(verdict, None, task.name_experiment(row)))
    return outcomes
