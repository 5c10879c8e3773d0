"""Atomic file writes."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gogi.io.run_token import exit_if_run_ended


@contextmanager
def atomic_write(path: Path, mode: int | None = None) -> Iterator[Path]:
    """Yield a temporary path. When the block succeeds, sync that file to disk and rename it to `path`.

    A symbolic link is followed. The permissions are those of the replaced file, or else `mode` less the umask.
    A device or a pipe, such as /dev/stdout, cannot be replaced, so `path` itself is yielded.
    """
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    previous_mode = stat.S_IMODE(path.stat().st_mode) if path.is_file() else None
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        if previous_mode or mode:  # before any content is readable
            temporary_path.touch((previous_mode or mode or 0) | stat.S_IRUSR | stat.S_IWUSR)
        yield temporary_path
        with temporary_path.open("rb+") as file:
            os.fsync(file.fileno())
        if previous_mode:
            temporary_path.chmod(previous_mode)
        exit_if_run_ended()
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def copy_file(source: Path, destination: Path) -> None:
    with atomic_write(destination) as temporary_path:
        shutil.copyfile(source, temporary_path)
