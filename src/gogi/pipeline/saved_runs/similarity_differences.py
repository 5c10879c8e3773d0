"""Paired differences of the Pearson correlation between two saved runs."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from gogi.evaluation.bootstrap import resample_means
from gogi.evaluation.intervals import ALPHA
from gogi.evaluation.steps import Step
from gogi.evaluation.verdicts import MIN_UNITS, get_verdict
from gogi.pipeline.saved_runs.directory import SavedRun
from gogi.pipeline.saved_runs.ranking_differences import SAME_SCORES
from gogi.tasks.similarity.correlations import MIN_PAIRS, compute_pearson_from_moments

_HEADLINE_PROTOCOLS = {"word": "paper", "SynsetMax": "paper", "LassoCV+v": "paper", "combined": "strict"}
_EXPERIMENT_COLUMNS = ["dataset", "vectors", "method"]
_PAIR_COLUMNS = ["word1", "word2", "gold", "occurrence"]
_STEP = Step("second", "first", senses_changed=1, same_graph=True)


def compare_correlations(first: SavedRun, second: SavedRun) -> list[dict[str, Any]]:
    """Return a row for each data set, vector set and headline method, on the word pairs that both runs scored."""
    pairs = _read_predictions(first, "first").merge(
        _read_predictions(second, "second"), on=[*_EXPERIMENT_COLUMNS, *_PAIR_COLUMNS]
    )
    experiments = pairs.groupby(_EXPERIMENT_COLUMNS, sort=False)
    alpha = ALPHA / max(1, experiments.ngroups)  # Bonferroni correction
    return [
        {"dataset": dataset, "vectors": vectors, "model": method} | _estimate_difference(rows.dropna(), alpha)
        for (dataset, vectors, method), rows in experiments
    ]


def _read_predictions(run: SavedRun, column: str) -> pd.DataFrame:
    """Return the headline predictions as `column`. Rows with a `model` are those of a trained sense encoder."""
    table = run.read_table("predictions")
    table = table[table["model"].isna() & (table["protocol"] == table["method"].map(_HEADLINE_PROTOCOLS))]
    # A data set can repeat a pair, and row numbers shift when its file is edited.
    occurrence = table.groupby([*_EXPERIMENT_COLUMNS, "word1", "word2", "gold"]).cumcount()
    table = table.assign(occurrence=occurrence, **{column: table["predicted"]})
    return table[[*_EXPERIMENT_COLUMNS, *_PAIR_COLUMNS, column]]


def _estimate_difference(pairs: pd.DataFrame, alpha: float) -> dict[str, Any]:
    """Both correlations are computed on each resample of `pairs`, so that the pairs' own variance cancels."""
    values = pairs[["gold", "first", "second"]].to_numpy(float)
    first = second = margin = np.nan
    if len(values) >= MIN_PAIRS and (np.ptp(values, axis=0) >= 1e-6).all():
        gold, *predictions = ((values - values.mean(axis=0)) / values.std(axis=0)).T
        moments = [np.stack([gold, y, gold * gold, y * y, gold * y], axis=1) for y in predictions]
        first, second = (float(np.mean(gold * y)) for y in predictions)
        if len(values) >= MIN_UNITS:
            means = resample_means(np.hstack(moments), np.arange(len(values)))  # (resamples, 10)
            differences = compute_pearson_from_moments(means[:, 5:]) - compute_pearson_from_moments(means[:, :5])
            margin = stdtrit(len(values) - 1, 1 - alpha / 2) * np.nanstd(differences)
    low, high = second - first - margin, second - first + margin
    is_same = len(values) > 0 and np.allclose(values[:, 1], values[:, 2], rtol=0, atol=1e-9)
    scores = {"first": first, "second": second, "difference": second - first, "ci_low": low, "ci_high": high}
    return scores | {
        "instances": len(values),
        "verdict": SAME_SCORES if is_same else get_verdict(_STEP, True, low, high),
    }
