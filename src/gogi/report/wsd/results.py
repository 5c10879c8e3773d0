"""The WSD task's tables, with the aggregates that several parts of the report use."""

import pandas as pd

from gogi.report.task_report import ReportInputs
from gogi.report.verdicts import TaskTerms, Verdicts, select_task_rows

WSD_MODEL, RANDOM, FIRST_SENSE = "wsd", "random", "first-sense"
_ENCODER_PREFIX = "ewise-"
_SCORE_COLUMNS = ["instances", "f1", "ci_low", "ci_high"]
_TERMS = TaskTerms("WSD", "results/wsd/model", "F1", "instances", "lemmas", uses_common_candidates=False)


class WsdResults:
    """The tables in `inputs`. `scored_datasets` names the test data sets that were not skipped, in config order."""

    def __init__(self, inputs: ReportInputs) -> None:
        config, table, datasets = inputs.config, inputs.tables["wsd"], inputs.tables["wsd_datasets"]
        self.config, self.settings, self.vectors = config, config.cleaning.run, config.vectors.run[0]
        self.recommended_setting = inputs.get_recommended_setting("wsd")  # that of results/wsd/model
        self.predictions = inputs.tables["wsd_predictions"]
        self.datasets, self.test_datasets = datasets, datasets[datasets["role"] == "test"]
        self.scored_datasets: list[str] = list(self.test_datasets.query("instances > 0")["dataset"])
        self.subsets: list[str] = list(table["subset"].unique())
        experiments = table[["model", "vectors"]].drop_duplicates().itertuples(index=False, name=None)
        self.encoders: list[tuple[str, str]] = [key for key in experiments if key[0].startswith(_ENCODER_PREFIX)]
        self.baselines: list[str] = [
            model for model in table["model"].unique() if model != WSD_MODEL and not model.startswith(_ENCODER_PREFIX)
        ]
        self.verdicts = Verdicts(
            "wsd",
            select_task_rows(inputs.tables["effects"], "wsd"),
            query_name="test instances",
            unit_name="lemmas",
            data_advice="Use a data set with more lemmas.",
            experiment_columns=("dataset",) if len(self.scored_datasets) > 1 else (),
            is_stochastic=config.is_wsd_stochastic,
            terms=_TERMS,
        )
        self._means = table.groupby(["dataset", "setting", "model", "subset", "vectors"])[_SCORE_COLUMNS].mean()

    def get_scores(
        self, dataset: str, setting: str, model: str = WSD_MODEL, subset: str = "all", vectors: str | None = None
    ) -> pd.Series:
        """Return the means over seeds, by default for the first word vectors. They are NaN without instances."""
        key = dataset, setting, model, subset, vectors or self.vectors
        if key not in self._means.index:
            return pd.Series(float("nan"), self._means.columns)
        return self._means.loc[key]

    def find_best_baseline(self, dataset: str, setting: str) -> str:
        return max(self.baselines, key=lambda model: self.get_scores(dataset, setting, model).f1)
