"""Tests whether a task needs the words of the definitions, and withdraws the verdicts that a control invalidates."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from gogi.cleaning.erasure import NO_WORDS
from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.verdicts import CHANGED_NO_TEXT, NOT_VALID, TOO_LITTLE_DATA

LAYOUT = "layout"  # the model name of a task's layout baseline
MIN_COST_FRACTION = 0.5  # of the margin over the best baseline without text, which erasing the words must cost
EXPERIMENT_COLUMNS = ("task", "dataset", "vectors", "model", "split")
_RESULT_COLUMNS = {
    "setting": str,
    "score": float,
    "no_words": float,
    "baseline": str,
    "baseline_score": float,
    "layout": float,
    "layout_hidden": bool,
    "valid": bool,
}


def build_control_table(
    scores: pd.DataFrame,
    schema: InstanceSchema,
    base: str,
    models: Collection[str],
    baselines: Collection[str],
    is_layout_hidden: bool = False,
) -> pd.DataFrame:
    """Return a row for each experiment of `models` that was run under the setting NO_WORDS.

    Args:
        scores: the task's score table, with the rows of NO_WORDS and of `base`, the setting that it erases.
        baselines: the models that read no text, on the same queries as `models`.
    """
    metric = next(iter(schema.metrics))
    columns = list(schema.group_columns)
    rows = []
    for control in scores[(scores["setting"] == NO_WORDS) & scores["model"].isin(models)].to_dict("records"):
        labels = {column: control[column] for column in (*columns, "seed") if column != "model"} | {"setting": base}
        peers = scores[np.logical_and.reduce([scores[column] == value for column, value in labels.items()])]
        score_by_model = dict(zip(peers["model"], peers[metric], strict=True))
        score = score_by_model.get(control["model"], np.nan)
        baseline = max(
            (name for name in baselines if name in score_by_model), key=score_by_model.__getitem__, default=""
        )
        baseline_score = score_by_model.get(baseline, np.nan)
        cost = score - control[metric]
        results = {
            "setting": base,
            "score": score,
            "no_words": control[metric],
            "baseline": baseline,
            "baseline_score": baseline_score,
            "layout": score_by_model.get(LAYOUT, np.nan),
            "layout_hidden": is_layout_hidden,
            "valid": cost > 0 and cost >= MIN_COST_FRACTION * (score - baseline_score),
        }
        rows.append({column: control[column] for column in columns} | results)
    column_types = dict.fromkeys(columns, str) | _RESULT_COLUMNS
    return pd.DataFrame(rows, columns=list(column_types)).astype(column_types)


def apply_controls(effects: pd.DataFrame, controls: pd.DataFrame, leaks: Mapping[str, str]) -> pd.DataFrame:
    """Return `effects` with NOT_VALID where a step leaks or its experiment fails in `controls`.

    `leaks` has the reason for each setting that leaks. The result has the further columns `reason` and `leaks`.
    """
    failed = set(_list_experiments(controls[~controls["valid"]]))
    leak_reasons = [
        leaks.get(setting) or leaks.get(base, "")
        for setting, base in zip(effects["setting"], effects["base"], strict=True)
    ]
    reasons = []
    for verdict, leak_reason, experiment in zip(
        effects["verdict"], leak_reasons, _list_experiments(effects), strict=True
    ):
        reason = leak_reason or ("the task fails its control" if experiment in failed else "")
        reasons.append("" if verdict in (CHANGED_NO_TEXT, TOO_LITTLE_DATA) else reason)
    return effects.assign(
        verdict=effects["verdict"].mask(np.array(reasons, bool), NOT_VALID),
        reason=pd.array(reasons, "str"),
        leaks=np.array(leak_reasons, bool),
    )


def _list_experiments(table: pd.DataFrame) -> list[tuple[str, ...]]:
    return list(table.reindex(columns=EXPERIMENT_COLUMNS).astype(object).fillna("").itertuples(index=False, name=None))
