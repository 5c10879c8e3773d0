"""The style, subplot layout and output formats that all plots use."""

import io
import logging
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager

from gogi.report.blocks import RenderedFigure

logger = logging.getLogger(__name__)

# The Okabe-Ito palette, which readers with color vision deficiency can distinguish.
_COLORS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#999933"]
_STYLE: Any = {
    "svg.fonttype": "none",  # write text elements, not paths, so that the browser's fonts render Japanese
    "svg.hashsalt": "gogi",  # makes element ids deterministic
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_MAX_SUBPLOTS_PER_ROW = 3
_PNG_DPI = 150
# In order of preference.
_JAPANESE_FONT_PATTERNS = [
    "Noto Sans (CJK )?JP|Source Han Sans|Hiragino|Yu Gothic|Meiryo",
    "CJK|Source Han|IPA|Takao|VL P?Gothic|MS P?Gothic|Arial Unicode|Droid Sans Fallback|WenQuanYi",
]


def get_color(index: int) -> str:
    """Return the color of the series with `index`. The palette repeats."""
    return _COLORS[index % len(_COLORS)]


@contextmanager
def create_subplots(count: int, row_height: float, sharey: bool = False) -> Iterator[tuple[Figure, list[Any]]]:
    """Yield a figure and `count` axes in rows of `row_height` inches. With `sharey`, they have one y scale."""
    column_count, row_count = min(count, _MAX_SUBPLOTS_PER_ROW), math.ceil(count / _MAX_SUBPLOTS_PER_ROW)
    with matplotlib.rc_context(_STYLE | {"font.family": ["DejaVu Sans", *_find_japanese_fonts()[:1]]}):
        figure = Figure(figsize=(10, row_height * row_count), layout="constrained")
        axes = list(figure.subplots(row_count, column_count, squeeze=False, sharey=sharey).flat)
        for unused_axis in axes[count:]:
            unused_axis.remove()
        yield figure, axes[:count]


def plot_intervals(axis: Any, series: Mapping[str, pd.DataFrame], metric: str = "mrr") -> None:
    """Draw the labeled `series` side by side. Each has a row per setting, with `metric`, `ci_low` and `ci_high`."""
    for index, (label, rows) in enumerate(series.items()):
        errors = np.abs([rows[metric] - rows["ci_low"], rows["ci_high"] - rows[metric]])
        positions = np.arange(len(rows)) + 0.6 * ((index + 0.5) / len(series) - 0.5)
        axis.errorbar(positions, rows[metric], errors, fmt="o", ms=4, lw=1.2, color=get_color(index), label=label)


def set_setting_labels(axis: Any, labels: Sequence[str]) -> None:
    rotation, alignment = (30, "right") if len(labels) > 4 else (0, "center")
    axis.set_xticks(range(len(labels)), labels, rotation=rotation, ha=alignment)


def render_figure(figure: Figure) -> RenderedFigure:
    """Return `figure` in each format, without timestamps. Call this inside `create_subplots`."""
    svg, pdf, png = io.StringIO(), io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
        figure.set_layout_engine(None)  # the other formats reuse the layout, which is slow to compute
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        figure.savefig(png, format="png", dpi=_PNG_DPI, pil_kwargs={"compress_level": 3})
    if any(str(warning.message).startswith("Glyph") for warning in caught):
        _warn_once_about_missing_glyphs()
    return RenderedFigure("<svg" + svg.getvalue().partition("<svg")[2], pdf.getvalue(), png.getvalue())


@cache
def _find_japanese_fonts() -> list[str]:
    # Matplotlib's font cache lacks any font that was installed after it was built.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # a font that Matplotlib cannot read
            fontManager.addfont(path)
    names = sorted({font.name for font in fontManager.ttflist})
    return [name for pattern in _JAPANESE_FONT_PATTERNS for name in names if re.search(pattern, name)]


@cache
def _warn_once_about_missing_glyphs() -> None:
    logger.warning(
        "the PDF and PNG plots show boxes for characters that no font has. Install a font such as Noto Sans CJK JP. "
        "The SVG plots are not affected."
    )
