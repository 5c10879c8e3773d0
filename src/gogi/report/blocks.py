"""The report's data model. The HTML, CSV and LaTeX outputs are all rendered from these blocks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Literal

_MAX_DISPLAY_LENGTH = 240


@dataclass(frozen=True)
class Number:
    """A numeric cell, with an optional confidence interval and the value that a paper published for it."""

    value: float
    format_spec: str = ".3f"
    interval: tuple[float, float] | None = None
    published: float | None = None

    def __post_init__(self) -> None:
        if self.interval and any(map(math.isnan, self.interval)):
            object.__setattr__(self, "interval", None)  # an undefined interval is omitted from every output format

    def format_value(self, value: float | None = None) -> str:
        """Return `value` (by default the cell's value) formatted with `format_spec`, or a dash for NaN."""
        value = self.value if value is None else value
        # The option `z` removes the minus sign of a value that rounds to zero. It follows the sign option.
        sign = "+" if self.format_spec.startswith("+") else ""
        return "–" if math.isnan(value) else format(value, f"{sign}z{self.format_spec.removeprefix(sign)}")


def build_count_cell(value: float, published: float | None = None) -> Number:
    """Return a cell that shows `value` and `published` as integers with thousands separators."""
    return Number(value, ",.0f", published=published)


@dataclass(frozen=True)
class TextDiff:
    """A cell that shows `text`, with the HTML element `tag` around each span that is not in `reference`."""

    text: str
    reference: str
    tag: Literal["del", "ins"]

    def split_spans(self) -> list[tuple[str, bool]]:
        """Return the truncated text as (span, whether it differs from `reference`) pairs."""
        text = truncate_text(self.text)
        matcher = SequenceMatcher(None, text, self.reference[: 2 * _MAX_DISPLAY_LENGTH], autojunk=False)
        opcodes = matcher.get_opcodes()
        return [(text[start:end], operation != "equal") for operation, start, end, _, _ in opcodes if start < end]


@dataclass(frozen=True)
class MarkedText:
    """A cell that shows `text` with the span from `start` to `end` highlighted, or in brackets outside HTML."""

    text: str
    start: int
    end: int

    def split_spans(self) -> tuple[str, str, str]:
        """Return the text before, in and after the span. Each context is truncated at its far end."""
        before, after, limit = self.text[: self.start], self.text[self.end :], _MAX_DISPLAY_LENGTH // 2
        return (
            before if len(before) <= limit else f"…{before[-limit:]}",
            truncate_text(self.text[self.start : self.end]),
            after if len(after) <= limit else f"{after[:limit]}…",
        )


def truncate_text(text: str) -> str:
    """Return `text`, truncated with an ellipsis if it exceeds the maximum display length."""
    return text if len(text) <= _MAX_DISPLAY_LENGTH else f"{text[:_MAX_DISPLAY_LENGTH]}…"


Cell = str | Number | TextDiff | MarkedText
Column = str | tuple[str, str]  # a heading, or (group heading, heading)


@dataclass(frozen=True)
class Table:
    name: str  # the stem of its CSV and LaTeX files, and its LaTeX label after `tab:`
    title: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    wraps_text: bool = False  # for tables that hold definitions
    is_collapsed: bool = False

    @property
    def headings(self) -> list[tuple[str, str]]:
        """(group heading, heading) for each column. The group heading of an ungrouped column is empty."""
        return [("", column) if isinstance(column, str) else column for column in self.columns]

    @property
    def has_published_values(self) -> bool:
        return any(isinstance(cell, Number) and cell.published is not None for row in self.rows for cell in row)

    @property
    def numeric_column_mask(self) -> list[bool]:
        return [any(isinstance(row[index], Number) for row in self.rows) for index in range(len(self.columns))]

    def drop_empty_columns(self) -> "Table":
        """Return a copy without the columns in which every cell is an empty string."""
        indices = [index for index in range(len(self.columns)) if any(row[index] != "" for row in self.rows)]
        rows = [[row[index] for index in indices] for row in self.rows]
        return replace(self, columns=[self.columns[index] for index in indices], rows=rows)


@dataclass(frozen=True)
class RenderedFigure:
    svg: str  # an element without metadata, for inlining in HTML
    pdf: bytes
    png: bytes


@dataclass(frozen=True)
class Plot:
    name: str  # the stem of its SVG, PDF and PNG files
    title: str
    caption: str
    figure: RenderedFigure


@dataclass(frozen=True)
class TreeNode:
    """A sense, and the outcome of the model's prediction for it."""

    headword: str
    definition: str
    outcome: str = ""  # "correct", "incorrect", or empty if the sense is not a test query
    annotation: str = ""
    children: list["TreeNode"] = field(default_factory=list)


@dataclass(frozen=True)
class Tree:
    title: str
    caption: str
    roots: list[TreeNode]


@dataclass(frozen=True)
class BulletList:
    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_prominent: bool = False


Block = Table | Plot | Tree | BulletList | Paragraph


@dataclass(frozen=True)
class Section:
    name: str  # its HTML anchor is section-{name}
    title: str
    blocks: Sequence[Block]
