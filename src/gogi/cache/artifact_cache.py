"""The artifact cache, `results/store/`: the outputs of expensive stages, by cache key."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gogi.cache.fingerprint import compute_digest
from gogi.errors import GogiError
from gogi.io.atomic import atomic_write, copy_file

CACHE_DIRECTORY = Path("results/store")
COMMIT_FILE = "finished.json"
logger = logging.getLogger(__name__)


def get_or_compute(entry: Path, compute: Callable[[Path], None], outputs: Sequence[Path]) -> None:
    """Copy the files of the directory `entry` to `outputs`, first calling `compute(entry)` unless it is committed.

    `compute` writes one file for each output, under the output's name. Any other file that it writes there, such as
    a checkpoint, survives an interruption, and is deleted when the entry is committed.
    """
    entry.mkdir(parents=True, exist_ok=True)
    names = [output.name for output in outputs]
    lock = FileLock(entry.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("waiting for the job that is computing %s", entry)
        lock.acquire()
    try:
        if _is_committed(entry, names):
            logger.info("reusing %s", entry)
        else:
            logger.info("computing %s", entry)
            compute(entry)
            with atomic_write(entry / COMMIT_FILE) as temporary_path:
                temporary_path.write_text(json.dumps(_compute_file_digests(entry, names)))
            for file in entry.iterdir():
                if file.name not in (*names, COMMIT_FILE):
                    file.unlink()
        for output in outputs:
            # Not a hard link: Snakemake touches outputs, which would outdate the dependents of every other link.
            copy_file(entry / output.name, output)
    finally:
        lock.release()


def read_committed_digests(entry: Path) -> dict[str, str]:
    """Return the digest of each file of `entry`, or an empty dict if it is not committed."""
    try:
        return dict(json.loads((entry / COMMIT_FILE).read_text()))
    except (FileNotFoundError, ValueError):
        return {}


@contextmanager
def acquire_run_lock(cache_directory: Path) -> Iterator[None]:
    """Allow one run per working directory. Unlike Snakemake's own lock, this one is released when its process dies."""
    cache_directory.mkdir(parents=True, exist_ok=True)
    lock = FileLock(cache_directory / "run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise GogiError(
            "another run is active in this directory. Wait for it to end.", cache_directory.parent
        ) from None
    try:
        yield
    finally:
        lock.release()


def _compute_file_digests(entry: Path, names: Sequence[str]) -> dict[str, str]:
    return {name: compute_digest(entry / name) for name in names}


def _is_committed(entry: Path, names: Sequence[str]) -> bool:
    expected = read_committed_digests(entry)
    has_all_files = all(name in expected and (entry / name).exists() for name in names)
    return has_all_files and expected == _compute_file_digests(entry, names)
