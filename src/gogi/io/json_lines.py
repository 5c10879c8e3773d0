"""Reads JSON Lines, or one JSON array of objects."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from gogi.errors import GogiError
from gogi.io.delimited import CODE_FENCE
from gogi.io.schema import Schema, Table, format_cell, normalize_header
from gogi.io.text_files import get_format_suffix

NumberedLines = Iterable[tuple[int, str]]
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OBJECT_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"]*"\s*:')
_ARRAY_SEPARATOR = re.compile(r"[\s,]*")
_UNPAIRED_SURROGATE = re.compile("[\ud800-\udfff]")


def is_json(path: Path, first_lines: Sequence[tuple[int, str]]) -> bool:
    """Return whether `path` has a JSON suffix, or `first_lines` start with a JSON object."""
    start = "".join(line for _, line in _skip_non_data_lines(first_lines))
    return get_format_suffix(path) in _JSON_SUFFIXES or bool(_OBJECT_START.match(start))


def split_json_records(lines: NumberedLines, path: Path) -> Iterator[tuple[int, str]]:
    """Yield the first line number and the JSON text of each record in `lines` of `path`. JSON Lines is streamed."""
    data_lines = _skip_non_data_lines(lines)
    if (first := next(data_lines, None)) is None:
        return
    if first[1].startswith("["):
        yield from _split_array([first, *data_lines], path)
    else:
        yield from ((line_number, line.removesuffix(",")) for line_number, line in chain([first], data_lines))


def parse_json_records(lines: NumberedLines, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the first line number and the object of each record in `lines` of `path`.

    Raises:
        GogiError: a record is not a valid JSON object.
    """
    for line_number, text in split_json_records(lines, path):
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise _build_syntax_error(getattr(error, "msg", "too deep or too long"), path, line_number) from None
        if not isinstance(record, dict):
            raise _build_syntax_error(f"found {type(record).__name__}", path, line_number)
        if ("\\ud" in text or "\\uD" in text) and _UNPAIRED_SURROGATE.search(json.dumps(record, ensure_ascii=False)):
            raise _build_syntax_error("unpaired surrogate escape", path, line_number)
        yield line_number, record


def parse_json_table(lines: NumberedLines, schema: Schema, path: Path) -> Table:
    """Return the records in `lines` of `path` as a table whose header is the union of their keys.

    Cells are empty in the columns that `schema` does not use.
    """
    header: list[str] = []
    index_by_normalized_key: dict[str, int] = {}
    index_by_key: dict[str, int | None] = {}  # None for a column that the schema does not use
    rows = []
    for line_number, record in parse_json_records(lines, path):
        cells = [""] * len(header)
        for key, value in record.items():
            if key not in index_by_key:
                new_index = index_by_normalized_key.setdefault(normalize_header(key), len(header))
                index_by_key[key] = new_index if schema.uses_column(key) else None
                if new_index == len(header):
                    header.append(key)
                    cells.append("")
            if (index := index_by_key[key]) is not None:
                cells[index] = format_cell(value)
        rows.append((line_number, cells))
    return Table(path, schema, rows, header)


def _skip_non_data_lines(lines: NumberedLines) -> Iterator[tuple[int, str]]:
    for line_number, line in lines:
        text = line.strip()
        if text and not text.startswith("//") and not CODE_FENCE.fullmatch(text):
            yield line_number, text


def _split_array(lines: Sequence[tuple[int, str]], path: Path) -> Iterator[tuple[int, str]]:
    text, decoder = "\n".join(line for _, line in lines), json.JSONDecoder()
    previous_start, end, line_index = 0, 1, 0
    while True:
        start = separator.end() if (separator := _ARRAY_SEPARATOR.match(text, end)) else end
        line_index += text.count("\n", previous_start, start)
        if start == len(text) - 1 and text.endswith("]"):
            return
        try:
            end = decoder.raw_decode(text, start)[1]
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too deep or too long")
            raise _build_syntax_error(reason, path, lines[line_index][0]) from None
        yield lines[line_index][0], text[start:end]
        previous_start = start


def _build_syntax_error(reason: str, path: Path, line_number: int) -> GogiError:
    return GogiError(f"this line is not a JSON object ({reason}). Write one object per line.", path, line_number)
