"""Writes the task's scores, ranks, verdicts and controls."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

from gogi.cleaning.erasure import NO_WORDS
from gogi.evaluation.controls import LAYOUT, build_control_table
from gogi.evaluation.steps import list_steps
from gogi.io.formats import read_columns, read_metadata, write_table
from gogi.io.labeled_tables import LabeledPath
from gogi.tasks.placement.scores import SCHEMA, build_effect_table, build_placement_table, read_ranks
from gogi.text.token_tables import read_token_lines


def write_placement_tables(
    rank_files: Sequence[LabeledPath],
    layout_ranks: Path,
    layout_candidates: Path,
    text_files: Mapping[str, Path],
    bases: Mapping[str, str | None],
    control_base: str,
    is_stochastic: bool,
    outputs: Mapping[str, Path],
) -> None:
    """Write the tables `scores`, `ranks`, `effects` and `controls` to their paths in `outputs`.

    `rank_files` may include those of NO_WORDS, the control of the setting `control_base`. `layout_ranks` are among
    `layout_candidates`, the senses of the unedited dictionary.
    """
    texts = {setting: read_token_lines(path) for setting, path in text_files.items()}
    layout_ids = {*read_columns(layout_candidates, "sense_id")[0]}

    @cache
    def score_layout(dropped_ids: frozenset[str]) -> pd.DataFrame:
        file = LabeledPath(layout_ranks, rank_files[0].labels)
        return build_placement_table(read_ranks(file, sorted(dropped_ids)))

    score_tables = []
    rank_tables = []
    for file in rank_files:
        is_control = (setting := str(file.labels["setting"])) == NO_WORDS
        table = read_ranks(file, model="reranker" if is_control else None)
        score_tables.append(build_placement_table(table))
        if not is_control:
            score_tables.append(score_layout(frozenset(layout_ids - texts[setting].keys())).assign(**file.labels))
            rank_tables.append(table[table["model"] == "reranker"])
    scores = pd.concat(score_tables, ignore_index=True)
    is_hidden = read_metadata(layout_ranks)["is_hidden"]
    baselines = ["graph-prior", *([] if is_hidden else ["same-headword", LAYOUT])]
    controls = build_control_table(scores, SCHEMA, control_base, ["reranker"], baselines, is_hidden)
    write_table(outputs["controls"], controls.assign(split="folds"))
    scores = scores[scores["setting"] != NO_WORDS]
    write_table(outputs["scores"], scores)
    write_table(outputs["ranks"], pd.concat(rank_tables, ignore_index=True))

    steps = list_steps(bases, texts)
    has_validation_set = scores["valid_mrr"].notna().any()  # then the test queries select nothing
    effects = pd.concat(
        build_effect_table(rank_files, steps, texts, is_stochastic, partition).assign(part=partition)
        for partition in (["test", "valid"] if has_validation_set else ["test"])
    )
    scores = scores.assign(mrr=scores["valid_mrr"]) if has_validation_set else scores
    means = scores[scores["model"] == "reranker"].groupby("setting")[["mrr", "queries"]].mean().dropna()
    # A dropped query counts as a miss, so that a smaller graph gains nothing.
    setting_scores = means["mrr"] * means["queries"] / means["queries"].max()
    write_table(outputs["effects"], effects, setting_scores=setting_scores.to_dict(), mrrs=means["mrr"].to_dict())
