"""The expected schema of a user-supplied table, and the table that the reader returns."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from gogi.errors import GogiError

Row = tuple[int, list[str]]  # the 1-based line or row number, and the cells without surrounding whitespace
MAX_PREAMBLE_ROWS = 20
PREAMBLE_ROWS = "rows above the header"
_MAX_LISTED_COLUMNS = 20


def normalize_header(name: str) -> str:
    """Return `name` without differences of case, width, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).lower() or name.strip()


def format_cell(value: object) -> str:
    """Return a typed cell as text, and a list as a JSON array. Excel and pandas store integers as floats."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, list):
        return json.dumps(list(map(format_cell, value)), ensure_ascii=False)
    return "" if value is None else str(value)


def format_names(names: Sequence[str]) -> str:
    """Return the non-empty `names` as a list for an error message."""
    quoted = [f"`{name[:40]}`" for name in names if name]
    return ", ".join(quoted[:_MAX_LISTED_COLUMNS]) or "none"


@dataclass(frozen=True)
class Schema:
    """The columns of one kind of table, and how to recognise its header and its delimiter."""

    columns: Mapping[str, Sequence[str]]  # column name -> accepted headers
    required: Sequence[str] = ()  # the columns that a header must have
    min_header_matches: int = 2  # a row that names this many columns is the header
    allows_partial_header: bool = True  # whether a first row with the required columns and others is the header too
    min_width: int = 1  # the number of cells in a row of a table without a header
    is_record: Callable[[Sequence[str]], bool] | None = None  # whether cells are data; None if a header is mandatory
    delimiters: str = "\t;,|"  # for a table without a header, in order of preference; " " is any whitespace
    max_space_splits: int = -1  # `maxsplit` for the " " delimiter
    allows_comments: bool = False  # whether lines that start with "# " are skipped
    max_rows: int | None = None
    reads_all_columns: bool = False  # otherwise the cells of a column that is not in `columns` may be left empty
    header_hint: str = "Check the header and the format."  # appended to the error for a missing column

    @cached_property
    def header_keys(self) -> dict[str, set[str]]:
        return {name: set(map(normalize_header, headers)) for name, headers in self.columns.items()}

    def match_columns(self, cells: Sequence[str]) -> set[str]:
        """Return the columns that `cells` would name as a header."""
        keys = set(map(normalize_header, cells))
        return {name for name, accepted in self.header_keys.items() if accepted & keys}

    def score_header(self, cells: Sequence[str], is_first_row: bool) -> int:
        """Return the number of columns that `cells` names, or 0 if they are too few for a header."""
        matches = self.match_columns(cells)
        is_complete = is_first_row and bool(self.required) and matches.issuperset(self.required)
        is_complete = is_complete and (self.allows_partial_header or sum(map(bool, cells)) == len(matches))
        return len(matches) if is_complete or len(matches) >= self.min_header_matches else 0

    def uses_column(self, header: str) -> bool:
        """Return whether the caller can need the cells below `header`."""
        return self.reads_all_columns or self.is_record is not None or bool(self.match_columns([header]))


@dataclass(frozen=True)
class Table:
    """The non-empty rows below the header. Each has as many cells as the header, if there is one."""

    path: Path
    schema: Schema
    rows: list[Row]
    header: list[str] | None = None
    header_line: int | None = None
    delimiter: str | None = None  # None unless the file is delimited text
    is_quoted: bool = True  # False for delimited text whose quotes are literal
    is_escaped: bool = False  # whether the file has an apostrophe before text that looks like a formula
    sheet: str | None = None  # None unless the file is a workbook
    first_column: int = 0  # the index in the sheet of the first cell of each row
    unread_counts: Mapping[str, int] = field(default_factory=dict)  # of the rows outside the table, by description

    def find_column(self, name: str) -> int | None:
        """Return the index of the first column whose header is accepted for `name`, or None."""
        header, accepted = self.header or [], self.schema.header_keys[name]
        keys = list(map(normalize_header, header))
        key = next((key for key in keys if key in accepted), None)
        indices = [index for index, candidate_key in enumerate(keys) if candidate_key == key]
        if len(indices) > 1:
            indices = [index for index in indices if header[index] in self.schema.columns[name]]
            if len(indices) != 1:
                raise GogiError(
                    f"several columns have the header for `{name}`. Rename one.", self.path, self.header_line
                )
        return indices[0] if indices else None

    def count_unread_input(self) -> dict[str, int]:
        """Return the numbers of rows outside the table, and of values in the columns that the schema lacks."""
        counts = dict(self.unread_counts)
        used_indices = set(map(self.find_column, self.schema.columns))
        for index, header in enumerate(self.header or []):
            if index not in used_indices:
                name = f"the column `{header}`" if header else f"the unnamed column {index + 1}"
                counts[f"values in {name}"] = sum(bool(cells[index]) for _, cells in self.rows)
        return counts

    def select_columns(self, *names: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Yield each row's number and its cells in two or more columns. An absent optional column is empty.

        Raises:
            GogiError: a required column is absent.
        """
        return ((self.rows[index][0], cells) for index, cells in self.select_indexed_columns(*names))

    def select_indexed_columns(self, *names: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """As `select_columns`, with each row's index in `rows`."""
        if not self.header and not self.rows:
            raise GogiError("this file has no rows. Check that it was saved completely.", self.path)
        if missing := [name for name in self.schema.required if self.find_column(name) is None]:
            line, actual_headers = self.header_line, self.header or []
            if self.header is None and self.rows:
                line, actual_headers = max(self.rows[:MAX_PREAMBLE_ROWS], key=lambda row: sum(map(bool, row[1])))
                found = self.schema.match_columns(actual_headers)
                missing = [name for name in missing if name not in found] or missing
            expected = format_names([self.schema.columns[name][0] for name in missing])
            message = f"there is no column {expected}; the columns found are {format_names(actual_headers)}."
            raise GogiError(f"{message} {self.schema.header_hint}", self.path, line)
        get_cells = itemgetter(*(-1 if index is None else index for index in map(self.find_column, names)))
        return ((index, cells) for index, (_, row) in enumerate(self.rows) if any(cells := get_cells([*row, ""])))
