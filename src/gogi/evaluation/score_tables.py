"""Aggregates per-instance scores into a table with confidence intervals."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gogi.arrays import DoubleArray
from gogi.evaluation.bootstrap import compute_confidence_interval
from gogi.evaluation.instances import InstanceSchema

Row = dict[str, Any]


class Summary(NamedTuple):
    instance_count: int
    unit_count: int
    scores: dict[str, float]  # each metric, then `ci_low` and `ci_high` of the primary one


def build_score_table(
    instances: pd.DataFrame, key_columns: Sequence[str], build_rows: Callable[[pd.DataFrame], Iterable[Row]]
) -> pd.DataFrame:
    """Return the rows that `build_rows` makes of each experiment's `instances`, labeled with its `key_columns`."""
    return pd.DataFrame(
        dict(zip(key_columns, key, strict=True)) | row
        for key, experiment in instances.groupby(list(key_columns), sort=False, dropna=False)
        for row in build_rows(experiment)
    )


def summarize_scores(instances: pd.DataFrame, schema: InstanceSchema) -> Summary:
    """Average each metric of `schema` over `instances`. Without instances, every score is NaN."""
    units = schema.assign_units(instances)
    scores = {name: compute_mean(instances[column].to_numpy()) for name, column in schema.metrics.items()}
    scores["ci_low"], scores["ci_high"] = compute_confidence_interval(
        instances[schema.primary_column].to_numpy(), units
    )
    return Summary(len(instances), len(np.unique(units)), scores)


def compute_mean(values: DoubleArray) -> float:
    return float(values.mean()) if len(values) else np.nan
