"""The task's score table and verdicts, from its ranks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from gogi.arrays import IntArray
from gogi.evaluation.controls import build_control_table
from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.score_tables import Row, build_score_table, compute_mean, summarize_scores
from gogi.evaluation.steps import Step
from gogi.evaluation.verdicts import compare_settings
from gogi.io.labeled_tables import LabeledPath, concatenate_tables
from gogi.tasks.hierarchy.validation import get_selection_mask

KEY_COLUMNS = ["setting", "vectors", "model", "split", "seed"]


def assign_edge_indices(queries: pd.DataFrame) -> IntArray:
    """Return the resampling unit of each query. The two to four queries of an edge succeed or fail together."""
    endpoints = np.sort(queries[["head", "answer"]].to_numpy(str), axis=1)
    return np.unique(endpoints, axis=0, return_inverse=True)[1].ravel()


SCHEMA = InstanceSchema(
    group_columns=("vectors", "model", "split"),
    instance_columns=("head", "relation", "answer"),
    metrics={"mrr": "reciprocal_rank", "hits1": "hits1", "hits3": "hits3", "hits10": "hits10"},
    assign_units=assign_edge_indices,
)


def build_hierarchy_table(ranks: pd.DataFrame, selection: str = "disjoint") -> pd.DataFrame:
    """Aggregate `ranks` by experiment and subset. `selection` determines the queries of `valid_mrr`."""
    return build_score_table(ranks, KEY_COLUMNS, partial(_build_subset_rows, selection=selection))


def build_effect_table(
    ranks: pd.DataFrame, steps: Sequence[Step], models: Sequence[str], common_ranks: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """Return a verdict on the clean test queries for each of `steps`, vectors, split and one of `models`.

    A step within one graph is tested on `ranks`. Any other is tested on `common_ranks[step.setting]`, which holds
    the output of `rank_common_queries` for both of its settings.
    """
    model_ranks = ranks[ranks["model"].isin(models)]

    def get_clean_test_ranks(step: Step) -> pd.DataFrame:
        table = model_ranks if step.same_graph else common_ranks[step.setting]
        return table[(table["part"] == "test") & ~table["leaked"]]

    effects = compare_settings(steps, model_ranks, get_clean_test_ranks, SCHEMA)
    return effects.rename(columns={"instances": "queries", "units": "edges"})


def build_hierarchy_controls(
    scores: pd.DataFrame, control_files: Sequence[LabeledPath], control_base: str, models: Sequence[str]
) -> pd.DataFrame:
    """Compare the `scores` of `control_base` with the ranks of its no-words control, on the clean test queries."""
    if control_files:
        scores = pd.concat([scores, build_hierarchy_table(concatenate_tables(control_files, KEY_COLUMNS))])
    clean_scores = scores[scores["subset"] == "clean"]
    return build_control_table(clean_scores, SCHEMA, control_base, models, ["graph-prior", "same-headword"])


def _build_subset_rows(queries: pd.DataFrame, selection: str) -> Iterator[Row]:
    is_test, is_leaked = (queries["part"] == "test").to_numpy(), queries["leaked"].to_numpy()
    is_selection = ~is_test & get_selection_mask(queries["in_test"].to_numpy(), selection)
    reciprocal_ranks, to_parent = queries["reciprocal_rank"].to_numpy(), queries["to_parent"].to_numpy()
    for subset, is_member in (("all", np.ones_like(is_leaked)), ("leaked", is_leaked), ("clean", ~is_leaked)):
        test_mask, selection_mask = is_member & is_test, is_member & is_selection
        summary = summarize_scores(queries[test_mask], SCHEMA)
        yield {
            "subset": subset,
            "queries": summary.instance_count,
            **summary.scores,
            "mrr_to_parent": compute_mean(reciprocal_ranks[test_mask & to_parent]),
            "mrr_to_child": compute_mean(reciprocal_ranks[test_mask & ~to_parent]),
            "valid_mrr": compute_mean(reciprocal_ranks[selection_mask]),
            "valid_queries": int(selection_mask.sum()),
            "edges": summary.unit_count,
        }
