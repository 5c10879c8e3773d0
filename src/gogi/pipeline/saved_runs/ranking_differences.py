"""Paired differences between two saved runs, in the tasks that rank candidates."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gogi.evaluation.instances import InstanceSchema
from gogi.evaluation.replicates import MIN_SEEDS
from gogi.evaluation.steps import Step
from gogi.evaluation.verdicts import TOO_LITTLE_DATA, compare_settings
from gogi.pipeline.saved_runs.directory import SavedRun
from gogi.tasks.hierarchy import scores as hierarchy_scores
from gogi.tasks.placement import scores as placement_scores
from gogi.tasks.wsd import scores as wsd_scores

NOT_COMPARABLE, SAME_SCORES = "not comparable", "same scores"
_DICTIONARY_KEYS = ("dictionary.format", "dictionary.language", "dictionary.headwords")


@dataclass(frozen=True)
class RankingTask:
    name: str
    table: str
    schema: InstanceSchema
    candidate_keys: tuple[str, ...]  # the config keys that select the candidates
    size_columns: tuple[str, ...]  # the columns of the table `settings` that count them
    query_keys: tuple[str, ...]  # the config keys that select other queries from the same graph
    has_edge_queries: bool = True  # if so, different queries imply different graphs


PLACEMENT = RankingTask("placement", "placement_ranks", placement_scores.SCHEMA, _DICTIONARY_KEYS, ("senses",), ())
HIERARCHY = RankingTask(
    "hierarchy",
    "ranks",
    hierarchy_scores.SCHEMA,
    candidate_keys=(*_DICTIONARY_KEYS, "dictionary.graph"),
    size_columns=("graph_senses", "triples"),
    query_keys=("hierarchy.split_seed",),
)
WSD = RankingTask(
    "wsd",
    "wsd_predictions",
    # Instance ids recur between files, and two runs can give one data set name to different files.
    replace(wsd_scores.SCHEMA, instance_columns=(*wsd_scores.SCHEMA.instance_columns, "text", "start")),
    candidate_keys=_DICTIONARY_KEYS,
    size_columns=(),  # an instance whose sense is dropped counts as wrong, so the F1 remains comparable
    query_keys=(),
    has_edge_queries=False,
)


def compare_rankings(
    task: RankingTask, first: SavedRun, second: SavedRun, changed_inputs: Collection[str]
) -> tuple[list[dict[str, Any]], list[str]]:
    """Return a row for each experiment of `task` in both runs, and notes on the rows that have no verdict.

    `changed_inputs` holds the roles of the inputs whose hashes differ.
    """
    runs, schema = (first, second), task.schema
    tables = [_read_test_queries(task, run) for run in runs]
    stochastic_flags = [_is_stochastic(task, run) for run in runs]
    rows, notes, paired_tables, steps = {}, [], [], []
    for settings in _pair_settings(*tables):
        label = " → ".join(dict.fromkeys(settings))
        groups = [_group_experiments(table, name, schema) for table, name in zip(tables, settings, strict=True)]
        if not (common_keys := [key for key in groups[0] if key in groups[1]]):
            continue
        step = Step(f"second {label}", f"first {label}", senses_changed=1, same_graph=True)
        steps.append(step)
        cause = _describe_candidate_difference(task, runs, settings, changed_inputs)
        has_same_split = all(first.config.get(key) == second.config.get(key) for key in task.query_keys)
        if not cause and task.has_edge_queries and has_same_split:
            query_sets = ([_get_query_set(group[key], schema) for key in common_keys] for group in groups)
            cause = "the graphs have different edges" if next(query_sets) != next(query_sets) else ""
        if cause:
            notes.append(f"the scores of {label} are not comparable, because the candidates differ: {cause}.")
        for key in common_keys:
            pairs = _pair_queries(groups[0][key], groups[1][key], schema, stochastic_flags)
            row = dict(zip(schema.group_columns, key, strict=True))
            for setting, column in ((step.base, "first"), (step.setting, "second")):
                columns = {schema.primary_column: pairs[column], "replicate": pairs[f"{column}_replicate"]}
                paired_tables.append(pairs.assign(**row, setting=setting, **columns))
            row |= {"setting": label, "first": pairs["first"].mean(), "second": pairs["second"].mean()}
            if cause:
                row |= {"verdict": NOT_COMPARABLE, "ci_low": np.nan, "ci_high": np.nan}
            elif len(pairs) and pairs["first"].equals(pairs["second"]):
                row["verdict"] = SAME_SCORES
            rows[step.setting, *key] = row
    if not rows:
        return [], notes

    instances, estimates = pd.concat(paired_tables, ignore_index=True), {}
    if len(instances):
        effects = compare_settings(steps, instances, lambda step: instances, schema, any(stochastic_flags))
        estimates = effects.set_index(["setting", *schema.group_columns]).to_dict("index")
    no_estimate = {"instances": 0, "verdict": TOO_LITTLE_DATA}
    results = [estimates.get(key, no_estimate) | row for key, row in rows.items()]
    if any(stochastic_flags) and any(row["verdict"] == "can't tell" and row["seeds"] < MIN_SEEDS for row in results):
        notes.append(f"a verdict requires {MIN_SEEDS} seeds in each run. Set `hierarchy.seeds: [0, 1, 2]`.")
    return results, notes


def _is_stochastic(task: RankingTask, run: SavedRun) -> bool:
    if task is WSD:
        return run.manifest.is_wsd_stochastic
    return task is HIERARCHY or bool(run.config.get("transformer.fine_tune"))


def _read_test_queries(task: RankingTask, run: SavedRun) -> pd.DataFrame:
    """Return the test queries of gogi's own models, without the baselines and the leaked queries."""
    table = run.read_table(task.table)
    if task is WSD:
        return table
    is_retained = table["part"] == "test"
    if task is HIERARCHY:
        is_retained &= table["model"].isin(run.config["hierarchy.models"]) & ~table["leaked"]
    return table[is_retained]


