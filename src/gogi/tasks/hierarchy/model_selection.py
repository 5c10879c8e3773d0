"""Validation scores that are comparable between models of different graphs, to choose `results/model`."""

from collections.abc import Mapping

import pandas as pd


def compute_selection_scores(
    scores: pd.DataFrame, bases: Mapping[str, str | None], common_ranks: Mapping[str, pd.DataFrame]
) -> pd.Series:
    """Return the `valid_mrr` of each row of `scores`, plus an offset for its setting's graph.

    A smaller graph has fewer candidates, and so a higher MRR. For each step that changes the graph, the offset replaces
    the step's mean difference by its difference on the common validation queries in `common_ranks[setting]`.
    """
    mean_scores = scores.groupby("setting")["valid_mrr"].mean()

    def compute_offset(setting: str) -> float:
        base = bases[setting]
        if base is None or base not in bases:
            return 0
        ranks, unadjusted_difference = common_ranks.get(setting), mean_scores[setting] - mean_scores[base]
        if ranks is None or ranks.columns.empty or pd.isna(unadjusted_difference):
            return compute_offset(base)
        common_scores = ranks[ranks["part"] == "valid"].groupby("setting")["reciprocal_rank"].mean()
        common_difference = common_scores.get(setting, 0) - common_scores.get(base, 0)
        return float(compute_offset(base) + common_difference - unadjusted_difference)

    return scores["valid_mrr"] + scores["setting"].map({setting: compute_offset(setting) for setting in bases})
