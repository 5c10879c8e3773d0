"""The plot and the tables that show each setting's F1 beside the baselines."""

from itertools import product

import pandas as pd

from gogi.report.blocks import Block, Cell, Column, Number, Plot, RenderedFigure, Table, build_count_cell
from gogi.report.plots import create_subplots, plot_intervals, render_figure, set_setting_labels
from gogi.report.wsd.results import RANDOM, WSD_MODEL, WsdResults

_BASELINE_NOTE = (
    "Of the baselines, random and first-sense ignore the sentence, as does no-context, which is the model without "
    "its context features. lesk uses the sentence's TF-IDF overlap with a sense's definition and examples, and "
    "mean-vector the cosine of mean word vectors. layout uses no words: only a candidate's position, and its numbers "
    "of spellings and of relatives."
)
_SUBSET_NOTES = {
    "not_first": "In not_first the correct sense is not the first candidate, so preferring the first gains nothing.",
    "unseen": "In unseen the word has several senses, and the correct one is absent from the training corpus.",
}


def build_score_blocks(results: WsdResults) -> list[Block]:
    """Return the F1 of each data set, setting and model: on all instances, on subsets, and for trained encoders."""
    caption = (
        "Each F1 has a 95% interval from resampling lemmas. Intervals can overlap for a step that helps, because its "
        "verdict compares the same instances in pairs."
    )
    tables = [_build_f1_table(results), _build_subset_table(results), _build_encoder_table(results)]
    return [Plot("wsd-f1", "WSD F1 by setting", caption, _plot_f1(results)), *(table for table in tables if table.rows)]


def _list_models(results: WsdResults) -> list[str]:
    return [WSD_MODEL, *results.baselines]


def _build_f1_cell(scores: pd.Series) -> Number:
    return Number(scores.f1, interval=(scores.ci_low, scores.ci_high))


def _build_score_cells(results: WsdResults, dataset: str, setting: str, subset: str) -> list[Cell]:
    """Return the instance count, and the F1 of each model."""
    scores = [results.get_scores(dataset, setting, model, subset) for model in _list_models(results)]
    return [build_count_cell(scores[0].instances), *map(_build_f1_cell, scores)]


def _plot_f1(results: WsdResults) -> RenderedFigure:
    with create_subplots(len(results.scored_datasets), 3.2) as (figure, axes):
        for axis, dataset in zip(axes, results.scored_datasets, strict=True):
            series = {
                model: pd.DataFrame([results.get_scores(dataset, setting, model) for setting in results.settings])
                for model in _list_models(results)
            }
            plot_intervals(axis, series, "f1")
            set_setting_labels(axis, results.settings)
            axis.set(title=dataset, ylabel="F1", ylim=(0, None))
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right upper")
        return render_figure(figure)


def _build_f1_table(results: WsdResults) -> Table:
    rows: list[list[Cell]] = []
    for dataset, setting in product(results.scored_datasets, results.settings):
        rows.append([dataset, setting, *_build_score_cells(results, dataset, setting, "all")])
    columns: list[Column] = ["Data set", "Setting", "Instances", *product(["F1"], _list_models(results))]
    caption = f"Each F1 has a 95% interval. {_BASELINE_NOTE}"
    return Table("wsd-baselines", "The WSD model beside the baselines", caption, columns, rows)


def _build_subset_table(results: WsdResults) -> Table:
    subsets, rows = [subset for subset in _SUBSET_NOTES if subset in results.subsets], list[list[Cell]]()
    for dataset, subset, setting in product(results.scored_datasets, subsets, results.settings):
        if results.get_scores(dataset, setting, subset=subset).instances > 0:
            rows.append([dataset, subset, setting, *_build_score_cells(results, dataset, setting, subset)])
    columns: list[Column] = ["Data set", "Subset", "Setting", "Instances", *product(["F1"], _list_models(results))]
    caption = " ".join(_SUBSET_NOTES[subset] for subset in subsets)
    return Table("wsd-subsets", "F1 on the harder instances", caption, columns, rows)


def _build_encoder_table(results: WsdResults) -> Table:
    rows: list[list[Cell]] = []
    for dataset, (model, vectors), setting in product(results.scored_datasets, results.encoders, results.settings):
        scores = results.get_scores(dataset, setting, model, vectors=vectors)
        row: list[Cell] = [dataset, model, vectors, setting, _build_f1_cell(scores)]
        for reference in (RANDOM, results.find_best_baseline(dataset, setting), WSD_MODEL):
            row.append(Number(scores.f1 - results.get_scores(dataset, setting, reference).f1, "+.3f"))
        rows.append(row)
    caption = (
        "This is the second half of EWISE: a learned projection of the context, and its dot product with the sense "
        "vectors of a definition encoder that the hierarchy task trained. Each row is of one seed, and its "
        "differences have no test."
    )
    columns: list[Column] = ["Data set", "Encoder", "Vectors", "Setting", "F1"]
    columns += product(["Difference from"], [RANDOM, "best baseline", WSD_MODEL])
    return Table("wsd-encoders", "The trained definition encoders in WSD", caption, columns, rows)
