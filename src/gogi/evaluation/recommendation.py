"""Selects the setting to use, from the verdicts of all tasks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

ALL_TASKS = "all"  # in the table `recommendation`, the `task` of the run's own recommendation


@dataclass(frozen=True)
class SettingSelector:
    """A setting's chain is the steps that lead to it from its root, the first of its bases that was run."""

    effects: pd.DataFrame  # with the columns `task`, `setting`, `verdict` and `difference`
    bases: Mapping[str, str | None]  # of each setting of the run
    root_scores: Mapping[str, float]  # these rank the roots, which no step compares
    leaking_settings: Collection[str] = ()  # at least one root is not among these

    def recommend_setting(self, task: str = ALL_TASKS) -> str:
        """Return the eligible setting whose chain has the largest sum of differences that help, in `task` or in all.

        Of equal settings, a task gets the recommendation of all tasks, or else the one with the fewest steps.
        """
        effects = self._select_effects(task)
        differences = effects["difference"].where(effects["verdict"] == "helps", 0)
        gains = differences.groupby([effects["setting"], effects["task"]]).mean().groupby("setting").sum()
        preferred = None if task == ALL_TASKS else self.recommend_setting()

        def compute_sort_key(setting: str) -> tuple[float, bool, int]:
            *steps, root = self.list_chain(setting)
            total = self.root_scores.get(root, 0) + sum(gains.get(step, 0) for step in reversed(steps))
            return total, setting == preferred, -len(steps)

        return max(self.list_eligible_settings(task), key=compute_sort_key)

    def list_eligible_settings(self, task: str = ALL_TASKS) -> list[str]:
        """Return the settings whose chain has no leak, and no step that hurts in `task` or in any."""
        effects = self._select_effects(task)
        excluded = {*self.leaking_settings, *effects.loc[effects["verdict"] == "hurts", "setting"]}
        return [setting for setting in self.bases if excluded.isdisjoint(self.list_chain(setting))]

    def list_chain(self, setting: str) -> list[str]:
        """Return `setting`, followed by its bases up to its root."""
        base = self.bases[setting]
        return [setting, *(self.list_chain(base) if base is not None and base in self.bases else [])]

    def _select_effects(self, task: str) -> pd.DataFrame:
        return self.effects if task == ALL_TASKS else self.effects[self.effects["task"] == task]
