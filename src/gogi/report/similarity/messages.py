"""The similarity task's main results as plain text: the summary and the closing message."""

from collections.abc import Sequence

import pandas as pd

from gogi.report.similarity.published import PublishedFigures
from gogi.report.terminal import format_score, format_table

_CLOSING_MESSAGE_METHODS = ("word", "SynsetMax", "LassoCV+v")


def describe_correlations(scores: pd.DataFrame) -> str:
    """Return a sentence for each data set in `scores` that compares the combined predictor with word vectors."""
    return " ".join(_describe_dataset(dataset, rows) for dataset, rows in scores.groupby("dataset", sort=False))


def format_similarity_message(scores: pd.DataFrame, datasets: Sequence[str], figures: PublishedFigures) -> str:
    """Return a table of the Pearson correlations in `scores`, with a row for each of `datasets` and each vector set."""
    rows = []
    for dataset in datasets:
        correlations = scores[scores["dataset"] == dataset].set_index(["method", "protocol", "vectors"])["pearson"]
        for (_, _, joined_vectors), combined_correlation in correlations.loc[["combined"]].items():
            for vectors in joined_vectors.split("+"):
                row = [dataset, vectors]
                for method in _CLOSING_MESSAGE_METHODS:
                    published = figures.get_pearson(dataset, vectors, method)
                    row.append(format_score(correlations[method, "paper", vectors]))
                    row.append("" if published is None else format_score(published))
                rows.append([*row, format_score(combined_correlation)])
    header = ["data set", "vectors"]
    for method in _CLOSING_MESSAGE_METHODS:
        header += [method, "(paper)"]
    title = "Pearson correlation under the paper's protocol; combined uses the strict protocol"
    return f"{title}\n{format_table([*header, 'combined'], rows, drop_empty_columns=True)}\n"


def _describe_dataset(dataset: str, scores: pd.DataFrame) -> str:
    strict_scores = scores[scores["protocol"] == "strict"]
    word, combined = (strict_scores[strict_scores["method"] == method].iloc[0] for method in ("word", "combined"))
    if combined.undefined:
        return f"On {dataset} the combined predictor's correlation is undefined: {combined.undefined}."
    if word.undefined:
        baseline = f"while that of {word.vectors} word vectors is undefined: {word.undefined}"
    else:
        baseline = f"against {format_score(word.pearson)} for {word.vectors} word vectors"
    return (
        f"On all {combined.total:,} pairs of {dataset}, the combined predictor has a Pearson correlation of "
        f"{format_score(combined.pearson)} with the gold scores, {baseline}."
    )
