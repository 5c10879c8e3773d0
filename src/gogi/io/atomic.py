"""Atomic file writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gogi.io.run_token import exit_if_run_ended


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary path. When the block succeeds, sync that file to disk and rename it to `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield temporary_path
        with temporary_path.open("rb+") as file:
            os.fsync(file.fileno())
        exit_if_run_ended()
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
