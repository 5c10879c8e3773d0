"""Writes a command's rows to a file, in the format of its suffix, without holding them in memory."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.atomic import atomic_write
from gogi.io.formulas import escape_value

Value = str | int | float
Rows = Iterable[Sequence[Value]]
Columns = Mapping[str, type]  # the type of each column's values
_MAX_EXCEL_ROWS = 1_048_575
_MAX_EXCEL_CELL_LENGTH = 32_767
_ROWS_PER_GROUP = 20_000
# Excel reads _x0041_ as the character with that code, which is also how it stores control characters.
_ESCAPED_IN_EXCEL = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\0-\x08\x0b-\x1f\ufffe\uffff]")
_LINE_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")


def format_value(value: Value) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def format_line(values: Iterable[Value], separator: str) -> str:
    """Return `values` on one line. A tab or a line break in a value becomes a space."""
    return separator.join(_LINE_BREAKS.sub(" ", format_value(value)) for value in values)


def escape_cell_text(text: str) -> str:
    """Return `text` as a workbook stores it. Raises GogiError if it is too long for a cell."""
    escaped = _ESCAPED_IN_EXCEL.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(escaped) > _MAX_EXCEL_CELL_LENGTH:
        message = f"the text {text[:20]!r}… has {len(text):,} characters, and a cell holds {_MAX_EXCEL_CELL_LENGTH:,}."
        raise GogiError(f"{message} Use .csv, .jsonl or .parquet.")
    return escaped


def is_table_output(path: Path) -> bool:
    return path.suffix.lower() in _WRITERS


def write_rows(path: Path, columns: Columns, rows: Rows, separator: str = "\t", mode: int | None = None) -> None:
    """A suffix other than .csv, .xlsx, .parquet and .jsonl gives lines of values and `separator`, with no header.

    `mode` is as in `atomic_write`.

    Raises:
        GogiError: the file cannot be written. An earlier file at `path` is then unchanged.
    """
    try:
        with atomic_write(path, mode) as temporary_path:
            if is_table_output(path):
                _WRITERS[path.suffix.lower()](temporary_path, columns, rows)
            else:
                with temporary_path.open("w", encoding="utf-8", newline="\n") as file:
                    file.writelines(format_line(row, separator) + "\n" for row in rows)
    except OSError as error:
        raise GogiError(f"can't write this file ({error.strerror or error}). Choose another path.", path) from None


def _write_csv(path: Path, columns: Columns, rows: Rows) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel requires the byte order mark
        writer = csv.writer(file)
        writer.writerow(map(escape_value, columns))
        writer.writerows([escape_value(format_value(value)) for value in row] for row in rows)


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
    from openpyxl.cell.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def build_cell(value: Value) -> object:
        if not isinstance(value, str):
            return value
        if not (text := escape_cell_text(value)).startswith(("=", "#")):
            return text  # faster than a cell object
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # never a formula or an error value
        return cell

    try:
        sheet.append(list(map(build_cell, columns)))
        for count, row in enumerate(rows, 1):
            if count > _MAX_EXCEL_ROWS:
                raise GogiError(f"a worksheet holds {_MAX_EXCEL_ROWS:,} rows. Use .csv or .parquet.", "--output")
            sheet.append(list(map(build_cell, row)))
    finally:
        workbook.save(path)  # also deletes the library's temporary file


_WRITERS = {".csv": _write_csv, ".jsonl": _write_json_lines, ".parquet": _write_parquet, ".xlsx": _write_workbook}
