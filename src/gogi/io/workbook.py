"""Reads the table in an Excel workbook."""

import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from gogi.errors import GogiError
from gogi.io.archives import check_zip_expansion
from gogi.io.schema import MAX_PREAMBLE_ROWS, PREAMBLE_ROWS, Row, Schema, Table, format_cell, format_names
from gogi.io.text_files import open_bytes, wrap_read_errors
from gogi.io.workbook_parts import find_sheet_part, parse_cell_reference, parse_column_number

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP_MAGIC, _OLE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_MAGICS = (_ZIP_MAGIC, _OLE_MAGIC)  # .xlsx and .xls
MAX_WORKBOOK_BYTES = 500_000_000
MAX_SHEET_CELLS = 20_000_000
_SCAN_BLOCK_BYTES = 1 << 22
# A formula whose result is empty text has the type "str".
_FORMULA_WITHOUT_VALUE = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*+><f(?:[^<>]*/>|[^<>]*+>[^<]*+</f>)(?:<v ?/>|<v></v>)?</c>'
)
_NON_EMPTY_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>]*+(?<!/)>')


def read_workbook(path: Path, schema: Schema) -> Table:
    """Return the visible sheet of `path` with the header of `schema`, or else the only sheet with data.

    Raises:
        GogiError: several sheets qualify, or the workbook is damaged or exceeds a size limit.
    """
    content = _read_content(path)
    sheets, hidden_names = _read_sheets(content, schema, path)
    tables = {name: _split_header(sheet) for name, sheet in sheets.items() if sheet.rows}
    scores = {name: len(schema.match_columns(table.header or [])) for name, table in tables.items()}
    complete = [name for name in tables if scores[name] and _has_required_columns(tables[name])]
    candidates = complete or [name for name in tables if scores[name] == max(scores.values())]
    if len(candidates) > 1 and not complete:  # sheets of comments have too few cells to be a table
        candidates = [name for name in candidates if _has_records(tables[name])] or candidates[:1]
    if len(candidates) > 1:
        raise GogiError(f"the sheets {format_names(candidates)} each hold a table. Hide all but one.", path)
    if not candidates:
        return Table(path, schema, [])
    table = tables[candidates[0]]
    if content.startswith(_ZIP_MAGIC):
        _check_formula_values(zipfile.ZipFile(io.BytesIO(content)), table)
    counts = {f"rows of the sheet `{name}`": len(sheet.rows) for name, sheet in sheets.items() if name != table.sheet}
    return replace(table, unread_counts={**table.unread_counts, **counts, "hidden sheets": len(hidden_names)})


def _read_content(path: Path) -> bytes:
    """Return the workbook in `path`, which may be compressed. Raises GogiError if it exceeds a size limit."""
    with wrap_read_errors(path), open_bytes(path) as file:
        content = file.read(MAX_WORKBOOK_BYTES + 1)
        _check_size(len(content), path)
        if content.startswith(_ZIP_MAGIC):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)), path)
    return content


def _check_formula_values(archive: zipfile.ZipFile, table: Table) -> None:
    """A program that writes a formula often stores no value for it, and such a cell would read as empty."""
    if not (part := find_sheet_part(archive, table.sheet or "", table.path)):
        return
    for match in _FORMULA_WITHOUT_VALUE.finditer(archive.read(part)):
        row, column = parse_cell_reference(match[1].decode())
        index = column - table.first_column
        header = table.header[index] if table.header and 0 <= index < len(table.header) else ""
        if row > (table.header_line or 0) and (not table.header or table.schema.match_columns([header])):
            message = f"the cell {match[1].decode()} has a formula with no stored value."
            raise GogiError(f"{message} Open the workbook in a spreadsheet program, and save it.", table.path, row)


def _has_required_columns(table: Table) -> bool:
    return table.schema.match_columns(table.header or []).issuperset(table.schema.required)


