"""Writes a new WN-LMF file through the `wn` library."""

from pathlib import Path
from typing import Any

from wn import lmf

from gogi import progress
from gogi.io.atomic import atomic_write

Element = dict[str, Any]  # an element's attributes and children, as `wn.lmf` represents them


def write_lmf(path: Path, resource: Any, mode: int | None) -> None:
    progress.update("writing WN-LMF")
    with atomic_write(path, mode) as temporary_path:
        lmf.dump(resource, temporary_path)
