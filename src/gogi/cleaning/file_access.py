"""Detects data files that a Python edit opens but does not list in `reads`, and that no cache key covers."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gogi.cleaning.settings import EditPipeline
from gogi.errors import GogiError
from gogi.installation import PACKAGE_ROOT

_SYSTEM_DIRECTORIES = ("/dev", "/proc", "/sys", "/etc", "/usr/lib", "/usr/share/zoneinfo")


@contextmanager
def require_declared_reads(edit_pipeline: EditPipeline) -> Iterator[None]:
    """Raise GogiError after the block if it read a file that no Python edit in `edit_pipeline` declares.

    Use this only in workflow jobs, because an audit hook cannot be removed.
    """
    python_edits = {name: edit for name, edit in edit_pipeline.items() if edit and edit.file}
    if not python_edits:
        yield
        return
    is_read_by_path: dict[str, bool] = {}  # by first access: a file that the edit creates is not an input
    is_recording = True

    def record_access(event: str, arguments: tuple[Any, ...]) -> None:
        if is_recording and event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | bytes | Path):
            is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
            is_read_by_path.setdefault(os.fsdecode(arguments[0]), not is_write)

    sys.addaudithook(record_access)
    try:
        yield
    finally:
        is_recording = False
    libraries = [PACKAGE_ROOT, sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    declared = [path for edit in python_edits.values() for path in (edit.file, *edit.reads) if path]
    modules = [
        path for module in list(sys.modules.values()) if (path := getattr(module, "__dict__", {}).get("__file__"))
    ]
    allowed = {Path(str(path)).resolve() for path in (*_SYSTEM_DIRECTORIES, *libraries, *declared, *modules)}
    for name, is_read in is_read_by_path.items():
        path = Path(name).resolve()
        if is_read and path.is_file() and path.suffix != ".pyc" and allowed.isdisjoint([path, *path.parents]):
            keys = " or ".join(f"`cleaning.edits.{edit}.reads`" for edit in python_edits)
            raise GogiError(f"a Python edit opens this file. List it in {keys}, so that changes are detected.", name)
