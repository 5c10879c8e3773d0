"""Applies changes to a parquet file. Its schema and its metadata are retained."""

import io
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from gogi.errors import GogiError
from gogi.io.schema import Table
from gogi.io.table_copies.changes import CellValue, ListValue, TableChanges, get_text


def change_parquet(content: bytes, table: Table, changes: TableChanges) -> bytes:
    """Return `content`, the source of `table`, with `changes`. Raises GogiError if a value does not fit its column."""
    data = pq.read_table(io.BytesIO(content))
    for column in sorted({column for values in changes.cells.values() for column in values}):
        field = data.schema.field(column)
        if pa.types.is_null(field.type):
            field = field.with_type(pa.string())
        cells = data.column(column).to_pylist()
        try:
            for row, values in changes.cells.items():
                if column in values:
                    cells[table.rows[row][0] - 1] = _convert_value(table, values[column], field.type)
            data = data.set_column(column, field, pa.array(cells, field.type))
        except pa.ArrowException as error:
            message = f"a new value does not fit the column `{field.name}` ({error}). Write .xlsx or .csv instead."
            raise GogiError(message, table.path) from None
    removed_lines = {table.rows[row][0] for row in changes.removed_rows}
    output = io.BytesIO()
    pq.write_table(data.filter([line not in removed_lines for line in range(1, len(data) + 1)]), output)
    return output.getvalue()


def _convert_value(table: Table, value: CellValue, column_type: Any) -> object:
    if isinstance(value, ListValue) and pa.types.is_nested(column_type):
        return list(value.items)
    return pa.scalar(text).cast(column_type).as_py() if (text := get_text(table, value)) else None
