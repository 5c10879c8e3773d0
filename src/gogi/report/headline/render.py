"""Renders the headline as blocks of the report, and as text for a terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from gogi.report.blocks import Block, Cell, Column, Paragraph, Table
from gogi.report.headline.notes import list_notes
from gogi.report.headline.recommendation import describe_recommendation
from gogi.report.headline.steps import Outcome, StepOutcomes, list_step_outcomes
from gogi.report.task_report import ReportInputs
from gogi.report.terminal import format_wrapped_table, wrap_text
from gogi.report.verdicts import ESTABLISHED, Verdicts, describe_rule

_EXPERIMENT_WIDTH = 15  # the length of the longest verdict, so that an experiment's name widens no column further


class Headline:
    """The recommendation in `inputs`, and the verdicts of `tasks`."""

    def __init__(self, inputs: ReportInputs, tasks: Sequence[Verdicts]) -> None:
        self._tasks = [task for task in tasks if not task.effects.empty]
        self._steps = list_step_outcomes(self._tasks, inputs.tables["edits"])
        self._recommendation = describe_recommendation(inputs, tasks, self._steps)
        self._notes = list_notes(self._tasks)

    def build_blocks(self) -> list[Block]:
        """Return the recommendation, the table `verdicts` if there is a step, and the notes."""
        blocks: list[Block] = [Paragraph(self._recommendation, is_prominent=True)]
        if self._steps:
            blocks.append(self._build_table())
        return [*blocks, *map(Paragraph, self._notes)]

    def format_text(self) -> str:
        """Return the same as `build_blocks` in lines that fit a terminal, with a trailing newline."""
        paragraphs = [wrap_text(self._recommendation)]
        if changed := [step for step in self._steps if not step.is_unchanged]:
            header = ["Step", *(f"{task.terms.heading} {task.terms.metric}" for task in self._tasks)]
            rows = [[_name_step(step), *map(_format_outcomes, step.outcomes.values())] for step in changed]
            paragraphs.append(format_wrapped_table(header, rows))
        notes = self._notes
        if unchanged := [step for step in self._steps if step.is_unchanged]:
            notes = [f"Changed no text: {'; '.join(map(_name_step, unchanged))}.", *notes]
        if notes:
            paragraphs.append("\n".join(map(wrap_text, notes)))
        return "\n\n".join(paragraphs) + "\n"

    def _build_table(self) -> Table:
        """A step has several rows if a task has several outcomes for it."""
        columns: list[Column] = ["Step", "Settings"]
        for task in self._tasks:
            columns += [(task.terms.heading, name) for name in ("Verdict", f"{task.terms.metric} change", "Experiment")]
        rows = []
        for step in self._steps:
            for outcomes in zip_longest(*step.outcomes.values()):
                row: list[Cell] = [step.description, step.label]
                for outcome in outcomes:
                    row += [outcome.verdict, outcome.difference or "", outcome.experiments] if outcome else ["", "", ""]
                rows.append(row)
        title = "Each cleaning step against its base, by task"
        return Table("verdicts", title, describe_rule(self._tasks), columns, rows).drop_empty_columns()


def _name_step(step: StepOutcomes) -> str:
    return f"{step.description} ({step.label})"


def _format_outcomes(outcomes: Sequence[Outcome]) -> str:
    lines = []
    for outcome in outcomes:
        if outcome.verdict in ESTABLISHED and outcome.difference:
            lines.append(f"{outcome.verdict} {outcome.difference.format_value()}")
        else:
            lines.append(outcome.verdict)
        if outcome.experiments:
            lines.append(wrap_text(f"({outcome.experiments})", _EXPERIMENT_WIDTH))
    return "\n".join(lines)
