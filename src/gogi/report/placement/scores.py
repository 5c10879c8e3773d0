"""The plot and the tables that show each setting's placement scores beside the baselines."""

from itertools import product

import pandas as pd

from gogi.inference.model_directory import RERANKER
from gogi.report.blocks import Block, Cell, Column, Number, Plot, RenderedFigure, Table, build_count_cell
from gogi.report.controls import HIDDEN_LAYOUT_NOTE
from gogi.report.placement.results import PlacementResults
from gogi.report.plots import create_subplots, plot_intervals, render_figure, set_setting_labels
from gogi.report.verdicts import DIFFERENT_GRAPHS_NOTE

_BASELINE_NOTE = (
    "Of the baselines, tfidf ranks by the similarity of the two texts, same-headword prefers senses of the same "
    "headword, and graph-prior prefers parents with many children. layout uses no words: only the headword, the sense "
    "number, the position in the entry and the number of children."
)


def build_score_blocks(results: PlacementResults) -> list[Block]:
    """Return the MRR of each setting and model as a plot and a table, and the reranker's other metrics."""
    caption = (
        "Each MRR has a 95% interval from resampling parents. Intervals can overlap for a step that helps, because its "
        "verdict compares the same queries in pairs."
    )
    if results.has_different_graphs:
        caption += f" {DIFFERENT_GRAPHS_NOTE}"
    return [
        Plot("placement-mrr", "Placement MRR by setting", caption, _plot_mrr(results)),
        _build_mrr_table(results),
        _build_metric_table(results),
    ]


def _collect_series(results: PlacementResults) -> dict[str, pd.DataFrame]:
    """Return a row of scores per setting, for the reranker with each type of word vectors and for each baseline."""
    keys = {f"{RERANKER}, {vectors}": (RERANKER, vectors) for vectors in results.vectors}
    keys |= {model: (model, results.vectors[0]) for model in results.baselines}
    return {
        label: pd.DataFrame([results.get_scores(setting, *key) for setting in results.settings])
        for label, key in keys.items()
    }


def _plot_mrr(results: PlacementResults) -> RenderedFigure:
    series = _collect_series(results)
    with create_subplots(1, 3.2) as (figure, (axis,)):
        plot_intervals(axis, series)
        set_setting_labels(axis, results.settings)
        axis.set(ylabel="test MRR", ylim=(0, None))
        figure.legend(loc="outside right upper")
        return render_figure(figure)


def _build_mrr_table(results: PlacementResults) -> Table:
    series = _collect_series(results)
    rows: list[list[Cell]] = [
        [setting, build_count_cell(results.get_scores(setting).queries)] for setting in results.settings
    ]
    for scores in series.values():
        for row, score in zip(rows, scores.itertuples(), strict=True):
            row.append(Number(score.mrr, interval=(score.ci_low, score.ci_high)))
    columns: list[Column] = ["Setting", "Queries", *product(["MRR"], series)]
    caption = f"Each MRR has a 95% interval. {_BASELINE_NOTE}"
    if results.is_layout_hidden:
        caption += f" {HIDDEN_LAYOUT_NOTE}"
    return Table("placement-baselines", "The reranker beside the baselines", caption, columns, rows)


def _build_metric_table(results: PlacementResults) -> Table:
    headings = {
        "hits1": "Hits@1",
        "hits10": "Hits@10",
        "recall": "Retrieval recall",
        "calibration_error": "Calibration error",
    }
    if results.has_own_split:
        headings |= {"valid_mrr": "Validation MRR", "valid_hits1": "Validation Hits@1"}
    rows: list[list[Cell]] = []
    for setting, vectors in product(results.settings, results.vectors):
        rows.append([setting, vectors, *map(Number, results.get_scores(setting, vectors=vectors)[list(headings)])])
    caption = (
        "Hits@k is the fraction of queries whose parent is in the top k. Retrieval recall is the fraction whose parent "
        "is among the retrieved candidates; the others have a reciprocal rank of 0. The calibration error is the mean "
        "gap between the best candidate's probability and how often it is correct, so lower is better."
    )
    columns = ["Setting", "Vectors", *headings.values()]
    return Table("placement-metrics", "The reranker's other metrics", caption, columns, rows)
