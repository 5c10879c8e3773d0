"""The sections that show each setting's MRR, and how much of it is due to leakage."""

from itertools import product

import pandas as pd

from gogi.config.registry import MODELS
from gogi.report.blocks import Block, Cell, Column, Number, Plot, Section, Table, build_count_cell
from gogi.report.hierarchy.differences import describe_dictionary_difference
from gogi.report.hierarchy.plots import plot_learning_curves, plot_mrr_by_setting, plot_mrr_by_subset
from gogi.report.hierarchy.published import PAPER_SPLIT_AND_MODEL, PublishedCells
from gogi.report.hierarchy.results import HierarchyResults, MeanScores
from gogi.report.verdicts import DIFFERENT_GRAPHS_NOTE

_BASELINE_DESCRIPTIONS = {
    "conve-init": "ConvE with no text",
    "inverse": "Looks up the inverse triple in the training data",
    "tfidf": "The TF-IDF cosine similarity of the two texts",
    "mean-vector": "The cosine similarity of the mean word vectors of the two texts",
    "graph-prior": "Prefers parents with many children, and children with no parent",
    "same-headword": "Prefers any other sense of the same headword",
}


def build_score_section(results: HierarchyResults) -> Section:
    """Return each setting's MRR in `results`, within its own graph. It is not evidence for the verdicts."""
    blocks: list[Block] = []
    for split in results.config.hierarchy.splits:
        caption = "Each point is a test MRR, with a 95% interval from resampling edges. The lines are baselines."
        caption += _get_graph_note(results)
        figure = plot_mrr_by_setting(results, split)
        blocks.append(Plot(f"mrr-{split}", f"MRR by setting, {split} split", caption, figure))
        blocks += [_build_coverage_and_mrr_table(results, split, model) for model in results.config.hierarchy.models]
    return Section("scores", "Hierarchy scores by setting", blocks)


def build_leakage_section(results: HierarchyResults) -> Section:
    """Return the MRRs in `results` on leaked and on clean queries, with the baselines and the learning curves."""
    scores, settings, curves = results.scores, results.tables["settings"], results.tables["curves"]
    curves = curves[curves["setting"].isin(settings["setting"][settings["same_text_as"] == ""])]
    blocks: list[Block] = []
    for split in results.config.hierarchy.splits:
        has_leakage = scores.compute_leaked_fraction(split) != 0
        if has_leakage:
            caption = (
                "A test query is leaked if the training data holds its inverse triple, and clean otherwise. "
                "Only clean queries measure what a model learns about the hierarchy from the text. "
                f"Each MRR is that of setting {scores.setting}, as a mean over word vectors."
            )
            figure = plot_mrr_by_subset(scores, split)
            blocks.append(Plot(f"leak-{split}", f"Leaked against clean, {split} split", caption, figure))
        blocks.append(build_baseline_table(scores, split))
        if has_leakage:
            blocks.append(_build_subset_table(results, split))
        caption = "A dot marks the selected epoch. Settings with the same text have one curve."
        figure = plot_learning_curves(curves[curves["split"] == split])
        blocks.append(Plot(f"curves-{split}", f"Learning curves, {split} split", caption, figure))
    return Section("leak", "What the hierarchy MRR measures", blocks)


def _get_graph_note(results: HierarchyResults) -> str:
    return f" {DIFFERENT_GRAPHS_NOTE}" if results.graph_numbers else ""


def _build_mrr_cell(row: pd.Series, published: float | None = None) -> Number:
    return Number(row.mrr, interval=(row.ci_low, row.ci_high), published=published)


def _build_coverage_and_mrr_table(results: HierarchyResults, split: str, model: str) -> Table:
    config, is_paper_experiment = results.config, (split, model) == PAPER_SPLIT_AND_MODEL
    published_rows = results.published_rows if is_paper_experiment else {}
    coverage_table = results.tables["coverage"].set_index(["setting", "vectors"])
    rows = []
    for setting, same_text_as in results.tables["settings"][["setting", "same_text_as"]].to_numpy():
        published_row = published_rows.get(setting)
        label = f"{setting} ({published_row.label})" if published_row and published_row.label != setting else setting
        row: list[Cell] = [label, same_text_as, str(results.graph_numbers.get(setting, ""))]
        for vectors in config.vectors.run:
            coverage = coverage_table.loc[setting, vectors]
            published = published_row.get_cells(vectors) if published_row else PublishedCells()
            row += [
                build_count_cell(coverage.with_vector, published.covered_word_count),
                build_count_cell(coverage.vocabulary, published.vocabulary_size),
                Number(coverage.share, published=published.coverage),
                _build_mrr_cell(results.scores.get_row(split, setting, vectors, model), published.mrr),
            ]
        rows.append(row)
    caption = (
        "The word counts cover all definitions in the dictionary. "
        "“Same text as” compares only the definitions of the senses in the graph."
    )
    if len(config.hierarchy.seeds) > 1:
        caption += f" The MRR is the mean of {len(config.hierarchy.seeds)} seeds."
    caption += _get_graph_note(results)
    if published_rows:
        caption += f" {describe_dictionary_difference(config)}"
    columns: list[Column] = ["Setting", "Same text as", "Graph"]
    columns += product(config.vectors.run, ["With a vector", "Words", "Share", "MRR"])
    title = "Table 1 of Ishii and Sasaki" if published_rows else f"Coverage and MRR of {model}, {split} split"
    return Table(f"table-1-{model}-{split}", title, caption, columns, rows).drop_empty_columns()


def build_baseline_table(scores: MeanScores, split: str) -> Table:
    """Return the mean MRRs on `split` of each model and baseline in `scores`, with a description of each."""
    has_leakage = scores.compute_leaked_fraction(split) != 0
    metrics_by_heading = {"All": ("all", "mrr"), "Leaked": ("leaked", "mrr")} if has_leakage else {}
    metrics_by_heading |= {
        "Clean": ("clean", "mrr"),
        "Clean, to the parent": ("clean", "mrr_to_parent"),
        "Clean, to a child": ("clean", "mrr_to_child"),
    }
    rows: list[list[Cell]] = []
    for model in scores.list_models(split):
        means = [scores.compute_mean(split, model, *metric) for metric in metrics_by_heading.values()]
        description = MODELS[model].description if model in MODELS else _BASELINE_DESCRIPTIONS[model]
        rows.append([model, *map(Number, means), description])
    caption = (
        f"Each MRR is that of setting {scores.setting}, as a mean over word vectors. There are "
        f"{scores.count_queries(split, 'all'):,.0f} test queries, of which "
        f"{scores.count_queries(split, 'clean'):,.0f} are clean."
    )
    columns = ["Model", *metrics_by_heading, "Is"]
    return Table(f"baselines-{split}", f"Models and baselines, {split} split", caption, columns, rows)


def _build_subset_table(results: HierarchyResults, split: str) -> Table:
    config = results.config
    keys = list(product(config.hierarchy.models, config.vectors.run, ["leaked", "clean"]))
    rows = []
    for setting in config.cleaning.run:
        row: list[Cell] = [setting]
        for model, vectors, subset in keys:
            row.append(_build_mrr_cell(results.scores.get_row(split, setting, vectors, model, subset)))
        rows.append(row)
    columns: list[Column] = ["Setting", *((f"{model}, {vectors}", subset.title()) for model, vectors, subset in keys)]
    title = f"Leaked and clean MRR by setting, {split} split"
    caption = f"Each MRR has a 95% interval.{_get_graph_note(results)}"
    return Table(f"subsets-{split}", title, caption, columns, rows, is_collapsed=True)