def _pair_settings(first: pd.DataFrame, second: pd.DataFrame) -> list[tuple[str, str]]:
    first_names, second_names = list(first["setting"].unique()), list(second["setting"].unique())
    if len(first_names) == len(second_names) == 1:
        return [(first_names[0], second_names[0])]
    return [(name, name) for name in first_names if name in second_names]


def _group_experiments(table: pd.DataFrame, setting: str, schema: InstanceSchema) -> dict[Any, pd.DataFrame]:
    return dict(list(table[table["setting"] == setting].groupby(list(schema.group_columns), sort=False)))


def _get_query_set(queries: pd.DataFrame, schema: InstanceSchema) -> set[tuple[str, ...]]:
    return set(zip(*(queries[column].tolist() for column in schema.instance_columns), strict=True))


def _describe_candidate_difference(
    task: RankingTask, runs: tuple[SavedRun, SavedRun], settings: tuple[str, str], changed_inputs: Collection[str]
) -> str:
    """Return why the candidates of the two `settings` can differ, or an empty string."""
    first, second = runs
    is_built_in = not first.config.get("dictionary.path")
    if "dictionary" in changed_inputs or (is_built_in and "nltk_data" in changed_inputs):
        return "the dictionaries have different hashes"
    for key in task.candidate_keys:
        if first.config.get(key) != second.config.get(key):
            return f"`{key}` differs"
    sizes = [
        run.read_table("settings").set_index("setting").loc[name] for run, name in zip(runs, settings, strict=True)
    ]
    for column in task.size_columns:
        if sizes[0][column] != sizes[1][column]:
            return f"`{column}` is {sizes[0][column]} and {sizes[1][column]}"
    return ""


def _pair_queries(
    first: pd.DataFrame, second: pd.DataFrame, schema: InstanceSchema, stochastic_flags: list[bool]
) -> pd.DataFrame:
    """Return the scores `first` and `second` of each common query and pair of seeds, which `seed` numbers."""
    first_seeds, second_seeds = set(first["seed"]), set(second["seed"])
    # Equal seeds share their initialization. Any others are independent samples, so they pair in any order.
    seed_lists = [
        sorted(first_seeds & second_seeds) + sorted(seeds - (first_seeds & second_seeds))
        for seeds in (first_seeds, second_seeds)
    ]
    seed_count = max(map(len, seed_lists))
    tables = []
    for name, table, seeds, is_stochastic in zip(
        ("first", "second"), (first, second), seed_lists, stochastic_flags, strict=True
    ):
        scores = table[list(schema.instance_columns)].assign(**{name: table[schema.primary_column].astype(float)})
        scores[f"{name}_replicate"] = table.get("replicate", 0)  # a table without this column has one replicate
        paired_seeds = seeds if is_stochastic else seeds[:1] * seed_count  # a deterministic score holds for any seed
        tables.append(
            pd.concat(scores[table["seed"] == seed].assign(seed=index) for index, seed in enumerate(paired_seeds))
        )
    return tables[0].merge(tables[1], on=[*schema.instance_columns, "seed"], validate="one_to_one")
