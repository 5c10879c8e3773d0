"""The evaluation protocol in prose: the metric, when its values are comparable, and how models were selected."""

from collections.abc import Mapping

import pandas as pd

from gogi.config.model import Config

MRR_DEFINITION = (
    "Given a sense, a model ranks the candidates for its parent or its child. The mean reciprocal rank (MRR) is the "
    "mean of 1 / rank of the correct candidate, so higher is better and 1 is perfect."
)


def describe_selection(tables: Mapping[str, pd.DataFrame], config: Config) -> str:
    """Return sentences on which validation queries in `tables` selected epochs and the model under `config`."""
    directory = "results/model/encoder" if "placement" in tables else "results/model"
    if config.hierarchy.selection == "paper":
        overlap_mask = tables["ranks"].query("model == 'inverse' and part == 'valid'")["in_test"]
        sentences = [
            "With hierarchy.selection set to paper, all validation queries select epochs, and all clean ones select "
            f"{directory}. {overlap_mask.mean():.0%} of the validation queries are test queries too, through the "
            "inverse triple" + (", so the test scores may be optimistic." if overlap_mask.any() else ".")
        ]
    else:
        sentences = [f"Epochs and {directory} are selected on validation queries that are not also test queries."]
    sentences.append("A setting that leaks, or that hurts this task, is not eligible.")
    scores = tables["hierarchy"]
    rows_without_queries = scores[scores["valid_queries"] == 0]
    if len(unvalidated := rows_without_queries[rows_without_queries["subset"] == "all"]):
        sentences.append(f"No such query exists for {_format_settings(unvalidated)}, so the last epoch was selected.")
    if len(unranked := rows_without_queries[rows_without_queries["subset"] == "clean"]):
        sentences.append(
            f"No such query is clean for {_format_settings(unranked)}: there is too little data to rank those models "
            f"for {directory}."
        )
    return " ".join(sentences)


def _format_settings(scores: pd.DataFrame) -> str:
    settings_by_split = scores.groupby("split", sort=False)["setting"].unique()
    return " or ".join(f"{', '.join(settings)} ({split} split)" for split, settings in settings_by_split.items())
