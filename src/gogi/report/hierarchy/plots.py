"""The hierarchy task's plots."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from gogi.report.blocks import RenderedFigure
from gogi.report.hierarchy.results import HierarchyResults, MeanScores
from gogi.report.plots import create_subplots, get_color, plot_intervals, render_figure, set_setting_labels

_BASELINE_LINE_STYLES = {"inverse": "-", "same-headword": "-.", "tfidf": "--", "graph-prior": ":"}


def plot_mrr_by_setting(results: HierarchyResults, split: str) -> RenderedFigure:
    """Return a plot of each setting's test MRR in `results` on `split`. Vertical lines separate different graphs."""
    scores, config, graph_numbers = results.scores, results.config, results.graph_numbers
    settings, series = config.cleaning.run, list(product(config.hierarchy.models, config.vectors.run))
    subsets = ["all", "clean"] if scores.compute_leaked_fraction(split) else ["all"]
    baselines = [name for name in _BASELINE_LINE_STYLES if name in scores.list_models(split)]
    labels = [f"{name} (graph {graph_numbers[name]})" if graph_numbers else name for name in settings]
    boundaries = np.flatnonzero(np.diff([graph_numbers.get(name, 1) for name in settings])) + 0.5
    with create_subplots(len(subsets), 3.2) as (figure, axes):
        for axis, subset in zip(axes, subsets, strict=True):
            for name in baselines:
                mrrs = [scores.get_row(split, setting, config.vectors.run[0], name, subset).mrr for setting in settings]
                style = {"color": "#777777", "lw": 1, "ls": _BASELINE_LINE_STYLES[name], "label": name}
                axis.stairs(mrrs, np.arange(len(settings) + 1) - 0.5, baseline=None, **style)
            rows_by_label = {
                f"{model}, {vectors}": pd.DataFrame(
                    scores.get_row(split, setting, vectors, model, subset) for setting in settings
                )
                for model, vectors in series
            }
            plot_intervals(axis, rows_by_label)
            for boundary in boundaries:
                axis.axvline(boundary, color="black", lw=1)
            set_setting_labels(axis, labels)
            axis.set(title=f"{subset.title()} queries", ylabel="test MRR", ylim=(0, None))
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right upper")
        return render_figure(figure)


def plot_mrr_by_subset(scores: MeanScores, split: str) -> RenderedFigure:
    """Return a plot of each model's mean MRR in `scores` on the leaked and the clean queries of `split`."""
    models, leaked_fraction = scores.list_models(split), scores.compute_leaked_fraction(split)
    positions = np.arange(len(models))
    with create_subplots(1, 2.6) as (figure, (axis,)):
        for index, (subset, fraction) in enumerate((("leaked", leaked_fraction), ("clean", 1 - leaked_fraction))):
            mrrs = [scores.compute_mean(split, model, subset) for model in models]
            label = f"{subset} ({fraction:.0%} of queries)"
            bars = axis.bar(positions + 0.38 * index, mrrs, 0.36, color=get_color(1 - index), label=label)
            axis.bar_label(bars, fmt="%.2f", fontsize=8)
        axis.set_xticks(positions + 0.19, models)
        axis.set(ylabel="mean test MRR", ylim=(0, 1.1))
        figure.legend(loc="outside upper right", ncols=2)
        return render_figure(figure)


def plot_learning_curves(curves: pd.DataFrame) -> RenderedFigure:
    """Return a plot of validation MRR by epoch in `curves`: a subplot for conve-init, and one per model and vectors."""
    titles = (curves["model"] + ", " + curves["vectors"]).where(curves["model"] != "conve-init", "conve-init (no text)")
    settings, lines = list(curves["setting"].unique()), {}
    with create_subplots(titles.nunique(), 2.6, sharey=True) as (figure, axes):
        for axis, (title, rows) in zip(axes, curves.groupby(titles), strict=True):
            for (setting, *_), curve in reversed([*rows.groupby(["setting", "vectors", "seed"], sort=False)]):
                style = {"markevery": [int(curve["best"].argmax())], "ms": 4, "lw": 1.2}
                points = curve["epoch"], curve["valid_mrr"]
                (lines[setting],) = axis.plot(*points, "o-", color=get_color(settings.index(setting)), **style)
            axis.set(title=title, xlabel="epoch")
            axis.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes[0].set(ylabel="validation MRR", ylim=(0, None))
        figure.legend([lines[setting] for setting in settings], settings, loc="outside right upper")
        return render_figure(figure)
