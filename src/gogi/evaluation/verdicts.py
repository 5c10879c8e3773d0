"""Tests whether a setting improves on its base, from the paired differences of per-instance scores."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.special import ndtri

from gogi.arrays import IntArray
from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.intervals import ALPHA, compute_margin_of_error, compute_zero_count_margin
from gogi.evaluation.replicates import MIN_SEEDS
from gogi.evaluation.steps import Step

POWER = 0.8  # the probability with which a true difference of `min_detectable` gets a verdict
NEGLIGIBLE_DIFFERENCE = 0.01
MIN_UNITS = 10
CHANGED_NO_TEXT = "changed no text"
TOO_LITTLE_DATA = "too little data"
NOT_VALID = "not valid"
_RESULT_COLUMNS = {
    "senses_changed": int,
    **dict.fromkeys(["difference", "ci_low", "ci_high"], float),
    "verdict": str,
    "instances": int,
    "seeds": int,
    "same_graph": bool,
    "units": int,
    "min_detectable": float,
}


def compare_settings(
    steps: Sequence[Step],
    experiments: pd.DataFrame,
    get_test_instances: Callable[[Step], pd.DataFrame],
    schema: InstanceSchema,
    is_stochastic: bool = True,
) -> pd.DataFrame:
    """Return a difference, its interval and a verdict for each of `steps` and each group of `experiments`.

    Args:
        experiments: has `seed` and the group columns of `schema`.
        get_test_instances: returns the rows on which the two settings of a step are comparable. With a
            column `replicate`, the interval includes the variance between replicates.
        is_stochastic: whether training depends on a seed. If so, a verdict requires MIN_SEEDS seeds.
    """
    seed_counts = experiments.groupby(list(schema.group_columns), sort=False, as_index=False)["seed"].nunique()
    # Bonferroni correction, for the probability of any false verdict in the table.
    alpha = ALPHA / max(1, len(seed_counts) * sum(step.senses_changed > 0 for step in steps))
    rows = []
    for step in steps:
        instances = get_test_instances(step)
        for labels in seed_counts.to_dict("records"):
            seed_count = labels.pop("seed")
            after, before = (_select_rows(instances, labels | {"setting": name}) for name in (step.setting, step.base))
            estimate = _estimate_difference(after, before, schema, alpha, step.senses_changed > 0)
            verdict = get_verdict(
                step, seed_count >= MIN_SEEDS or not is_stochastic, estimate["ci_low"], estimate["ci_high"]
            )
            rows.append(asdict(step) | labels | estimate | {"verdict": verdict, "seeds": seed_count})
    column_types = dict.fromkeys(["setting", "base", *schema.group_columns], str) | _RESULT_COLUMNS
    return pd.DataFrame(rows, columns=list(column_types)).astype(column_types)


def get_verdict(step: Step, has_enough_seeds: bool, low: float, high: float) -> str:
    """Return the verdict on the interval from `low` to `high`. `apply_controls` may replace it by NOT_VALID."""
    if not step.senses_changed:
        return CHANGED_NO_TEXT
    if math.isnan(low):
        return TOO_LITTLE_DATA
    if has_enough_seeds and max(-low, high) <= NEGLIGIBLE_DIFFERENCE:
        return "no effect"
    if has_enough_seeds and (low > 0 or high < 0):
        return "helps" if low > 0 else "hurts"
    return "can't tell"


def _select_rows(instances: pd.DataFrame, labels: Mapping[str, str]) -> pd.DataFrame:
    return instances[np.logical_and.reduce([instances[column] == value for column, value in labels.items()])]


def _estimate_difference(
    after: pd.DataFrame, before: pd.DataFrame, schema: InstanceSchema, alpha: float, is_changed: bool
) -> dict[str, float]:
    """Return the mean difference on the common instances, and its interval, which is NaN below MIN_UNITS units."""
    keys = list(schema.instance_columns)
    after_scores, before_scores = (
        rows.pivot(index=keys, columns="seed", values=schema.primary_column) for rows in (after, before)
    )
    differences = (after_scores - before_scores).dropna()
    values = differences.to_numpy()
    instances = differences.index.to_frame(index=False)
    units = schema.assign_units(instances)
    unit_count = len(np.unique(units))
    mean = values.mean() if unit_count else np.nan
    margin = np.nan
    if unit_count >= MIN_UNITS:
        margin = compute_margin_of_error(values, units, alpha, _list_replicate_assignments(instances, [after, before]))
        if is_changed and not values.any():
            margin = compute_zero_count_margin(len(values))
    interval = {"ci_low": mean - margin, "ci_high": mean + margin}
    interval["min_detectable"] = margin * (1 + ndtri(POWER) / ndtri(1 - alpha / 2))
    return {"difference": mean, **interval, "instances": len(values), "units": unit_count}


def _list_replicate_assignments(instances: pd.DataFrame, sides: Sequence[pd.DataFrame]) -> list[IntArray]:
    """Return the replicate of each of `instances` on each of `sides`. Sides with equal folds give one array."""
    keys = list(instances.columns)
    assignments: list[IntArray] = []
    for rows in sides:
        if "replicate" in rows:
            replicates = instances.merge(rows[[*keys, "replicate"]].drop_duplicates(keys))["replicate"].to_numpy()
            if not any(np.array_equal(replicates, other) for other in assignments):
                assignments.append(replicates)
    return assignments
