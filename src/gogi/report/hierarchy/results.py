"""The hierarchy task's tables, with the aggregates that several sections of the report use."""

import math

import pandas as pd

from gogi.report.hierarchy.published import find_comparable_rows
from gogi.report.task_report import ReportInputs
from gogi.report.verdicts import TaskTerms, Verdicts, select_task_rows


class MeanScores:
    """The table `hierarchy`, averaged over seeds. A figure that is not given per setting is that of `setting`."""

    def __init__(self, score_table: pd.DataFrame, setting: str) -> None:
        self.setting = setting
        keys = ["split", "setting", "vectors", "model", "subset"]
        self._means = score_table.drop(columns="seed").groupby(keys, sort=False).mean()

    def get_row(self, split: str, setting: str, vectors: str, model: str, subset: str = "all") -> pd.Series:
        """Return the metrics of one experiment on `subset` of the queries: all, leaked or clean."""
        return self._means.loc[split, setting, vectors, model, subset]

    def compute_mean(self, split: str, model: str, subset: str, column: str = "mrr") -> float:
        """Return the mean of `column` for `split`, `model` and `subset` under `setting`, over word vectors."""
        rows = self._means.xs((split, self.setting, model, subset), level=("split", "setting", "model", "subset"))
        return float(rows[column].mean())

    def list_models(self, split: str) -> list[str]:
        """Return the trained models and the baselines that have scores on `split`."""
        return list(self._means.xs(split).index.unique("model"))

    def count_queries(self, split: str, subset: str) -> float:
        """Return the number of test queries in `subset` of `split`, under `setting`."""
        return self.compute_mean(split, "inverse", subset, "queries")

    def compute_leaked_fraction(self, split: str) -> float:
        """Return the fraction of the test queries of `split` whose inverse triple is in the training data."""
        query_count = self.count_queries(split, "all")
        return self.count_queries(split, "leaked") / query_count if query_count else math.nan


class HierarchyResults:
    """The tables and the config of `inputs`, with the mean scores, graph numbers and verdicts computed once."""

    def __init__(self, inputs: ReportInputs) -> None:
        self.tables = tables = inputs.tables
        self.config = config = inputs.config
        self.scores = MeanScores(tables["hierarchy"], inputs.get_recommended_setting("hierarchy"))
        self.graph_numbers = _assign_graph_numbers(tables["ranks"], tables["settings"])
        self.is_secondary = "placement" in tables  # results/model is then that task's
        sense_count = tables["settings"]["senses"].max()
        self.published_rows = find_comparable_rows(config.dictionary, sense_count, config.cleaning)
        self.verdicts = build_hierarchy_verdicts(tables["effects"])


def build_hierarchy_verdicts(effects: pd.DataFrame) -> Verdicts:
    """Return the hierarchy task's verdicts in `effects`."""
    return Verdicts(
        "hierarchy",
        select_task_rows(effects, "hierarchy"),
        query_name="clean test queries",
        unit_name="edges",
        data_advice="Use a larger graph, or a split in which none leaks.",
        experiment_columns=("model", "vectors", "split"),
        is_stochastic=True,
        terms=TaskTerms("hierarchy"),
    )


def _assign_graph_numbers(ranks: pd.DataFrame, settings: pd.DataFrame) -> dict[str, int]:
    """Return a graph number from 1 for each setting, or an empty dict if all settings have the same graph."""
    queries = ranks.query("model == 'inverse'")
    numbers_by_signature: dict[object, int] = {}
    numbers_by_setting = {}
    for row in settings.itertuples():
        held_out = queries.loc[queries["setting"] == row.setting, ["split", "part", "head", "relation", "answer"]]
        signature = row.graph_senses, row.triples, frozenset(held_out.itertuples(index=False, name=None))
        numbers_by_setting[row.setting] = numbers_by_signature.setdefault(signature, len(numbers_by_signature) + 1)
    return numbers_by_setting if len(numbers_by_signature) > 1 else {}
