"""Tables and scores as plain text."""

import math
import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size

LINE_WIDTH = 80
_MAX_EXCERPT_WIDTH = 28
_MIN_WRAPPED_COLUMN_WIDTH = 20
_WORD_PATTERN = re.compile(r"\[[\d, ]+\]\S*|\S+(?: → \S+)?")  # a list of numbers and a step are not broken


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]], drop_empty_columns: bool = False) -> str:
    """Align the first column left and the others right, by terminal cells: a Japanese character takes two."""
    if drop_empty_columns and rows:
        header, *rows = zip(*(column for column in zip(header, *rows, strict=True) if any(column[1:])), strict=True)
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]
    lines = []
    for row in (header, *rows):
        paddings = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        right_aligned = [padding + text for padding, text in zip(paddings[1:], row[1:], strict=True)]
        lines.append("  ".join([row[0] + paddings[0], *right_aligned]).rstrip())
    return "\n".join(lines)


def format_wrapped_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Align all columns left, and wrap the first so that the table fits LINE_WIDTH. Other cells can be multiline."""
    cell_lines = [[cell.split("\n") for cell in row[1:]] for row in (header, *rows)]
    widths = [max(cell_len(line) for cell in column for line in cell) for column in zip(*cell_lines, strict=True)]
    available_width = max(_MIN_WRAPPED_COLUMN_WIDTH, LINE_WIDTH - sum(width + 2 for width in widths))
    first_cells = [wrap_text(row[0], available_width, indent="  ").split("\n") for row in (header, *rows)]
    widths.insert(0, max(cell_len(line) for cell in first_cells for line in cell))
    lines = []
    for first_cell, other_cells in zip(first_cells, cell_lines, strict=True):
        for texts in zip_longest(first_cell, *other_cells, fillvalue=""):
            lines.append("  ".join(map(set_cell_size, texts, widths)).rstrip())
    return "\n".join(lines)


def wrap_text(text: str, width: int = LINE_WIDTH, indent: str = "") -> str:
    """Break `text` into lines of at most `width` terminal cells, with `indent` before all but the first.

    Control characters become spaces. `textwrap` is unsuitable, as it counts a Japanese character as one cell.
    """
    lines: list[str] = []
    for word in _WORD_PATTERN.findall(replace_control_characters(text)):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
            continue
        for fragment in chop_cells(word, width - len(indent)):
            lines.append(indent + fragment if lines else fragment)
    return "\n".join(lines)


def replace_control_characters(text: str) -> str:
    """Return `text` with a space in place of each character that is not printable."""
    return "".join(character if character.isprintable() else " " for character in text)


def format_excerpt(text: str, start: int = 0) -> str:
    """Return a short part of `text` from index `start`, with spaces in place of control characters."""
    excerpt = replace_control_characters(text[start:])
    if cell_len(excerpt) > _MAX_EXCERPT_WIDTH:
        excerpt = set_cell_size(excerpt, _MAX_EXCERPT_WIDTH).rstrip() + "…"
    return f"…{excerpt}" if start else excerpt


def format_score(value: float, sign: str = "") -> str:
    """Format `value` with three decimals and the format option `sign`. NaN, for no queries, becomes a dash."""
    return "–" if math.isnan(value) else f"{value:{sign}z.3f}"
