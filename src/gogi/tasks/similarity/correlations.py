"""The task's score table: correlations of the predictions with the gold scores."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gogi.arrays import DoubleArray
from gogi.evaluation.bootstrap import compute_confidence_interval
from gogi.evaluation.score_tables import Row, build_score_table
from gogi.tasks.similarity.measures import MEASURES

KEY_COLUMNS = ["dataset", "vectors", "setting", "model", "split", "seed", "method", "protocol"]
MIN_PAIRS = 3


def build_correlation_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return a row per experiment. A group of a data set, such as its verbs, has rows as the data set `name_group`."""
    return build_score_table(predictions, KEY_COLUMNS, _build_group_rows).astype({"seed": "Int64"})


def compute_correlations(gold: pd.Series, predicted: pd.Series, method: str) -> Row:
    """Correlate the pairs that have a prediction. If that is impossible, `undefined` gives the reason."""
    is_scored = predicted.notna().to_numpy()
    x, y = gold.to_numpy()[is_scored], predicted.to_numpy()[is_scored]
    row, reason = dict.fromkeys(["pearson", "spearman", "ci_low", "ci_high"], np.nan), ""
    if len(x) < MIN_PAIRS:
        reason = "too few pairs have vectors" if method in MEASURES else "too few pairs to train on"
    elif np.ptp(x) == 0:
        reason = "the gold scores are all the same"
    elif np.ptp(y) < 1e-6:
        reason = "the prediction is constant"
    else:
        row["pearson"] = np.corrcoef(x, y)[0, 1]
        row["spearman"] = np.corrcoef(pd.Series(x).rank(), pd.Series(y.round(6)).rank())[0, 1]
        x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
        moments = np.stack([x, y, x * x, y * y, x * y], axis=1)
        row["ci_low"], row["ci_high"] = compute_confidence_interval(
            moments, np.arange(len(x)), compute_pearson_from_moments
        )
    return row | {"scored": len(x), "total": len(gold), "undefined": reason}


def _build_group_rows(pairs: pd.DataFrame) -> Iterator[Row]:
    dataset, method = pairs["dataset"].iloc[0], pairs["method"].iloc[0]
    yield compute_correlations(pairs["gold"], pairs["predicted"], method)
    if pairs["group"].nunique() > 1:
        for group, rows in pairs.groupby("group")[["gold", "predicted"]]:
            if group:
                yield {"dataset": f"{dataset}_{group}"} | compute_correlations(rows["gold"], rows["predicted"], method)


def compute_pearson_from_moments(moments: DoubleArray) -> DoubleArray:
    """Return the correlation for each row of the means of x, y, x², y² and xy. It is NaN where x or y is constant."""
    x, y, xx, yy, xy = moments.T
    variance_product = (xx - x**2) * (yy - y**2)
    pearson: DoubleArray = (xy - x * y) / np.sqrt(np.where(variance_product > 1e-12, variance_product, np.nan))
    return pearson
