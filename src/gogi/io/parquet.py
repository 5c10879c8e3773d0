"""Reads a user-supplied parquet file."""

from pathlib import Path

from gogi.errors import GogiError
from gogi.io.schema import Schema, Table, format_cell
from gogi.io.text_files import open_bytes, wrap_read_errors

PARQUET_MAGIC = b"PAR1"


def read_parquet(path: Path, schema: Schema) -> Table:
    """Return the table in `path`. Cells are empty in the columns that `schema` does not use.

    Raises:
        GogiError: the file is unreadable, damaged or truncated.
    """
    import pyarrow as pa
    import pyarrow.parquet as pq

    with wrap_read_errors(path), open_bytes(path) as file:
        try:
            parquet = pq.ParquetFile(file)
            header = parquet.schema_arrow.names
            data = parquet.read(list(filter(schema.uses_column, header)), use_threads=False)
        except pa.ArrowException as error:
            raise GogiError(f"this parquet file is damaged or truncated ({error}). Save it again.", path) from None
    if schema.max_rows:
        data = data.slice(0, schema.max_rows + 1)  # enough to exceed the limit
    values = {name: column.to_pylist() for name, column in zip(data.column_names, data.columns, strict=True)}
    columns = [map(format_cell, values[name]) if name in values else [""] * data.num_rows for name in header]
    return Table(path, schema, list(enumerate(map(list, zip(*columns, strict=True)), 1)), header)
