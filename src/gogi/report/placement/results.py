"""The placement task's tables, with the aggregates that several parts of the report use."""

import pandas as pd

from gogi.inference.model_directory import RERANKER
from gogi.report.controls import is_layout_hidden
from gogi.report.task_report import ReportInputs
from gogi.report.verdicts import TaskTerms, Verdicts, select_task_rows


class PlacementResults:
    """The tables in `inputs`. `recommended_setting` is that of results/model."""

    def __init__(self, inputs: ReportInputs) -> None:
        config, table = inputs.config, inputs.tables["placement"]
        self.config, self.settings = config, config.cleaning.run
        self.vectors: list[str] = config.placement.vectors or config.vectors.run[:1]
        self.recommended_setting = inputs.get_recommended_setting("placement")
        self.is_layout_hidden = is_layout_hidden(inputs)
        self.has_queries = bool(len(table) and table["queries"].any())
        self.has_own_split = bool(table["valid_mrr"].notna().any())
        self.baselines: list[str] = [model for model in table["model"].unique() if model != RERANKER]
        self._means = table.drop(columns="seed").groupby(["setting", "vectors", "model"], sort=False).mean()
        self.verdicts = Verdicts(
            "placement",
            select_task_rows(inputs.tables["effects"], "placement"),
            query_name="test queries",
            unit_name="parents",
            data_advice="Use a dictionary with more edges.",
            experiment_columns=("vectors",) if len(self.vectors) > 1 else (),
            is_stochastic=config.transformer.fine_tune,
            terms=TaskTerms("placement", "results/model"),
            is_selected_by_validation=self.has_own_split,
        )

    @property
    def has_different_graphs(self) -> bool:
        return bool(self._means["queries"].nunique() > 1 or not self.verdicts.effects["same_graph"].all())

    def get_scores(self, setting: str, model: str = RERANKER, vectors: str | None = None) -> pd.Series:
        """Return the means over seeds, by default for the first word vectors. They are NaN without queries."""
        key = setting, vectors or self.vectors[0], model
        if key not in self._means.index:
            return pd.Series(float("nan"), self._means.columns)
        return self._means.loc[key]
