"""The hierarchy task's main results as plain text: the leakage summary and the closing message."""

import math

from gogi.evaluation.verdicts import MIN_UNITS
from gogi.report.hierarchy.protocol import describe_selection
from gogi.report.hierarchy.published import PAPER_SPLIT_AND_MODEL
from gogi.report.hierarchy.results import HierarchyResults
from gogi.report.terminal import format_score, format_table
from gogi.report.verdicts import DIFFERENT_GRAPHS_NOTE

_UNTRAINED_BASELINES = ["tfidf", "mean-vector", "graph-prior", "same-headword"]


def describe_leakage(results: HierarchyResults, split: str) -> str:
    """Return sentences that compare the MRR in `results` on all test queries of `split` and on its clean ones."""
    scores = results.scores

    def format_mrr(model: str, subset: str) -> str:
        return f"{format_score(scores.compute_mean(split, model, subset))} for {model}"

    def format_trained_mrrs(subset: str) -> str:
        return " and ".join(format_mrr(model, subset) for model in results.config.hierarchy.models)

    baselines = [model for model in scores.list_models(split) if model in _UNTRAINED_BASELINES]
    best_baseline = max(baselines, key=lambda model: scores.compute_mean(split, model, "clean"))
    comparison = f"against {format_mrr(best_baseline, 'clean')}, the best untrained baseline"
    if scores.compute_mean(split, "inverse", "clean", "edges") < MIN_UNITS:
        comparison += f"; with clean queries from under {MIN_UNITS} edges, that is too little data to compare them"

    opening = f"Under setting {scores.setting} and the {split} split"
    metric = "the MRR, as a mean over word vectors," if len(results.config.vectors.run) > 1 else "the MRR"
    leaked_fraction = scores.compute_leaked_fraction(split)
    if math.isnan(leaked_fraction):
        return f"{opening} there is no test query."
    if not leaked_fraction:
        return f"{opening} no test query leaks, and {metric} is {format_trained_mrrs('all')}, {comparison}."
    lookup_mrr = format_score(scores.compute_mean(split, "inverse", "all"))
    description = (
        f"{opening} {metric} is {format_trained_mrrs('all')}. But {leaked_fraction:.0%} of the test "
        f"queries have their inverse triple in the training data, and looking that up scores {lookup_mrr}."
    )
    if leaked_fraction < 1:
        return f"{description} On the other, clean queries the MRR is {format_trained_mrrs('clean')}, {comparison}."
    return f"{description} No query is clean."


def describe_splits(results: HierarchyResults) -> str:
    """Return the sentences of `describe_leakage` for every split in `results`."""
    return " ".join(describe_leakage(results, split) for split in results.config.hierarchy.splits)


def format_hierarchy_message(results: HierarchyResults) -> str:
    """Return the closing message for `results`. Without placement, it has a score table for each split and model."""
    if results.is_secondary:
        return f"Hierarchy: {describe_splits(results)}\n"
    paragraphs = []
    for split in results.config.hierarchy.splits:
        for model in results.config.hierarchy.models:
            paragraphs.append(f"Test MRR (mean reciprocal rank) of {model}, {split} split")
            paragraphs.append(_format_score_table(results, split, model))
        if results.graph_numbers:
            paragraphs.append(DIFFERENT_GRAPHS_NOTE)
        paragraphs.append(describe_leakage(results, split))
    paragraphs.append(describe_selection(results.tables, results.config))
    return "\n\n".join(paragraphs) + "\n"


def _format_score_table(results: HierarchyResults, split: str, model: str) -> str:
    scores, config = results.scores, results.config
    settings, published_rows = config.cleaning.run, results.published_rows
    has_leakage = scores.compute_leaked_fraction(split) != 0

    def format_mrrs(vectors: str, model: str, subset: str = "all") -> list[str]:
        return [format_score(scores.get_row(split, setting, vectors, model, subset).mrr) for setting in settings]

    columns = [["setting", *settings]]
    if results.graph_numbers:
        columns.append(["graph", *(str(results.graph_numbers[setting]) for setting in settings)])
    for vectors in config.vectors.run:
        columns.append([vectors, *format_mrrs(vectors, model)])
        if has_leakage:
            columns.append(["clean", *format_mrrs(vectors, model, "clean")])
        published_mrrs = {setting: row.mrr[vectors] for setting, row in published_rows.items() if vectors in row.mrr}
        if (split, model) == PAPER_SPLIT_AND_MODEL and published_mrrs:
            columns.append(["(paper)", *(format_score(published_mrrs.get(setting, math.nan)) for setting in settings)])
    baseline = "inverse" if has_leakage else "tfidf"
    columns.append([baseline, *format_mrrs(config.vectors.run[0], baseline)])
    header, *rows = zip(*columns, strict=True)
    return format_table(header, rows)
