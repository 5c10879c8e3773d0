"""Renders a table as CSV and as LaTeX. Both escape user-supplied text, so that it is never evaluated."""

import csv
import io
import math
import re
from itertools import groupby

from gogi.io.formulas import escape_formula
from gogi.report.blocks import Cell, MarkedText, Number, Table, TextDiff

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\, LaTeX would parse these as its options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "→": r"$\to$"}
)
_MAX_UNWRAPPED_CHARACTERS = 30
_MAX_COLUMNS_BESIDE_WIDE_TEXT = 5
_LONG_TOKEN_PATTERN = re.compile(r"[0-9A-Za-z]{16}(?=[0-9A-Za-z]{8})")  # matches within a hash, for example
_RESIZE_TO_LINE_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def render_csv(table: Table) -> str:
    """Return `table` as CSV, with a BOM for Excel. Interval bounds and published values get separate columns."""
    columns = []
    for index, heading in enumerate(table.headings):
        name, cells = " ".join(filter(None, heading)), [row[index] for row in table.rows]
        columns.append([escape_formula(name), *map(_render_csv_cell, cells)])
        annotations = [_get_annotations(cell) for cell in cells]
        for suffix, values in zip(("low", "high", "published"), zip(*annotations, strict=True), strict=False):
            if any(value is not None for value in values):
                columns.append([escape_formula(f"{name} {suffix}"), *map(_format_csv_number, values)])
    buffer = io.StringIO()
    csv.writer(buffer).writerows(zip(*columns, strict=True))
    return "\ufeff" + buffer.getvalue()


def render_latex(table: Table) -> str:
    """Return `table` as a LaTeX `table` environment that fits the line width."""
    groups, names = zip(*table.headings, strict=True)
    header_rows = [list(map(_render_latex_cell, names))]
    if any(groups):
        spans = [(len(list(run)), _render_latex_cell(group)) for group, run in groupby(groups)]
        header_rows.insert(0, [f"\\multicolumn{{{width}}}{{c}}{{{group}}}" for width, group in spans])
    caption = f"{table.title}. {table.caption}"
    if table.has_published_values:
        caption += " Published figures are in parentheses."
    lines = [
        "% Needs booktabs and graphicx. For Japanese and circled numbers, use LuaLaTeX with luatexja.",
        f"\\begin{{table}}\n\\centering\\small\n\\caption{{{_render_latex_cell(caption)}}}",
        f"\\label{{tab:{table.name}}}",
        _RESIZE_TO_LINE_WIDTH,
        f"\\begin{{tabular}}{{{_build_column_spec(table)}}}\n\\toprule",
        *(" & ".join(row) + r" \\" for row in header_rows),
        r"\midrule",
        *(" & ".join(map(_render_latex_cell, row)) + r" \\" for row in table.rows),
        "\\bottomrule\n\\end{tabular}}\n\\end{table}\n",
    ]
    return "\n".join(lines)


def _get_cell_text(cell: Cell) -> str:
    if isinstance(cell, Number):
        return cell.format_value()
    if isinstance(cell, MarkedText):
        return "{}[{}]{}".format(*cell.split_spans())
    return cell.text if isinstance(cell, TextDiff) else cell


def _get_annotations(cell: Cell) -> tuple[float | None, float | None, float | None]:
    """Return the bounds of the interval of `cell`, and its published value."""
    if not isinstance(cell, Number):
        return None, None, None
    low, high = cell.interval or (None, None)
    return low, high, cell.published


def _render_csv_cell(cell: Cell) -> str:
    return _format_csv_number(cell.value) if isinstance(cell, Number) else escape_formula(_get_cell_text(cell))


def _format_csv_number(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else f"{value:z.10g}"


def _build_column_spec(table: Table) -> str:
    """Return the argument of `tabular`: numbers are right-aligned, and long text wraps in paragraph columns."""
    wrap_mask = [
        any(len(_get_cell_text(row[index])) > _MAX_UNWRAPPED_CHARACTERS for row in table.rows)
        for index in range(len(table.columns))
    ]
    # Beside many other columns, a wide paragraph column would force the whole table to be scaled down.
    text_fraction = 0.3 if sum(wrap_mask) == 1 and len(wrap_mask) > _MAX_COLUMNS_BESIDE_WIDE_TEXT else 0.6
    paragraph_spec = f"p{{{text_fraction / max(1, sum(wrap_mask)):.2f}\\linewidth}}"
    spec = ""
    for is_numeric, wraps in zip(table.numeric_column_mask, wrap_mask, strict=True):
        spec += "r" if is_numeric else paragraph_spec if wraps else "l"
    return spec


def _render_latex_cell(cell: Cell) -> str:
    """Escape `cell`. A number's interval and published value are stacked below it, which keeps columns narrow."""
    text = _get_cell_text(cell).translate(_LATEX_ESCAPES)
    if not isinstance(cell, Number):
        return _LONG_TOKEN_PATTERN.sub(r"\g<0>\\allowbreak{}", text)
    annotations = []
    if cell.interval:
        annotations.append(f"[{', '.join(map(cell.format_value, cell.interval))}]")
    if cell.published is not None:
        annotations.append(f"({cell.format_value(cell.published)})")
    lines = r" \\ ".join([text, *(rf"\scriptsize {annotation}" for annotation in annotations)])
    return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{lines}\end{{tabular}}" if annotations else text
