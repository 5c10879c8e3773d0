"""Gives a stream the path of a regular file, so that it is read once, and readers can still inspect and rewind it."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from gogi.errors import GogiError
from gogi.io.text_files import wrap_read_errors

STANDARD_INPUT = Path("-")


@contextmanager
def spool_input(path: Path) -> Iterator[Path]:
    """Yield `path`, or a temporary copy of it if it is a pipe, a terminal or `-`, which is standard input."""
    is_standard_input = path == STANDARD_INPUT
    if not (is_standard_input or path.is_fifo() or path.is_char_device() or path.is_socket()):
        yield path
        return
    with wrap_read_errors(path):
        source = nullcontext(sys.stdin.buffer) if is_standard_input else path.open("rb")
    name = "standard input" if is_standard_input else str(path)
    with source as stream, spool_stream(stream, name, "".join(path.suffixes)) as copy:
        yield copy


@contextmanager
def spool_stream(stream: BinaryIO, name: str, suffix: str) -> Iterator[Path]:
    """Yield a temporary file with `suffix` and the content of `stream`. A GogiError calls that file `name`."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, f"input{suffix}")
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        try:
            yield path
        except GogiError as error:
            error.args = (str(error).replace(str(path), name),)
            raise
