"""Tests whether a setting improves on its base, from the paired differences of per-instance scores."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from gogi.arrays import DoubleArray, IntArray
from gogi.evaluation.bootstrap import resample_means
from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.steps import Step

ALPHA = 0.05
POWER = 0.8  # the probability with which a true difference of `min_detectable` gets a verdict
NEGLIGIBLE_DIFFERENCE = 0.01
MIN_SEEDS = 3
MIN_UNITS = 10
TOO_LITTLE_DATA = "too little data"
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
        get_test_instances: returns the rows on which the two settings of a step are comparable.
        is_stochastic: whether training depends on a seed. If so, a verdict requires MIN_SEEDS seeds.
    """
    seed_counts = experiments.groupby(list(schema.group_columns), sort=False, as_index=False)["seed"].nunique()
    # Bonferroni correction: the probability of any false verdict in the table is at most ALPHA.
    alpha = ALPHA / max(1, len(seed_counts) * sum(step.senses_changed > 0 for step in steps))
    rows = []
    for step in steps:
        instances = get_test_instances(step)
        for labels in seed_counts.to_dict("records"):
            seed_count = labels.pop("seed")
            after, before = (
                _pivot_scores(instances, labels | {"setting": name}, schema) for name in (step.setting, step.base)
            )
            estimate = _estimate_difference((after - before).dropna(), schema, alpha)
            verdict = get_verdict(
                step, seed_count >= MIN_SEEDS or not is_stochastic, estimate["ci_low"], estimate["ci_high"]
            )
            rows.append(asdict(step) | labels | estimate | {"verdict": verdict, "seeds": seed_count})
    column_types = dict.fromkeys(["setting", "base", *schema.group_columns], str) | _RESULT_COLUMNS
    return pd.DataFrame(rows, columns=list(column_types)).astype(column_types)


def compute_margin_of_error(differences: DoubleArray, units: IntArray, alpha: float) -> float:
    """Return the half-width of the interval of the mean of (instances, seeds) `differences`.

    Units and seeds are both samples. A few seeds estimate their own variance poorly, so each variance has its own
    quantile of Student's t. Welch's pooled quantile is too small whenever the seeds happen to agree.
    """
    components = [(resample_means(differences.mean(axis=1), units).var(), units.max())]
    if (seed_count := differences.shape[1]) > 1:
        components.append((differences.mean(axis=0).var(ddof=1) / seed_count, seed_count - 1))
    return math.sqrt(sum(stdtrit(degrees, 1 - alpha / 2) ** 2 * variance for variance, degrees in components))


def _pivot_scores(instances: pd.DataFrame, labels: Mapping[str, str], schema: InstanceSchema) -> pd.DataFrame:
    """Return the (instances, seeds) primary scores of the rows that match `labels`."""
    matches = instances[np.logical_and.reduce([instances[column] == value for column, value in labels.items()])]
    return matches.pivot(index=list(schema.instance_columns), columns="seed", values=schema.primary_column)


def _estimate_difference(differences: pd.DataFrame, schema: InstanceSchema, alpha: float) -> dict[str, float]:
    """Return the mean of `differences` and its interval, which is NaN with fewer than MIN_UNITS units."""
    values, units = differences.to_numpy(), schema.assign_units(differences.index.to_frame())
    unit_count = len(np.unique(units))
    mean = values.mean() if unit_count else np.nan
    margin = compute_margin_of_error(values, units, alpha) if unit_count >= MIN_UNITS else np.nan
    interval = {"ci_low": mean - margin, "ci_high": mean + margin}
    interval["min_detectable"] = margin * (1 + ndtri(POWER) / ndtri(1 - alpha / 2))
    return {"difference": mean, **interval, "instances": len(values), "units": unit_count}


def get_verdict(step: Step, has_enough_seeds: bool, low: float, high: float) -> str:
    if not step.senses_changed:
        return "changed no text"
    if math.isnan(low):
        return TOO_LITTLE_DATA
    if has_enough_seeds and (low > 0 or high < 0):
        return "helps" if low > 0 else "hurts"
    if has_enough_seeds and max(-low, high) <= NEGLIGIBLE_DIFFERENCE:
        return "no effect"
    return "can't tell"
