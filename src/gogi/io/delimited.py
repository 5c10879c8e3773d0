"""Parses delimited text: detects the header, the delimiter and the quoting."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.schema import MAX_PREAMBLE_ROWS, PREAMBLE_ROWS, Row, Schema, Table

CODE_FENCE = re.compile(r"\s*```\w*\s*")
_HEADER_DELIMITERS = "\t,;|"
_SAMPLE_LINE_COUNT = 200
_MAX_SAMPLE_LINE_LENGTH = 100_000  # below csv.field_size_limit()
_SPACE_WEIGHT = 0.9  # whitespace also splits multiword cells, so it must fit clearly better than a delimiter
_FULLY_QUOTED_TSV_LINE = re.compile(r'(?:"[^"]*"\t)+"[^"]*"\n')
_QUOTED_TSV_LINE = re.compile(r'(?:(?: *"(?:[^"]|"")*+"|[^"\t\n]*+)[\t\n])*+')


def parse_delimited(numbered_lines: Iterable[tuple[int, str]], schema: Schema, path: Path) -> Table:
    """Return the table in `numbered_lines` of `path`. Lines above the header of `schema` are skipped.

    Raises:
        GogiError: a row has invalid quoting, or a cell is too long.
    """
    lines = [f"{line}\n" for _, line in numbered_lines]
    _blank_non_data_lines(lines, schema)
    sample = list(islice(((index, line) for index, line in enumerate(lines) if line.strip()), _SAMPLE_LINE_COUNT))
    if match := _find_header(sample[:MAX_PREAMBLE_ROWS], schema):
        start, delimiter = match
        width = len(_split_line(lines[start], delimiter, schema))
        ((header_line, header), *rows), is_quoted = _parse_rows(lines, start, delimiter, width, schema, path)
        counts = {PREAMBLE_ROWS: sum(index < start for index, _ in sample)}
        return Table(path, schema, rows, header, header_line, delimiter, is_quoted, unread_counts=counts)
    delimiter = _detect_delimiter([line for _, line in sample], schema)
    rows, is_quoted = _parse_rows(lines, 0, delimiter, schema.min_width, schema, path)
    return Table(path, schema, rows, delimiter=delimiter, is_quoted=is_quoted)


def _blank_non_data_lines(lines: list[str], schema: Schema) -> None:
    """Blank comments, Excel's `sep=` line and an enclosing Markdown fence, which preserves the line numbers."""
    if schema.allows_comments:
        lines[:] = ["\n" if line.startswith("# ") else line for line in lines]
    if lines and re.fullmatch(r"sep=.\n", lines[0]):
        lines[0] = "\n"
    for indices in (range(len(lines)), reversed(range(len(lines)))):
        index = next((index for index in indices if lines[index].strip()), None)
        if index is None or not CODE_FENCE.fullmatch(lines[index]):
            break
        lines[index] = "\n"


def _split_line(line: str, delimiter: str, schema: Schema) -> list[str]:
    """Split one line leniently, for detection."""
    if delimiter == " ":
        return line.strip().split(maxsplit=schema.max_space_splits)
    text = line[:_MAX_SAMPLE_LINE_LENGTH]
    cells = (
        text.split("\t") if delimiter == "\t" else next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    )
    return [cell.strip().strip('"') for cell in cells]


def _find_header(sample: Sequence[tuple[int, str]], schema: Schema) -> tuple[int, str] | None:
    """Return the line index and the delimiter that name the most columns."""
    best_score, best_match = 0, None
    for index, line in sample:
        for delimiter in dict.fromkeys(schema.delimiters + _HEADER_DELIMITERS):
            score = schema.score_header(_split_line(line, delimiter, schema), index == sample[0][0])
            if score > best_score:
                best_score, best_match = score, (index, delimiter)
    return best_match


def _detect_delimiter(sample: Sequence[str], schema: Schema) -> str:
    """Return the delimiter that yields the most records. Tabs in most lines decide, as cells rarely hold one."""
    if 2 * sum("\t" in line.strip() for line in sample) > len(sample):
        return "\t"

    def score_delimiter(delimiter: str) -> tuple[float, int]:
        rows = [_split_line(line, delimiter, schema) for line in sample]
        record_count = sum(map(schema.is_record, rows)) if schema.is_record else 0
        return record_count * (_SPACE_WEIGHT if delimiter == " " else 1), sum(len(cells) > 1 for cells in rows)

    return max(schema.delimiters, key=score_delimiter)


def _parse_rows(
    lines: list[str], start: int, delimiter: str, width: int, schema: Schema, path: Path
) -> tuple[list[Row], bool]:
    """Return the rows, and whether they were read with CSV's quoting."""
    numbered_lines = enumerate(lines[start:], start + 1)
    if delimiter == " ":
        return [(line_number, _split_line(line, " ", schema)) for line_number, line in numbered_lines], False
    if delimiter != "\t":
        return _parse_quoted(lines, start, delimiter, path), True
    if rows := _parse_tsv_if_quoted(lines, start, width, path):
        return rows, True
    return [(line_number, list(map(str.strip, line.split("\t")))) for line_number, line in numbered_lines], False


def _parse_quoted(lines: list[str], start: int, delimiter: str, path: Path) -> list[Row]:
    reader = csv.reader(lines[start:], delimiter=delimiter, strict=True, skipinitialspace=True)
    rows, line_number = [], start + 1
    try:
        for cells in reader:
            rows.append((line_number, list(map(str.strip, cells))))
            line_number = start + reader.line_num + 1
    except csv.Error as error:
        raise GogiError(f"can't read this row ({error}). Check its length and its quotes.", path, line_number) from None
    return rows


def _parse_tsv_if_quoted(lines: list[str], start: int, width: int, path: Path) -> list[Row] | None:
    """Return the rows of a TSV with CSV quoting, as spreadsheets write it, or None if its quotes are literal text."""
    lines_with_quotes = [line for line in lines[start:] if '"' in line]
    if not lines_with_quotes:
        return None
    try:
        rows = _parse_quoted(lines, start, "\t", path)
    except GogiError:
        return None
    if _FULLY_QUOTED_TSV_LINE.fullmatch(lines[start]):
        return rows
    boundaries = [*(line_number - 1 for line_number, _ in rows), len(lines)]
    multiline_rows = [lines[first:end] for first, end in pairwise(boundaries) if end - first > 1]
    if multiline_rows:
        return None if any(_are_separate_rows(row_lines, width) for row_lines in multiline_rows) else rows
    return rows if all(map(_QUOTED_TSV_LINE.fullmatch, lines_with_quotes)) else None


def _are_separate_rows(lines: Sequence[str], width: int) -> bool:
    """Return whether `lines` are complete rows between two literal quotes. A row may omit an empty last cell."""
    cell_counts = [line.count("\t") + 1 for line in lines if line.strip()]
    complete_count = sum(count >= width for count in cell_counts)
    return min(cell_counts) >= width - 1 and 2 * complete_count > len(cell_counts)
