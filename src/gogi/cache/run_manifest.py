"""`results/manifest.json`: which outputs belong to the current run."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gogi.errors import GogiError
from gogi.io.atomic import atomic_write

MANIFEST_NAME, OUTDATED_DIRECTORY = "manifest.json", "outdated"
SAVED_RUNS_DIRECTORY = "runs"  # the user's data, which no cleanup may read or change
AUDIT_TABLE = "tables/audit.parquet"  # `gogi audit` writes it, and it is current while its inputs are
_FORMAT_VERSION = 1
# These paths name no setting, so stale output of another config could be mistaken for a current result.
_UNQUALIFIED_OUTPUTS = ("tables/*.parquet", "embeddings", "model", "wsd/model", "search", "senses/*")


class JobRecord(NamedTuple):
    """A job's input and output paths, relative to the results directory."""

    inputs: list[str]
    outputs: list[str]


def read_manifest(results_directory: Path) -> list[JobRecord] | None:
    """Return the jobs whose outputs in `results_directory` are current, or None if it has no manifest.

    Raises a GogiError if the manifest is corrupt or has a newer format.
    """
    path = results_directory / MANIFEST_NAME
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format_version"] > _FORMAT_VERSION:
            raise GogiError(
                f"this file has format {manifest['format_version']}, from a newer gogi. Upgrade gogi.", path
            )
        return [JobRecord(job["inputs"], job["outputs"]) for job in manifest["jobs"]]
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError):
        raise GogiError("this manifest is corrupt. Delete it and run again.", path) from None


def write_manifest(results_directory: Path, jobs: Iterable[JobRecord]) -> None:
    """Record `jobs` as the current jobs of `results_directory`."""
    manifest = {"format_version": _FORMAT_VERSION, "jobs": [job._asdict() for job in sorted(jobs)]}
    with atomic_write(results_directory / MANIFEST_NAME) as temporary_path:
        temporary_path.write_text(json.dumps(manifest, ensure_ascii=False, indent=1), "utf-8")


def remove_dependents(jobs: list[JobRecord], changed_paths: Iterable[str]) -> list[JobRecord]:
    """Return those of `jobs` that neither write one of `changed_paths` nor depend on one transitively."""
    indices_by_path = defaultdict(list)
    for index, job in enumerate(jobs):
        for path in (*job.inputs, *job.outputs):
            indices_by_path[path].append(index)
    outdated, pending = set(), list(changed_paths)
    while pending:
        for index in indices_by_path.pop(pending.pop(), []):
            if index not in outdated:
                outdated.add(index)
                pending += jobs[index].outputs
    return [job for index, job in enumerate(jobs) if index not in outdated]


def move_stale_outputs(results_directory: Path, jobs: Iterable[JobRecord]) -> list[Path]:
    """Move the unqualified outputs that none of `jobs` writes into `outdated/`, and return their former paths."""
    outputs = [Path(path) for job in jobs for path in job.outputs]
    current_paths = {*outputs, *(parent for path in outputs for parent in path.parents)}
    candidates = [
        path.relative_to(results_directory)
        for pattern in _UNQUALIFIED_OUTPUTS
        for path in results_directory.glob(pattern)
    ]
    stale_paths = sorted(path for path in candidates if path not in current_paths)
    move_to_outdated(results_directory, stale_paths)
    return stale_paths


def move_to_outdated(results_directory: Path, paths: Iterable[Path]) -> None:
    """Move `paths`, which are relative to `results_directory`, into a new directory in `outdated/`."""
    outdated_directory = results_directory / OUTDATED_DIRECTORY
    numbers = (int(path.name) for path in outdated_directory.glob("*") if path.name.isdecimal())
    destination = outdated_directory / str(1 + max(numbers, default=0))
    for path in paths:
        (destination / path).parent.mkdir(parents=True, exist_ok=True)
        (results_directory / path).rename(destination / path)


def is_current(results_directory: Path, output: str) -> bool:
    """Return whether the manifest in `results_directory` lists `output`. Without a manifest, return True."""
    jobs = read_manifest(results_directory)
    return jobs is None or any(output in job.outputs for job in jobs)


def require_current(results_directory: Path, output: str, alternative: str = "") -> None:
    """Raise a GogiError if `output` exists in `results_directory` but does not belong to the current run.

    `alternative` is a clause that is appended to the suggested fix.
    """
    if (results_directory / output).exists() and not is_current(results_directory, output):
        raise GogiError(
            "this file is out of date: a later run changed its inputs and has not rebuilt it. "
            f"Run the workflow to completion{alternative}.",
            results_directory / output,
        )