def _has_records(table: Table) -> bool:
    is_record = table.schema.is_record
    return is_record is not None and any(is_record(cells) for _, cells in table.rows[:MAX_PREAMBLE_ROWS])


def _split_header(sheet: Table) -> Table:
    rows = sheet.rows
    scores = [sheet.schema.score_header(cells, index == 0) for index, (_, cells) in enumerate(rows[:MAX_PREAMBLE_ROWS])]
    if not any(scores):
        return sheet
    index = scores.index(max(scores))
    header_line, header = rows[index]
    return replace(
        sheet, rows=rows[index + 1 :], header=header, header_line=header_line, unread_counts={PREAMBLE_ROWS: index}
    )


def _read_sheets(content: bytes, schema: Schema, path: Path) -> tuple[dict[str, Table], list[str]]:
    """Return each visible sheet as a table without a header, and the names of the hidden sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    tables = {}
    hidden_names = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            for metadata in workbook.sheets_metadata:
                if metadata.visible != SheetVisibleEnum.Visible:
                    hidden_names.append(metadata.name)
                elif metadata.typ == SheetTypeEnum.WorkSheet:
                    sheet = workbook.get_sheet_by_name(name := metadata.name, load_merged_cells=True)
                    first_column = sheet.start[1] if sheet.start else 0
                    tables[name] = Table(path, schema, _read_rows(sheet), sheet=name, first_column=first_column)
    except CalamineError as error:
        raise GogiError(f"can't read this workbook ({error}). Save it as .xlsx without a password.", path) from None
    return tables, hidden_names


def _read_rows(sheet: "CalamineSheet") -> list[Row]:
    """Return the non-empty rows. A vertically merged cell has its value in each of its rows."""
    from python_calamine import CellError

    top, left = sheet.start or (0, 0)
    grid = [
        [cell.value if isinstance(cell, CellError) else format_cell(cell) for cell in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    for (first_row, column), (last_row, _) in sheet.merged_cell_ranges:
        if 0 <= first_row - top < len(grid) and 0 <= column - left < len(grid[0]):
            for cells in grid[first_row - top + 1 : last_row - top + 1]:
                cells[column - left] = grid[first_row - top][column - left]
    return [(row_number, cells) for row_number, cells in enumerate(grid, top + 1) if any(cells)]


def _check_size(byte_count: int, path: Path) -> None:
    if byte_count > MAX_WORKBOOK_BYTES:
        raise GogiError(f"this workbook expands to over {MAX_WORKBOOK_BYTES // 10**6} MB. Save it as CSV.", path)


def _check_archive(archive: zipfile.ZipFile, path: Path) -> None:
    members = archive.infolist()
    if not any(member.filename.startswith("xl/") for member in members):
        raise GogiError("this zip archive is not an Excel workbook. Save the table as .xlsx or CSV.", path)
    check_zip_expansion(members, path)
    _check_size(sum(member.file_size for member in members), path)
    for member in members:
        if member.filename.startswith("xl/worksheets/"):
            with archive.open(member) as sheet:
                _check_sheet_extent(sheet, path)


def _check_sheet_extent(sheet: IO[bytes], path: Path) -> None:
    """calamine allocates the whole rectangle of a sheet, so one distant cell could exhaust memory."""
    row_count, column_count, remainder = 0, 0, b""
    while block := sheet.read(_SCAN_BLOCK_BYTES):
        if references := _NON_EMPTY_CELL.findall(remainder + block):
            columns, rows = map(set, zip(*references, strict=True))
            row_count = max(row_count, *map(int, rows))
            column_count = max(column_count, *(parse_column_number(letters.decode()) for letters in columns))
        remainder = block[-200:]  # a tag can span two blocks
        if row_count * column_count > MAX_SHEET_CELLS:
            raise GogiError(
                f"a sheet spans {row_count:,} rows and {column_count:,} columns, over {MAX_SHEET_CELLS:,} cells. "
                "Delete the cells outside the table, or save it as CSV.",
                path,
            )
