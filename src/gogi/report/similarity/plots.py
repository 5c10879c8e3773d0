"""The similarity task's plots."""

import numpy as np
import pandas as pd

from gogi.report.blocks import RenderedFigure
from gogi.report.plots import create_subplots, get_color, render_figure
from gogi.report.similarity.published import PublishedFigures

_MAX_POINTS, _MAX_SUBPLOTS = 1_000, 9


def plot_predictions(predictions: pd.DataFrame) -> RenderedFigure:
    """Return a plot of `predictions` against the gold scores, with a subplot per data set and vector set."""
    groups = list(predictions.groupby(["dataset", "vectors"], sort=False))[:_MAX_SUBPLOTS]
    with create_subplots(len(groups), 3.2) as (figure, axes):
        for axis, ((dataset, vectors), pairs) in zip(axes, groups, strict=True):
            sample = pairs.sample(min(len(pairs), _MAX_POINTS), random_state=0)
            gold_range = pairs["gold"].min(), pairs["gold"].max()
            axis.plot(gold_range, gold_range, color="#999999", lw=1)
            axis.plot(sample["gold"], sample["predicted"], ".", ms=5, alpha=0.5, mew=0, color=get_color(0))
            axis.set(title=f"{dataset}, {vectors}", xlabel="gold score", ylabel="predicted")
        return render_figure(figure)


def plot_feature_importance(importance: pd.DataFrame, figures: PublishedFigures) -> RenderedFigure:
    """Return a plot of `importance` and its published values, with a subplot per data set and vector set."""
    groups = list(importance.groupby(["dataset", "vectors"], sort=False))[:_MAX_SUBPLOTS]
    with create_subplots(len(groups), 3.4) as (figure, axes):
        for axis, ((dataset, vectors), rows) in zip(axes, groups, strict=True):
            axis.barh(rows["feature"], rows["importance"], 0.7, color=get_color(0), label="this run")
            published = np.array([figures.get_importance(dataset, vectors, name) for name in rows["feature"]], float)
            if not np.isnan(published).all():
                fractions = published / np.nansum(published)
                axis.plot(fractions, rows["feature"], "D", ms=3.5, color=get_color(1), label="published, normalized")
                axis.legend(loc="lower right")
            axis.set(title=f"{dataset}, {vectors}", xlabel="fraction of the absolute coefficients")
            axis.invert_yaxis()
        return render_figure(figure)
