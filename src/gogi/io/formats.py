"""gogi's file formats: parquet tables and safetensors arrays. Both have a format version, and neither runs code."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy.typing as npt
import pyarrow as pa
import pyarrow.parquet as pq
import safetensors
import safetensors.numpy

from gogi.errors import GogiError
from gogi.io.atomic import atomic_write

FORMAT_VERSION = 1
NamedArrays = dict[str, npt.NDArray[Any]]


def write_table(path: Path, columns: Any, **metadata: Any) -> None:
    """Write `columns` (a DataFrame, an Arrow table or a dict) to `path`. `read_metadata` returns `metadata`."""
    is_arrow = isinstance(columns, Mapping | pa.Table)
    table = pa.table(columns) if is_arrow else pa.Table.from_pandas(columns, preserve_index=False)
    with atomic_write(path) as temporary_path:
        pq.write_table(table.replace_schema_metadata(_encode_metadata(metadata)), temporary_path)


def read_metadata(path: Path) -> dict[str, Any]:
    """Return the metadata that `write_table` stored in `path`.

    Raises:
        GogiError: the file is damaged, was not written by gogi, or has a newer format version.
    """
    with _wrap_corruption_errors(path):
        return _decode_metadata(path, (pq.read_schema(path).metadata or {}).get(b"gogi"))


def count_rows(path: Path) -> int:
    """Return the number of rows in the table at `path`, without reading its data."""
    with _wrap_corruption_errors(path):
        return int(pq.read_metadata(path).num_rows)


def read_table(path: Path) -> Any:
    """Return the table at `path` as a DataFrame. Raises the errors of `read_metadata`."""
    return read_arrow_table(path).to_pandas()


def read_columns(path: Path, *names: str) -> list[list[Any]]:
    """Return the columns `names` of `path`, or all its columns, as lists. This avoids importing pandas."""
    return [column.to_pylist() for column in read_arrow_table(path, list(names) or None).columns]


def write_arrays(path: Path, arrays: NamedArrays, **metadata: Any) -> None:
    """Write `arrays` and `metadata` to `path` as safetensors.

    Raises:
        GogiError: the write failed, as on a full disk.
    """
    with atomic_write(path) as temporary_path:
        # safetensors copies raw memory and ignores strides.
        contiguous_arrays = {
            name: array if array.flags.c_contiguous else array.copy() for name, array in arrays.items()
        }
        try:
            safetensors.numpy.save_file(contiguous_arrays, temporary_path, _encode_metadata(metadata))
        except safetensors.SafetensorError as error:
            raise GogiError(f"couldn't write this file ({error}). Free some disk space and run again.", path) from None


def read_arrays(path: Path, *names: str) -> tuple[NamedArrays, dict[str, Any]]:
    """Return the arrays `names` of `path`, or all its arrays, and its metadata.

    Raises:
        GogiError: the file is damaged, was not written by gogi, or has a newer format version.
    """
    with _wrap_corruption_errors(path), safetensors.safe_open(path, "np") as file:
        metadata = _decode_metadata(path, (file.metadata() or {}).get("gogi"))
        return {name: file.get_tensor(name) for name in names or file.keys()}, metadata


def read_arrow_table(path: Path, columns: list[str] | None = None) -> Any:
    read_metadata(path)
    with _wrap_corruption_errors(path):
        return pq.ParquetFile(path).read(columns, use_threads=False)


def _encode_metadata(metadata: Mapping[str, Any]) -> dict[str, str]:
    # A single entry with sorted JSON keys, so that equal content gives equal bytes.
    return {"gogi": json.dumps({"format_version": FORMAT_VERSION, **metadata}, sort_keys=True)}


def _decode_metadata(path: Path, encoded: str | bytes | None) -> dict[str, Any]:
    if encoded is None:
        raise GogiError("gogi didn't write this file. Delete it and run again.", path)
    metadata: dict[str, Any] = json.loads(encoded)
    if (version := metadata.pop("format_version")) > FORMAT_VERSION:
        raise GogiError(f"this file has format {version}, from a newer gogi. Upgrade gogi.", path)
    return metadata


@contextmanager
def _wrap_corruption_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowInvalid, safetensors.SafetensorError) as error:
        raise GogiError(f"this file is damaged ({error}). Delete it and run again.", path) from None
