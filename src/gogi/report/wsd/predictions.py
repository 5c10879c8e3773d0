"""Examples of the WSD model's predictions, and of the instances that a step fixed or broke."""

import hashlib
from typing import Any

import pandas as pd

from gogi.report.blocks import Cell, MarkedText, Number, Table, TextDiff, build_count_cell, truncate_text
from gogi.report.wsd.results import WsdResults

_PREDICTIONS_PER_OUTCOME = 3
_CHANGES_PER_DIRECTION = 2
_NO_SENSE = "(no sense)"
_SAMPLING_NOTE = "They are a fixed pseudorandom sample from the first seed, with at most one per lemma and outcome."


def build_prediction_table(results: WsdResults) -> Table:
    """Return correct and wrong predictions under the recommended setting, for each data set."""
    setting, rows = results.recommended_setting, list[list[Cell]]()
    for dataset in results.scored_datasets:
        predictions = _select_predictions(results, dataset, setting)
        predictions = predictions[(predictions["candidates"] > 1) & predictions["gold"].notna()]
        for outcome, correct in (("correct", 1), ("wrong", 0)):
            for row in _sample_rows(predictions[predictions["correct"] == correct], _PREDICTIONS_PER_OUTCOME):
                cells: list[Cell] = [dataset, outcome, MarkedText(row.text, row.start, row.end)]
                cells += map(_format_definition, (row.gold_definition, row.predicted_definition))
                rows.append([*cells, build_count_cell(row.candidates), Number(row.score, ".2f")])
    caption = f"These instances have several candidates. {_SAMPLING_NOTE} Definitions are shown without examples."
    columns = ["Data set", "Outcome", "Sentence", "Gold sense", "Predicted sense", "Candidates", "Probability"]
    return Table("wsd-predictions", f"Predictions under setting {setting}", caption, columns, rows, wraps_text=True)


def build_change_table(results: WsdResults) -> Table:
    """Return instances whose outcome changed, for each step that helps or hurts."""
    rows: list[list[Cell]] = []
    for step in results.verdicts.select_rows("helps", "hurts").itertuples():
        before, after = (_select_predictions(results, step.dataset, name) for name in (step.base, step.setting))
        pairs = after.merge(before, on=["instance_id", "lemma"], suffixes=("", "_before"))
        gains = pairs["correct"] - pairs["correct_before"]
        for direction, changes in (("fixed", pairs[gains > 0]), ("broke", pairs[gains < 0])):
            for row in _sample_rows(changes, _CHANGES_PER_DIRECTION):
                cells: list[Cell] = [step.dataset, f"{step.base} → {step.setting}", direction]
                cells.append(MarkedText(row.text, row.start, row.end))
                cells += _build_diff_cells(row.gold_definition_before, row.gold_definition)
                wrong_definition = row.predicted_definition_before if row.correct else row.predicted_definition
                rows.append([*cells, _format_definition(wrong_definition)])
    caption = (
        "Each step that helps or hurts changed the outcome of these instances. They are examples to inspect, not "
        f"evidence. {_SAMPLING_NOTE} Definitions are shown without examples, and the edit that mattered can be in "
        "another candidate."
    )
    columns = ["Data set", "Step", "Change", "Sentence", "Gold sense before", "Gold sense after", "Wrong prediction"]
    return Table("wsd-changes", "Instances that a step fixed or broke", caption, columns, rows, wraps_text=True)


def _select_predictions(results: WsdResults, dataset: str, setting: str) -> pd.DataFrame:
    table = results.predictions
    return table[(table["dataset"] == dataset) & (table["setting"] == setting) & (table["seed"] == table["seed"].min())]


def _sample_rows(instances: pd.DataFrame, row_count: int) -> list[Any]:
    """Order by a hash of the id, so that the sample is independent of row order and spans the data set."""
    hashes = [hashlib.sha256(instance_id.encode()).hexdigest() for instance_id in instances["instance_id"]]
    ordered = instances.assign(id_hash=hashes).sort_values("id_hash")
    return list(ordered.drop_duplicates("lemma").head(row_count).itertuples())


def _format_definition(definition: object) -> str:
    return (truncate_text(definition) or "(empty)") if isinstance(definition, str) else _NO_SENSE


def _build_diff_cells(before: object, after: object) -> list[Cell]:
    if isinstance(before, str) and isinstance(after, str):
        return [TextDiff(before, after, "del"), TextDiff(after, before, "ins")]
    return [_format_definition(before), _format_definition(after)]
