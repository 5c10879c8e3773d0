"""Selects the setting to use from a task's verdicts."""

from collections.abc import Mapping

import pandas as pd


def recommend_setting(effects: pd.DataFrame, bases: Mapping[str, str | None], scores: Mapping[str, float]) -> str:
    """Return the setting with the largest sum of established differences along its chain of bases.

    Only steps with the verdict `helps` or `hurts` in `effects` count. Of equal settings, the one with the fewest steps
    is returned. `bases` has each setting of the run, and `scores` ranks the settings whose base was not run.
    """
    is_established = effects["verdict"].isin(["helps", "hurts"])
    gains = effects["difference"].where(is_established, 0).groupby(effects["setting"]).mean()

    def compute_sort_key(setting: str) -> tuple[float, int]:
        base = bases[setting]
        if base is None or base not in bases:
            return scores.get(setting, 0), 0
        total, negative_depth = compute_sort_key(base)
        return total + gains.get(setting, 0), negative_depth - 1

    return max(bases, key=compute_sort_key)
