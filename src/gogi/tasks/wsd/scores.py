"""The task's per-instance scores, and its score table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gogi.arrays import IntArray
from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.score_tables import Row, build_score_table, summarize_scores

KEY_COLUMNS = ["dataset", "setting", "vectors", "model", "seed"]


def assign_lemma_indices(instances: pd.DataFrame) -> IntArray:
    """Return the resampling unit of each instance."""
    return np.asarray(pd.factorize(instances["lemma"], sort=True)[0], np.int64)


SCHEMA = InstanceSchema(
    group_columns=("dataset", "vectors", "model"),
    instance_columns=("instance_id", "lemma"),
    metrics={"f1": "correct"},
    assign_units=assign_lemma_indices,
)


def build_wsd_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """A subset without instances has no row."""
    column_types: dict[str, type] = dict.fromkeys([*KEY_COLUMNS, "subset"], str)
    column_types |= {"seed": int, "instances": int}
    column_types |= dict.fromkeys(["f1", "ci_low", "ci_high"], float)
    # By data set, as the bootstrap reuses its resamples for consecutive calls with one number of units.
    table = build_score_table(predictions.sort_values("dataset", kind="stable"), KEY_COLUMNS, _build_score_rows)
    return table.reindex(columns=list(column_types)).astype(column_types)


def _build_score_rows(predictions: pd.DataFrame) -> Iterator[Row]:
    for subset in ("all", "not_first", "unseen"):
        if len(instances := predictions if subset == "all" else predictions[predictions[subset]]):
            summary = summarize_scores(instances, SCHEMA)
            yield {"subset": subset, "instances": summary.instance_count, **summary.scores}
