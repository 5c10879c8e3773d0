"""The task's per-query scores, its score table and its verdicts."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gogi.arrays import IntArray
from gogi.evaluation.calibration import compute_calibration_error
from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.ranking import Ranks
from gogi.evaluation.score_tables import Row, build_score_table, compute_mean, summarize_scores
from gogi.evaluation.steps import Step
from gogi.evaluation.verdicts import compare_settings
from gogi.io.formats import read_arrow_table
from gogi.io.labeled_tables import LabeledPath

KEY_COLUMNS = ["setting", "vectors", "model", "seed"]


def assign_parent_indices(queries: pd.DataFrame) -> IntArray:
    """Return the resampling unit of each query. The children of one parent tend to succeed or fail together."""
    return np.asarray(pd.factorize(queries["parent_id"], sort=True)[0], np.int64)


SCHEMA = InstanceSchema(
    group_columns=("vectors", "model"),
    instance_columns=("sense_id", "parent_id"),
    metrics={"mrr": "reciprocal_rank", "hits1": "hits1", "hits10": "hits10", "recall": "retrieved"},
    assign_units=assign_parent_indices,
)


def read_ranks(file: LabeledPath, removed_senses: Collection[str] = (), model: str | None = None) -> pd.DataFrame:
    """Read an output of `cross_validate`, and score each query as if `removed_senses` did not exist.

    With `model`, only its rows are read.
    """
    table = read_arrow_table(file.path)
    if model:
        table = table.filter(pc.equal(table["model"], model))
    removed = pa.array(removed_senses, pa.string())
    table = table.filter(pc.invert(pc.or_(pc.is_in(table["sense_id"], removed), pc.is_in(table["parent_id"], removed))))
    better = table["better"].combine_chunks()
    is_retained = pc.invert(pc.is_in(better.flatten(), removed))
    rows = np.asarray(pc.list_parent_indices(better).filter(is_retained))
    queries = (
        table.drop_columns("better").to_pandas().assign(**file.labels, better=np.bincount(rows, minlength=len(table)))
    )
    ranks, is_retrieved = Ranks(queries["better"].to_numpy(), queries["tied"].to_numpy(), rows), queries["retrieved"]
    queries["reciprocal_rank"] = ranks.compute_reciprocal_ranks() * is_retrieved
    for k in (1, 10):
        queries[f"hits{k}"] = ranks.compute_hits_at_k(k) * is_retrieved
    if (queries["part"] == "valid").any():  # a benchmark with its own split scores a sense by its best parent
        best = queries.sort_values("reciprocal_rank", ascending=False, kind="stable").duplicated(["model", "sense_id"])
        first_parents = queries.groupby("sense_id")["parent_id"].transform("min")  # the same in every setting
        queries = queries.assign(parent_id=first_parents)[~best.sort_index()]
    return queries[[*KEY_COLUMNS, *queries.columns.drop(KEY_COLUMNS)]]


def build_placement_table(ranks: pd.DataFrame) -> pd.DataFrame:
    columns = ["queries", *SCHEMA.metrics, "ci_low", "ci_high", "calibration_error", "valid_mrr", "valid_hits1"]
    return build_score_table(ranks, KEY_COLUMNS, _build_score_row).reindex(columns=[*KEY_COLUMNS, *columns])


def build_effect_table(
    files: Sequence[LabeledPath],
    steps: Sequence[Step],
    sense_ids: Mapping[str, Collection[str]],
    is_stochastic: bool,
    partition: str = "test",
) -> pd.DataFrame:
    """Return the reranker's verdicts, on the queries and candidates in both settings' `sense_ids`."""

    def read_common_ranks(step: Step) -> pd.DataFrame:
        removed = sorted(set(sense_ids[step.setting]) ^ set(sense_ids[step.base]))
        step_files = (file for file in files if file.labels["setting"] in (step.setting, step.base))
        tables = (read_ranks(file, removed, "reranker") for file in step_files)
        return pd.concat(table[table["part"] == partition] for table in tables)

    experiments = pd.DataFrame([file.labels for file in files]).assign(model="reranker")
    effects = compare_settings(steps, experiments, read_common_ranks, SCHEMA, is_stochastic)
    return effects.rename(columns={"instances": "queries", "units": "edges"}).assign(split="folds")


def _build_score_row(queries: pd.DataFrame) -> Iterator[Row]:
    test, valid = (queries[queries["part"] == partition] for partition in ("test", "valid"))
    summary, senses = summarize_scores(test, SCHEMA), test.drop_duplicates("sense_id")
    row = {"queries": summary.instance_count, **summary.scores}
    if queries["model"].iloc[0] == "reranker":
        row["calibration_error"] = compute_calibration_error(senses["score"].to_numpy(), senses["correct"].to_numpy())
    yield row | {f"valid_{name}": compute_mean(valid[SCHEMA.metrics[name]].to_numpy()) for name in ("mrr", "hits1")}
