"""The controls, which test whether a task can be won without the words, and the result of the leak check."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from gogi.cleaning.descriptions import describe_step
from gogi.evaluation.replicates import MIN_SEEDS
from gogi.evaluation.verdicts import NOT_VALID, TOO_LITTLE_DATA
from gogi.report.blocks import Block, Cell, Column, Number, Paragraph, Section, Table
from gogi.report.task_report import ReportInputs
from gogi.report.terminal import format_score
from gogi.report.verdicts import Verdicts, format_step, select_task_rows

HIDDEN_LAYOUT_NOTE = (
    "In this dictionary a parent has its child's headword, so the layout of an entry identifies it. Placement "
    "therefore hides each query's sense number, headword and spellings from the reranker. The baseline layout sees "
    "them: it shows what they would reveal, and is not a competitor of the reranker."
)
_CAPTION = (
    "“No words” is the score of the same model when the words of the definitions are erased. A task is valid only if "
    "that lowers its score, by at least half of its margin over its best baseline without text. Otherwise its verdicts "
    f"are “{NOT_VALID}”, and select no setting. “Layout” is the baseline that uses only an entry's structure, such as "
    "sense numbers and positions."
)


def is_layout_hidden(inputs: ReportInputs) -> bool:
    """Return whether placement hid the sense number, headword and spellings of its queries."""
    return bool(select_task_rows(inputs.tables["controls"], "placement")["layout_hidden"].any())


def build_control_section(inputs: ReportInputs, tasks: Sequence[Verdicts]) -> Section:
    """Return the controls of `tasks` beside their scores, and the steps that leak. It can have no blocks."""
    blocks: list[Block] = []
    table = _build_control_table(inputs.tables["controls"], tasks)
    if table.rows:
        blocks.append(table)
    for task in tasks:
        if task.lacks_seeds and select_task_rows(inputs.tables["controls"], task.name).empty:
            blocks.append(Paragraph(f"The {task.terms.label} task runs its control only with {MIN_SEEDS} seeds."))
    if is_layout_hidden(inputs):
        blocks.append(Paragraph(HIDDEN_LAYOUT_NOTE))
    effects = inputs.tables["effects"]
    if len(effects):
        sentences = [
            "The leak check tests each step that adds text: the text must not identify the answer, and the edit must "
            "run on a new sense."
        ]
        for row in _select_leaking_steps(effects).itertuples():
            description = describe_step(inputs.tables["edits"], row.base, row.setting)
            reason = f": {row.reason}" if row.reason else ""
            sentences.append(f"The step {format_step(row.base, row.setting)} ({description}) leaks{reason}.")
        if not effects["leaks"].any():
            sentences.append("It found no leak.")
        blocks.append(Paragraph(" ".join(sentences)))
    return Section("controls", "Controls", blocks)


def format_control_message(inputs: ReportInputs, tasks: Sequence[Verdicts]) -> str:
    """Return a line on the controls of `tasks` and on leaks, and one on a hidden layout. It can be empty."""
    controls = inputs.tables["controls"]
    effects = inputs.tables["effects"]
    clauses = []
    for task in tasks:
        if len(rows := select_task_rows(controls, task.name)):
            clauses.append(f"{task.terms.label} {_summarize_controls(rows)}")
    sentences = [f"Without the words, {'; '.join(clauses)}."] if clauses else []
    if len(effects):
        leaks = [format_step(row.base, row.setting) for row in _select_leaking_steps(effects).itertuples()]
        sentences.append(f"The leak check rejects {', '.join(leaks)}." if leaks else "No leak was found.")
    message = f"Controls: {' '.join(sentences)}\n" if sentences else ""
    if is_layout_hidden(inputs):
        score = format_score(select_task_rows(controls, "placement")["layout"].iloc[0])
        message += (
            f"Placement hides a query's sense number, headword and spellings, as the layout alone scores {score}.\n"
        )
    return message


def _select_leaking_steps(effects: pd.DataFrame) -> pd.DataFrame:
    leaking = effects[effects["leaks"].astype(bool)]
    # A row has no reason if its verdict precedes `not valid`, so a row of another task is preferred.
    return leaking.sort_values("reason", key=lambda reasons: reasons == "", kind="stable").drop_duplicates("setting")


def _get_status(row: Any) -> str:
    if math.isnan(row.score) or math.isnan(row.no_words):
        return TOO_LITTLE_DATA
    return "valid" if row.valid else NOT_VALID


def _summarize_controls(rows: pd.DataFrame) -> str:
    statuses = [_get_status(row) for row in rows.itertuples()]
    if set(statuses) == {TOO_LITTLE_DATA}:
        return f"has {TOO_LITTLE_DATA}"
    if len(rows) > 1:
        return f"is valid in {statuses.count('valid')} of {len(rows)} experiments"
    row = next(rows.itertuples())
    return f"goes from {format_score(row.score)} to {format_score(row.no_words)} ({statuses[0]})"


def _build_control_table(controls: pd.DataFrame, tasks: Sequence[Verdicts]) -> Table:
    rows: list[list[Cell]] = []
    for task in tasks:
        for row in select_task_rows(controls, task.name).itertuples():
            cells: list[Cell] = [task.terms.heading, task.format_experiment(row), row.setting, _get_status(row)]
            cells += [task.terms.metric, Number(row.score), Number(row.no_words)]
            cells += [row.baseline if isinstance(row.baseline, str) else "", Number(row.baseline_score)]
            cells.append("" if math.isnan(row.layout) else Number(row.layout))
            rows.append(cells)
    columns: list[Column] = ["Task", "Experiment", "Setting", "Control", "Metric", "Score", "No words"]
    columns += [("Best baseline without text", "Name"), ("Best baseline without text", "Score"), "Layout"]
    return Table("controls", "Each task's score beside its controls", _CAPTION, columns, rows).drop_empty_columns()
