"""Passes files between the browser and functions that take a path."""

import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from fastapi import Response

from gogi.errors import GogiError
from gogi.io.pipes import spool_stream

TableSuffix = Literal["xlsx", "csv"]
_UPLOAD_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".jsonl")  # no compressed file, whose size is unbounded


def build_download(name: str, write_file: Callable[[Path], object]) -> Response:
    """Return the file that `write_file` writes as the attachment `name`."""
    with tempfile.TemporaryDirectory() as directory:
        write_file(path := Path(directory, name))
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), media_type="application/octet-stream", headers=headers)


@contextmanager
def open_upload(name: str, content: bytes) -> Iterator[Path]:
    """Yield a temporary file with `content`. Only the suffix of the user's `name` is part of its path."""
    if (suffix := Path(name).suffix.lower()) not in _UPLOAD_SUFFIXES:
        raise GogiError(f"this type of file cannot be uploaded. Use one of: {', '.join(_UPLOAD_SUFFIXES)}.", name)
    with spool_stream(io.BytesIO(content), name, suffix) as path:
        yield path
