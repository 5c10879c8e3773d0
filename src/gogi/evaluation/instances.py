"""What a task provides for evaluation: a table of per-instance scores, and its resampling units."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from gogi.arrays import IntArray


@dataclass(frozen=True)
class InstanceSchema:
    """Describes a table with a row per experiment and instance. It also has the columns `setting` and `seed`."""

    group_columns: tuple[str, ...]  # with `setting` and `seed`, these identify an experiment
    instance_columns: tuple[str, ...]  # these identify an instance, in every experiment
    metrics: Mapping[str, str]  # each metric's name, and the column that it averages. The first is the primary one
    assign_units: Callable[[pd.DataFrame], IntArray]  # from the instance columns, each row's unit, numbered from 0

    @property
    def primary_column(self) -> str:
        return next(iter(self.metrics.values()))
