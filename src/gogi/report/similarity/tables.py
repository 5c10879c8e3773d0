"""The similarity task's report tables."""

from itertools import product
from typing import Any

import pandas as pd

from gogi.report.blocks import Cell, Column, Number, Table, build_count_cell
from gogi.report.similarity.published import PublishedFigures
from gogi.tasks.similarity.measures import MEASURES

_SUBTITLES_BY_TABLE_NUMBER = {
    1: "each measure alone",
    2: "regressions on the measures",
    3: "regressions on the measures and the vectors",
}
_PUBLISHED_DATA_NOTE = (
    "The published figures come from all of Google's vectors and Rothe's senses, so they cover other pairs."
)


def build_combined_table(scores: pd.DataFrame) -> Table:
    """Return a table of `scores`, which are those of the combined predictor."""
    rows: list[list[Cell]] = [
        [row.dataset, row.vectors, build_count_cell(row.total), _build_pearson_cell(row), Number(row.spearman)]
        for row in scores.itertuples()
    ]
    caption = (
        "This predictor combines the paper's measures with wordnet, gloss and graph features. It uses the strict "
        "protocol: every pair is scored, and no training pair has a word in common with a pair it helps to predict."
    )
    columns = ["Data set", "Vectors", "Pairs", "Pearson", "Spearman"]
    return Table("combined", "The combined predictor", caption, columns, rows)


def build_method_tables(
    vectors: str, scores: pd.DataFrame, figures: PublishedFigures, is_collapsed: bool
) -> list[Table]:
    """Return the paper's Tables 1 to 3 for the `scores` of the vector set `vectors`, collapsed if `is_collapsed`."""
    groups = scores.groupby(scores["method"].map(_get_table_number))
    return [_build_method_table(table_number, vectors, rows, figures, is_collapsed) for table_number, rows in groups]


def build_importance_table(vectors: str, weights: pd.DataFrame, figures: PublishedFigures, is_collapsed: bool) -> Table:
    """Return the paper's Table 4 for the feature `weights` of the vector set `vectors`, collapsed if `is_collapsed`."""
    importance, datasets = weights.set_index(["dataset", "feature"])["importance"], list(weights["dataset"].unique())
    rows = []
    for feature in weights["feature"].unique():
        row: list[Cell] = [feature]
        for dataset in datasets:
            key = dataset, feature
            published = figures.get_importance(dataset, vectors, feature)
            row.append(Number(importance[key], published=published) if key in importance else "")
        rows.append(row)
    caption = "Each value is the feature's fraction of the sum of the absolute coefficients."
    if any(figures.is_comparable(dataset, vectors) for dataset in datasets):
        caption += (
            " The published columns come from Google's full vocabulary and sum to more than one, so compare the order."
        )
    title = f"Table 4 of Kanada et al., with {vectors}: the feature importance of LassoCV+v"
    return Table(f"similarity-4-{vectors}", title, caption, ["Feature", *datasets], rows, is_collapsed=is_collapsed)


def build_encoder_table(method: str, scores: pd.DataFrame) -> Table:
    """Return the mean Pearson correlation of each setting's encoders, from their `scores` under `method`."""
    means = scores.pivot_table("pearson", ["setting", "vectors"], ["dataset", "model"], dropna=False, sort=False)
    rows: list[list[Cell]] = [[*key, *map(Number, values)] for key, values in means.iterrows()]
    caption = (
        "The values are Pearson correlations of sense vectors encoded from the cleaned definitions. Two words with a "
        "common sense have a SynsetMax of 1 under any encoder, so compare a trained encoder with the untrained encoder "
        "and with the mean word vector."
    )
    title, columns = f"Each setting's encoder, by {method}", ["Setting", "Vectors", *means.columns]
    return Table(f"encoders-{method}", title, caption, columns, rows, is_collapsed=True)


def _build_pearson_cell(row: Any, published: float | None = None) -> Number:
    return Number(row.pearson, interval=None if row.undefined else (row.ci_low, row.ci_high), published=published)


def _get_table_number(method: str) -> int:
    if method in MEASURES:
        return 1
    return 3 if method.endswith("+v") else 2


def _build_method_table(
    table_number: int, vectors: str, scores: pd.DataFrame, figures: PublishedFigures, is_collapsed: bool
) -> Table:
    methods, datasets = scores["method"].unique(), scores["dataset"].unique()
    indexed_scores = scores.set_index(["method", "dataset", "protocol"])
    rows: list[list[Cell]] = []
    for method in methods:
        row: list[Cell] = [method]
        for dataset in datasets:
            published = figures.get_pearson(dataset, vectors, method)
            row.append(_build_pearson_cell(indexed_scores.loc[method, dataset, "paper"], published))
            row.append(Number(indexed_scores.loc[method, dataset, "strict"].pearson))
        rows.append(row)
    pair_counts = [indexed_scores.loc[methods[0], *key].scored for key in product(datasets, ["paper", "strict"])]
    rows.append(["Pairs scored", *map(build_count_cell, pair_counts)])
    caption = "The values are Pearson correlations, with 95% intervals."
    if table_number == 1:
        caption += (
            " The paper's protocol drops pairs without a vector and shuffles the folds; the strict one does neither."
        )
    if any(figures.is_comparable(dataset, vectors) for dataset in datasets):
        caption += f" {_PUBLISHED_DATA_NOTE}"
    columns: list[Column] = ["Method", *product(datasets, ["Paper's protocol", "Strict"])]
    title = f"Table {table_number} of Kanada et al., with {vectors}: {_SUBTITLES_BY_TABLE_NUMBER[table_number]}"
    return Table(f"similarity-{table_number}-{vectors}", title, caption, columns, rows, is_collapsed=is_collapsed)
