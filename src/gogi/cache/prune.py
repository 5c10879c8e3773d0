"""Deletes the entries of the artifact cache that no result uses."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from gogi.cache.artifact_cache import COMMIT_FILE, acquire_run_lock, read_committed_digests
from gogi.cache.fingerprint import compute_digest
from gogi.cache.run_manifest import SAVED_RUNS_DIRECTORY
from gogi.errors import GogiError


def prune_cache(
    results_directory: Path, include_unfinished: bool = False, dry_run: bool = False
) -> Iterator[tuple[Path, int]]:
    """Delete each cache entry of which `results_directory` holds no copy, and yield it with its size in bytes.

    Uncommitted entries are deleted only with `include_unfinished`. With `dry_run`, nothing is deleted.
    Raises a GogiError if `results_directory` has no cache, or if a run holds its lock.
    """
    cache_directory = results_directory / "store"
    if not cache_directory.is_dir():
        raise GogiError(
            "there is no store/ directory here. Run this in the working directory, or pass --results.",
            results_directory,
        )
    with acquire_run_lock(cache_directory):
        results_by_name_and_size = defaultdict(list)
        excluded_directories = {cache_directory, results_directory / SAVED_RUNS_DIRECTORY}
        for file in results_directory.rglob("*"):
            if excluded_directories.isdisjoint(file.parents) and file.is_file():
                results_by_name_and_size[file.name, file.stat().st_size].append(file)
        get_digest = cache(compute_digest)

        def has_copy(file: Path, digest: str) -> bool:
            return file.exists() and digest in map(get_digest, results_by_name_and_size[file.name, file.stat().st_size])

        for entry in sorted(path for path in cache_directory.glob("*/*") if path.is_dir()):
            if (entry / COMMIT_FILE).exists():
                if any(has_copy(entry / name, digest) for name, digest in read_committed_digests(entry).items()):
                    continue
            elif not include_unfinished:
                continue
            try:
                with FileLock(entry.with_suffix(".lock"), blocking=False):
                    size_in_bytes = sum(file.stat().st_size for file in entry.iterdir())
                    if not dry_run:
                        shutil.rmtree(entry)
            except Timeout:  # an orphaned job still holds the entry's lock
                continue
            yield entry, size_in_bytes
