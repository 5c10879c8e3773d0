"""Applies changes to the text of a delimited or JSON table."""

import json
import re
from collections.abc import Iterator

from gogi.io.formulas import escape_value
from gogi.io.schema import Table, format_cell, normalize_header
from gogi.io.source_text import TextEdit, apply_text_edits
from gogi.io.table_copies.changes import CellReference, CellValue, ListValue, TableChanges, get_text

_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_JSON_SEPARATOR = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()
Span = tuple[int, int]


def change_delimited_text(text: str, table: Table, changes: TableChanges) -> str:
    """Return `text`, the source of `table`, with `changes`."""
    line_starts = _list_line_starts(text)
    delimiter = table.delimiter or ","
    unquoted = rf"[^{re.escape(delimiter)}\r\n]*"
    cell_pattern = re.compile(rf'( *)("(?:[^"]|"")*+"|{unquoted})' if table.is_quoted else f"( *)({unquoted})")

    def format_value(value: CellValue, was_quoted: bool) -> str:
        cell = escape_value(get_text(table, value)) if table.is_escaped else get_text(table, value)
        if not table.is_quoted:
            return " ".join(re.split(r"[\t\r\n]+", cell))
        needs_quotes = was_quoted or any(character in cell for character in f'{delimiter}"\r\n')
        return '"{}"'.format(cell.replace('"', '""')) if needs_quotes else cell

    edits: list[TextEdit] = []
    for row in changes.removed_rows | changes.cells.keys():
        start = line_starts[table.rows[row][0] - 1]
        spans: list[Span] = []
        position = start
        while not spans or text.startswith(delimiter, position - 1):
            match = cell_pattern.match(text, position)
            assert match, "the pattern matches empty text"
            spans.append(match.span(2))
            position = match.end() + 1
        end = spans[-1][1]
        if row in changes.removed_rows:
            line_break = _LINE_BREAK.match(text, end)
            edits.append((start, line_break.end() if line_break else end, ""))
            continue
        values = changes.cells[row]
        for column, (cell_start, cell_end) in enumerate(spans):
            if column in values:
                edits.append((cell_start, cell_end, format_value(values[column], text.startswith('"', cell_start))))
        for column in range(len(spans), max(values) + 1):  # a row may omit its last cells
            edits.append((end, end, delimiter + format_value(values.get(column, ""), False)))
    return apply_text_edits(text, edits)


def change_json_text(text: str, table: Table, changes: TableChanges) -> str:
    """Return `text`, the JSON Lines or the JSON array of `table`, with `changes`."""
    header = table.header or []
    records = list(_iterate_record_spans(text, table))

    def find_value(row: int, column: int) -> Span | None:
        members = _iterate_members(text, records[row][0])
        return next((span for key, span in members if normalize_header(key) == normalize_header(header[column])), None)

    def format_value(value: CellValue, previous: str) -> str:
        if isinstance(value, CellReference) and (span := find_value(*value)):
            return text[span[0] : span[1]]
        is_list = isinstance(value, ListValue) and not previous.startswith('"')
        return json.dumps(
            value.items if isinstance(value, ListValue) and is_list else get_text(table, value) or None,
            ensure_ascii=False,
        )

    edits: list[TextEdit] = []
    last_retained = max(row for row in range(len(records)) if row not in changes.removed_rows)
    for row in changes.removed_rows:  # with the separator after the record, or at the end with the one before it
        span = (records[row][0], records[row + 1][0]) if row < last_retained else (records[row - 1][1], records[row][1])
        edits.append((*span, ""))
    for row, values in changes.cells.items():
        for column, value in values.items():
            if value_span := find_value(row, column):
                edits.append((*value_span, format_value(value, text[value_span[0] : value_span[1]])))
            else:
                *_, (_, (_, end)) = _iterate_members(text, records[row][0])
                key = json.dumps(header[column], ensure_ascii=False)
                edits.append((end, end, f", {key}: {format_value(value, '')}"))
    return apply_text_edits(text, edits)


def _list_line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in _LINE_BREAK.finditer(text))]


def _iterate_record_spans(text: str, table: Table) -> Iterator[Span]:
    line_starts = _list_line_starts(text)
    end = 0
    for line, _ in table.rows:
        record: dict[str, object] = {}
        while not any(map(format_cell, record.values())):  # an empty record is no row
            start = text.index("{", max(end, line_starts[line - 1]))
            record, end = _DECODER.raw_decode(text, start)
        yield start, end


def _iterate_members(text: str, record_start: int) -> Iterator[tuple[str, Span]]:
    """Yield each key of the object at `record_start`, and the span of its value."""

    def skip_separator(position: int) -> int:
        return match.end() if (match := _JSON_SEPARATOR.match(text, position)) else position

    end = record_start + 1
    while text[start := skip_separator(end)] != "}":
        key, end = _DECODER.raw_decode(text, start)
        _, end = _DECODER.raw_decode(text, start := skip_separator(end))
        yield key, (start, end)
