"""Writes a command's rows to a file, in the format of its suffix, without holding them in memory."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.atomic import atomic_write

Value = str | int | float
Rows = Iterable[Sequence[Value]]
Columns = Mapping[str, type]  # the type of each column's values
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")
_MAX_EXCEL_ROWS, _ROWS_PER_GROUP = 1_048_575, 20_000


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_PREFIXES) else text


def format_value(value: Value) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def is_table_output(path: Path) -> bool:
    return path.suffix.lower() in _WRITERS


def write_rows(path: Path, columns: Columns, rows: Rows, separator: str = "\t") -> None:
    """A suffix other than .csv, .xlsx, .parquet and .jsonl gives lines of values and `separator`, with no header.

    Raises:
        GogiError: the file cannot be written. An earlier file at `path` is then unchanged.
    """
    try:
        with atomic_write(path) as temporary_path:
            if is_table_output(path):
                _WRITERS[path.suffix.lower()](temporary_path, columns, rows)
            else:
                with temporary_path.open("w", encoding="utf-8", newline="\n") as file:
                    file.writelines(separator.join(map(format_value, row)) + "\n" for row in rows)
    except OSError as error:
        raise GogiError(f"can't write this file ({error.strerror or error}). Choose another path.", path) from None


def _write_csv(path: Path, columns: Columns, rows: Rows) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel requires the byte order mark
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([escape_formula(format_value(value)) for value in row] for row in rows)


def _write_json_lines(path: Path, columns: Columns, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)


def _write_parquet(path: Path, columns: Columns, rows: Rows) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    arrow_types = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema({name: arrow_types[value_type] for name, value_type in columns.items()})
    with pq.ParquetWriter(path, schema) as writer:
        for group in batched(rows, _ROWS_PER_GROUP):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))


def _write_workbook(path: Path, columns: Columns, rows: Rows) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def build_cell(value: Value) -> object:
        if not isinstance(value, str):
            return value
        if not (text := ILLEGAL_CHARACTERS_RE.sub(" ", value)).startswith(("=", "#")):
            return text  # faster than a cell object
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # never a formula or an error value
        return cell

    try:
        sheet.append(list(columns))
        for count, row in enumerate(rows, 1):
            if count > _MAX_EXCEL_ROWS:
                raise GogiError(f"a worksheet holds {_MAX_EXCEL_ROWS:,} rows. Use .csv or .parquet.", "--output")
            sheet.append(list(map(build_cell, row)))
    finally:
        workbook.save(path)  # also deletes the library's temporary file


_WRITERS = {".csv": _write_csv, ".jsonl": _write_json_lines, ".parquet": _write_parquet, ".xlsx": _write_workbook}
