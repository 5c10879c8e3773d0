"""Reads a table in any supported format."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.delimited import parse_delimited
from gogi.io.formulas import is_formula, unescape_formula
from gogi.io.json_lines import is_json, parse_json_table
from gogi.io.parquet import PARQUET_MAGIC, read_parquet
from gogi.io.schema import MAX_PREAMBLE_ROWS, Row, Schema, Table
from gogi.io.text_files import read_first_bytes, read_numbered_lines
from gogi.io.workbook import WORKBOOK_MAGICS, read_workbook

_MAX_LINES_PER_ROW = 10  # bounds the read before blank lines and comments are distinguished from rows


def read_user_table(path: Path, schema: Schema, language: str | None = None) -> Table:
    """Read CSV, TSV, JSON Lines, parquet or Excel, compressed or not, with every cell as text.

    Args:
        path: the file. Its format follows from its content and its last suffix.
        schema: the expected columns.
        language: the language of the text, which selects the candidate encodings.

    Raises:
        GogiError: the file is malformed, or has more than `schema.max_rows` rows.
    """
    magic = read_first_bytes(path, 4)
    if magic in WORKBOOK_MAGICS:
        table = read_workbook(path, schema)
    elif magic == PARQUET_MAGIC:
        table = read_parquet(path, schema)
    else:
        lines = _limit_lines(read_numbered_lines(path, language=language), schema, path)
        first_lines = list(islice(lines, MAX_PREAMBLE_ROWS))
        parse = parse_json_table if is_json(path, first_lines) else parse_delimited
        table = parse(chain(first_lines, lines), schema, path)
        if magic.startswith(codecs.BOM_UTF8) and table.delimiter == ",":
            table = _unescape_formulas(table)
    rows: Iterable[Row] = (row for row in table.rows if any(row[1]))
    if table.header is not None:
        rows = _align_with_header(rows, table.header, table)
    elif schema.min_width > 1:
        rows = dropwhile(lambda row: sum(map(bool, row[1])) == 1, rows)  # title rows
    table = replace(table, rows=list(rows))
    if schema.max_rows and len(table.rows) > schema.max_rows:
        raise _build_size_error(schema, path)
    return table


def _unescape_formulas(table: Table) -> Table:
    """Undo `escape_formula` in a CSV file as gogi writes it. One unescaped formula shows that gogi did not."""
    if any(is_formula(cell) for _, cells in table.rows for cell in cells):
        return table
    rows = [(line, list(map(unescape_formula, cells))) for line, cells in table.rows]
    return replace(table, rows=rows, is_escaped=rows != table.rows)


def _limit_lines(lines: Iterator[tuple[int, str]], schema: Schema, path: Path) -> Iterator[tuple[int, str]]:
    yield from islice(lines, schema.max_rows and schema.max_rows * _MAX_LINES_PER_ROW)
    if next(lines, None):
        raise _build_size_error(schema, path)


def _build_size_error(schema: Schema, path: Path) -> GogiError:
    return GogiError(f"this table has over {schema.max_rows:,} rows. Split it.", path)


def _align_with_header(rows: Iterable[Row], header: list[str], table: Table) -> Iterator[Row]:
    width = len(header)
    for line, cells in rows:
        if len(cells) != width:
            if any(cells[width:]):
                message = f"this row has more cells than the header ({len(cells)} > {width})."
                raise GogiError(f"{message} Quote a value that contains {table.delimiter!r}.", table.path, line)
            cells = (cells + [""] * width)[:width]
        if cells != header:  # concatenated files repeat the header
            yield line, cells
