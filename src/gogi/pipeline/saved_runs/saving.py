"""Saves the results of a finished run under a name."""

import hashlib
import json
import os
import re
import shutil
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gogi.cache.content_hash import compute_content_hash, list_files
from gogi.cache.run_manifest import AUDIT_TABLE, SAVED_RUNS_DIRECTORY
from gogi.config.model import Config
from gogi.config.registry import MODELS
from gogi.errors import GogiError
from gogi.pipeline.saved_runs.directory import (
    CONFIG_NAME,
    MANIFEST_NAME,
    SavedRunManifest,
    list_run_directories,
    read_saved_manifest,
)
from gogi.version import VERSION

MIN_LINKED_BYTES = 1 << 20
_STAGING_DIRECTORY = ".gogi-staging"
_DEFAULT_NAME_PATTERN = re.compile(r"(\d+)-\d{4}-\d\d-\d\d")
_OPTIONAL_TABLES = (AUDIT_TABLE, "tables/patterns.parquet")  # other commands write these, before or after a run
_TIMED_TABLE = "curves.parquet"  # holds wall times, which differ between runs with equal scores


class SaveResult(NamedTuple):
    name: str
    is_new: bool


def save_run(results_directory: Path, config: Config, requested_name: str | None = None) -> SaveResult:
    """Save `config` with the tables and the report in `results_directory`. The caller holds the run lock.

    Nothing is written if a saved run has the same config and tables, unless `requested_name` is new for them.
    If another run has `requested_name`, the name gets a numeric suffix.
    """
    config_values = config.model_dump(mode="json", exclude={"run_name"})
    excluded_tables = {results_directory / name for name in _OPTIONAL_TABLES}
    tables = sorted({*results_directory.glob("tables/[!.]*.parquet")} - excluded_tables)
    digest, date = _compute_run_digest(config_values, tables), datetime.now().astimezone()
    runs_directory = results_directory / SAVED_RUNS_DIRECTORY
    duplicates = [path.name for path in list_run_directories(results_directory) if _read_digest(path) == digest]
    if requested_name:
        names = (requested_name if index == 1 else f"{requested_name}-{index}" for index in count(1))
        name = next(name for name in names if name in duplicates or not os.path.lexists(runs_directory / name))
    else:
        name = duplicates[0] if duplicates else _build_default_name(runs_directory, date)
    if name in duplicates:
        return SaveResult(name, is_new=False)

    manifest = SavedRunManifest(
        date=date,
        gogi_version=VERSION,
        digest=digest,
        model_labels=_read_model_labels(results_directory / "model"),
        wsd_labels=_read_model_labels(results_directory / "wsd" / "model"),
        hierarchy_labels=_read_hierarchy_labels(results_directory / "model"),
        is_wsd_stochastic=config.is_wsd_stochastic,
    )
    staging_directory = runs_directory / _STAGING_DIRECTORY
    shutil.rmtree(staging_directory, ignore_errors=True)  # of a killed run
    try:
        (staging_directory / "tables").mkdir(parents=True)
        for table in tables:
            _link_or_copy_table(table, staging_directory / "tables" / table.name)
        _copy_report(results_directory, staging_directory)
        config_text = yaml.safe_dump(config_values, allow_unicode=True, sort_keys=False)
        (staging_directory / CONFIG_NAME).write_text(config_text, "utf-8")
        (staging_directory / MANIFEST_NAME).write_text(manifest.model_dump_json(indent=1), "utf-8")
        _sync_files(staging_directory)
        staging_directory.rename(runs_directory / name)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)
    return SaveResult(name, is_new=True)


def _compute_run_digest(config_values: dict[str, Any], tables: list[Path]) -> str:
    hashes = {table.name: compute_content_hash(table) for table in tables if table.name != _TIMED_TABLE}
    return hashlib.sha256(json.dumps([config_values, hashes], sort_keys=True).encode()).hexdigest()


def _read_digest(run_directory: Path) -> str | None:
    try:
        return read_saved_manifest(run_directory).digest
    except (GogiError, OSError):
        return None


def _build_default_name(runs_directory: Path, date: datetime) -> str:
    matches = (_DEFAULT_NAME_PATTERN.fullmatch(path.name) for path in runs_directory.glob("*"))
    sequence_number = 1 + max((int(match[1]) for match in matches if match), default=0)
    return f"{sequence_number:03d}-{date:%Y-%m-%d}"


def _read_model_labels(model_directory: Path) -> dict[str, str | int]:
    path = model_directory / "model.json"
    return json.loads(path.read_bytes())["labels"] if path.exists() else {}


def _read_hierarchy_labels(model_directory: Path) -> dict[str, str | int]:
    """The hierarchy model is in `model_directory`, or in a subdirectory if the reranker is there."""
    labels = _read_model_labels(model_directory / "encoder") or _read_model_labels(model_directory)
    return labels if labels.get("model") in MODELS else {}


def _link_or_copy_table(source: Path, destination: Path) -> None:
    """A hard link is safe because gogi replaces a table, and never writes into one."""
    if source.stat().st_size >= MIN_LINKED_BYTES:
        with suppress(OSError):  # another file system, or one without hard links
            destination.hardlink_to(source)
            return
    shutil.copyfile(source, destination)


def _copy_report(results_directory: Path, run_directory: Path) -> None:
    """The report's files are written in place, so they cannot be linked."""
    for name in ("report.html", "summary.txt", "report"):
        for source in map(Path, list_files(results_directory / name)):
            destination = run_directory / source.relative_to(results_directory)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, destination)


def _sync_files(directory: Path) -> None:
    for path in map(Path, list_files(directory)):
        with path.open("rb") as file:
            os.fsync(file.fileno())
