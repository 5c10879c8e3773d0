"""Identifies a file or a directory by its content, without rereading large ones that have not changed."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gogi.io.atomic import atomic_write

logger = logging.getLogger(__name__)

_INDEX_DIRECTORY = Path(".snakemake/gogi-content-hashes")
_MIN_INDEXED_BYTES, _MIN_INDEXED_FILES = 1 << 22, 100
_MIN_REPORTED_BYTES = 2e9
# A write within the same timestamp tick as the last one would leave a file's signature unchanged.
_FINE_TICK_NS, _COARSE_TICK_NS = 50_000_000, 2_000_000_000


def list_files(path: Path) -> list[str]:
    """Return `path` if it is a file, or else the files below it at any depth, sorted and without hidden files."""
    if not path.is_dir():
        return [str(path)]
    files = []
    for directory, subdirectories, names in os.walk(path):
        subdirectories[:] = [name for name in subdirectories if not name.startswith(".")]
        files += [f"{directory}/{name}" for name in names if not name.startswith(".")]
    return sorted(filter(os.path.isfile, files))


def compute_content_hash(path: Path, files: Sequence[str] | None = None) -> str:
    """Return the SHA-256 of the file `path`, or for a directory that of the relative names and hashes of `files`.

    `files` defaults to `list_files(path)`. In a workflow's directory, the result is cached under each file's inode,
    size, mtime and ctime. Every write and every rename updates the ctime, and no program can reset it.
    """
    files = list_files(path) if files is None else files
    started_ns, file_stats = time.time_ns(), list(map(os.stat, files))
    is_large = len(files) >= _MIN_INDEXED_FILES or sum(stat.st_size for stat in file_stats) >= _MIN_INDEXED_BYTES
    if not (is_large and _INDEX_DIRECTORY.parent.is_dir()):
        return _hash_files(path, files)
    file_signatures = [(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in file_stats]
    signature = _hash_json([files, file_signatures])
    index_file = _INDEX_DIRECTORY / _hash_json([str(path.absolute()), files[0]])
    with suppress(OSError, ValueError):
        indexed_signature, content_hash = index_file.read_text().split()
        if indexed_signature == signature:
            return content_hash
    if (byte_count := sum(stat.st_size for stat in file_stats)) > _MIN_REPORTED_BYTES:
        logger.warning(f"hashing {path} ({byte_count / 1e9:,.1f} GB), which is new or has changed")
    content_hash = _hash_files(path, files)
    last_change_ns = max(stat.st_ctime_ns for stat in file_stats)
    if started_ns - last_change_ns > (_FINE_TICK_NS if last_change_ns % 1_000_000_000 else _COARSE_TICK_NS):
        with suppress(OSError), atomic_write(index_file) as temporary_path:  # the directory can be read-only
            temporary_path.write_text(f"{signature} {content_hash}")
    return content_hash


def _hash_files(path: Path, files: Sequence[str]) -> str:
    if not path.is_dir():
        return _hash_file(str(path))
    return _hash_json([(file.removeprefix(f"{path}/"), _hash_file(file)) for file in files])


def _hash_file(path: str) -> str:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return hashlib.file_digest(file, "sha256").hexdigest()


def _hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
