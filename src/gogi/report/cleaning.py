"""The section that shows how the edits changed the definitions."""

from collections.abc import Sequence

import pandas as pd

from gogi.cleaning.settings import sort_edits
from gogi.config.model import CleaningConfig
from gogi.config.registry import TASKS
from gogi.report.blocks import Cell, Section, Table, TextDiff, build_count_cell, truncate_text
from gogi.report.task_report import ReportInputs, list_task_names

MAX_ROWS = 200


def owns_cleaning_section(inputs: ReportInputs, task_name: str) -> bool:
    """Return whether `task_name` is the last task in `inputs` that reads the edits, so the section appears once."""
    return [name for name in list_task_names(inputs) if "edits" in TASKS[name].tables][-1] == task_name


def build_cleaning_section(inputs: ReportInputs, task_tables: Sequence[Table] = ()) -> Section:
    """Return the non-empty tables about the settings in `inputs`, followed by the non-empty `task_tables`."""
    edits, cleaning = inputs.tables["edits"], inputs.config.cleaning
    tables = [
        _build_edit_count_table(edits, cleaning),
        _build_example_table(edits, cleaning),
        _build_duplicate_table(inputs.tables["settings"]),
        *task_tables,
    ]
    return Section("cleaning", "What cleaning did", [table for table in tables if table.rows])


def _build_edit_count_table(edits: pd.DataFrame, cleaning: CleaningConfig) -> Table:
    counts = {(row.setting, row.edit): build_count_cell(row.senses_changed) for row in edits.itertuples()}
    rows: list[list[Cell]] = []
    for edit in sort_edits(edits["edit"], cleaning.edits):
        rows.append([edit, *(counts.get((setting, edit), "") for setting in cleaning.run)])
    caption = (
        "The counts cover the whole dictionary, and the edits are listed in the order in which they apply. "
        "A blank cell means that the setting does not include the edit, and 0 means that the edit matched nothing."
    )
    return Table("edits", "Senses that each edit changed or dropped", caption, ["Edit", *cleaning.run], rows)


def _build_example_table(edits: pd.DataFrame, cleaning: CleaningConfig) -> Table:
    """Take each edit's examples from the setting in which it changed the most senses."""
    sources = edits.sort_values("senses_changed", ascending=False, kind="stable").drop_duplicates("edit")
    examples_by_edit = dict(zip(sources["edit"], sources["examples"], strict=True))
    rows: list[list[Cell]] = []
    for edit in sort_edits(examples_by_edit, cleaning.edits):
        for headword, before, after in examples_by_edit[edit]:
            if isinstance(after, str):
                rows.append([edit, headword, TextDiff(before, after, "del"), TextDiff(after, before, "ins")])
            else:
                rows.append([edit, headword, TextDiff(before, "", "del"), "(the sense is dropped)"])
    caption = (
        "These examples correspond to the paper's appendix. "
        "“Before” is the input of the edit, to which the earlier edits have already been applied."
    )
    columns = ["Edit", "Headword", "Before", "After"]
    return Table("examples", "Before and after", caption, columns, rows, wraps_text=True)


def _build_duplicate_table(settings: pd.DataFrame) -> Table:
    duplicates = settings[["setting", "commonest_duplicates"]].explode("commonest_duplicates").dropna()
    settings_by_duplicate: dict[tuple[str, int], list[str]] = {}
    for setting, duplicate in duplicates.itertuples(index=False):
        settings_by_duplicate.setdefault((duplicate["text"], duplicate["count"]), []).append(setting)
    rows: list[list[Cell]] = []
    for text, sense_count in sorted(settings_by_duplicate, key=lambda key: -key[1])[:MAX_ROWS]:
        setting_names = ", ".join(settings_by_duplicate[text, sense_count])
        rows.append([truncate_text(text) or "(empty)", build_count_cell(sense_count), setting_names])
    title, caption = "The most frequent duplicate definitions", "The counts cover the whole dictionary."
    return Table("duplicates", title, caption, ["Definition", "Senses", "Under"], rows, wraps_text=True)
