"""Tables and scores as plain text."""

import math
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

_MAX_EXCERPT_WIDTH = 28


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
    return "–" if math.isnan(value) else f"{value:{sign}.3f}"
