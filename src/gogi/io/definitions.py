"""Reads the definitions that `gogi place --file` and `gogi search --file` take."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from gogi.errors import GogiError
from gogi.io.schema import Schema, Table
from gogi.io.tables import read_user_table
from gogi.io.text_files import get_format_suffix

_HEADERS = {
    "definition": ("definition", "gloss", "meaning", "text", "description", "語釈", "定義", "意味", "説明"),
    "headword": ("headword", "word", "lemma", "見出し語", "見出し", "単語"),
    "sense_id": ("sense_id", "id"),  # only helps to recognise the header
}


class DefinitionRow(NamedTuple):
    line: int
    headword: str
    definition: str


def read_definitions(path: Path, columns: Mapping[str, str], language: str | None = None) -> list[DefinitionRow]:
    """Read a table with a `definition` column, or lines of `definition` or `headword<TAB>definition`.

    Args:
        path: the file.
        columns: further headers to accept, by column name.
        language: the language of the text, which selects the candidate encodings.

    Raises:
        GogiError: the file has no definition, a row lacks one, or the columns are ambiguous.
    """
    suffix = get_format_suffix(path)
    schema = Schema(
        {name: [*headers, columns.get(name, name)] for name, headers in _HEADERS.items()},
        required=["definition"],
        # In plain text, `meaning<TAB>what is meant` is a headword and its definition.
        allows_partial_header=suffix in (".csv", ".xlsx", ".xls"),
        is_record=any,
        # In other files without a header, a comma is part of the definition.
        delimiters=",;" if suffix == ".csv" else "\t",
        header_hint="Add the header `headword,definition`, or write headword<TAB>definition in a .txt file.",
    )
    rows = list(_select_definitions(read_user_table(path, schema, language)))
    if not rows:
        raise GogiError("there is no definition in this file. Write one per line.", path)
    for row in rows:
        if not row.definition:
            raise GogiError(f"{row.headword[:40]!r} has no definition. Add one, or remove the row.", path, row.line)
    return rows


def _select_definitions(table: Table) -> Iterator[DefinitionRow]:
    rows = [(line, list(filter(None, cells))) for line, cells in table.rows]
    # Only tab-separated text has a documented column order, so other tables with several columns need a header.
    if table.header is not None or (table.delimiter != "\t" and any(len(cells) > 1 for _, cells in rows)):
        yield from (DefinitionRow(line, *cells) for line, cells in table.select_columns("headword", "definition"))
        return
    for line, (first, *others) in rows:
        yield DefinitionRow(line, first, " ".join(others)) if others else DefinitionRow(line, "", first)
