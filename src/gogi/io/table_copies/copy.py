"""Selects the editor for a table's format."""

from gogi.io.parquet import PARQUET_MAGIC
from gogi.io.schema import Table
from gogi.io.source_text import read_source_text
from gogi.io.table_copies.changes import TableChanges
from gogi.io.table_copies.text import change_delimited_text, change_json_text
from gogi.io.text_files import open_bytes, wrap_read_errors


def build_changed_copy(table: Table, changes: TableChanges, language: str) -> bytes:
    """Return the decompressed content of the file of `table`, with `changes`. Without any, its bytes are equal."""
    with wrap_read_errors(table.path), open_bytes(table.path) as file:
        content = file.read()
    if not (changes.cells or changes.removed_rows):
        return content
    if table.sheet is not None:
        from gogi.io.table_copies.workbook import change_workbook

        return change_workbook(content, table, changes)
    if content.startswith(PARQUET_MAGIC):
        from gogi.io.table_copies.parquet import change_parquet

        return change_parquet(content, table, changes)
    source = read_source_text(table.path, language)
    change_text = change_delimited_text if table.delimiter else change_json_text
    return source.encode_text(change_text(source.decode_text(), table, changes))
