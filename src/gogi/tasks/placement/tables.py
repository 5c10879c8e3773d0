"""Writes the task's tables, and selects the setting for `results/model`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from gogi.evaluation.recommendation import recommend_setting
from gogi.evaluation.steps import list_steps
from gogi.io.atomic import atomic_write
from gogi.io.formats import write_table
from gogi.io.labeled_tables import LabeledPath
from gogi.tasks.placement.scores import build_effect_table, build_placement_table, read_ranks
from gogi.tasks.placement.selection import SelectedExperiment
from gogi.text.token_tables import read_token_lines


def write_placement_tables(
    rank_files: Sequence[LabeledPath],
    experiments: Sequence[SelectedExperiment],
    bases: Mapping[str, str | None],
    is_stochastic: bool,
    scores: Path,
    ranks: Path,
    effects: Path,
    selection: Path,
) -> None:
    """`experiments` holds each setting's candidate for `results/model`, with no `mrr`."""
    score_tables, rank_tables = [], []
    for file in rank_files:
        table = read_ranks(file)
        score_tables.append(build_placement_table(table))
        rank_tables.append(table[table["model"] == "reranker"])
    score_table = pd.concat(score_tables, ignore_index=True)
    write_table(scores, score_table)
    write_table(ranks, pd.concat(rank_tables, ignore_index=True))

    experiment_by_setting = {str(experiment.labels["setting"]): experiment for experiment in experiments}
    texts = {setting: read_token_lines(experiment.texts) for setting, experiment in experiment_by_setting.items()}
    steps = list_steps(bases, texts)
    effect_table = build_effect_table(rank_files, steps, texts, is_stochastic)
    write_table(effects, effect_table)

    if score_table["valid_mrr"].notna().any():  # a benchmark's test queries select nothing
        score_table["mrr"] = score_table["valid_mrr"]
        effect_table = build_effect_table(rank_files, steps, texts, is_stochastic, "valid")
    means = score_table[score_table["model"] == "reranker"].groupby("setting")[["mrr", "queries"]].mean().dropna()
    # Where no step links two settings, a dropped query counts as a miss, so that a smaller graph gains nothing.
    setting = recommend_setting(
        effect_table, bases, (means["mrr"] * means["queries"] / means["queries"].max()).to_dict()
    )
    with atomic_write(selection) as temporary_path:
        selected = experiment_by_setting[setting].model_copy(update={"mrr": means["mrr"].to_dict().get(setting)})
        temporary_path.write_text(selected.model_dump_json(indent=1), "utf-8")
