"""Finds and reads a saved run's directory. It can be someone else's copy, so nothing in it is trusted or executed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import AwareDatetime, BaseModel

from gogi.cache.run_manifest import SAVED_RUNS_DIRECTORY
from gogi.config.checks import describe_unknown_name
from gogi.errors import GogiError

MANIFEST_NAME, CONFIG_NAME = "run.json", "config.yaml"
FORMAT_VERSION = 1
_MAX_TEXT_BYTES = 1 << 20
_MALFORMED_DATA_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError, yaml.YAMLError)


class SavedRunManifest(BaseModel):
    format_version: int = FORMAT_VERSION
    date: AwareDatetime
    gogi_version: str
    digest: str  # of the config and the tables; equal digests mean a duplicate
    model_labels: dict[str, str | int] = {}  # the experiment of `results/model`
    wsd_labels: dict[str, str | int] = {}  # the experiment of `results/wsd/model`
    hierarchy_labels: dict[str, str | int] = {}  # the experiment of the exported hierarchy model
    is_wsd_stochastic: bool = False


@dataclass(frozen=True)
class SavedRun:
    directory: Path
    manifest: SavedRunManifest
    config: dict[str, Any]  # by dotted key. Not a Config, because another version of gogi has other keys

    @property
    def name(self) -> str:
        return self.directory.resolve().name

    def has_table(self, table_name: str) -> bool:
        return self._get_table_path(table_name).is_file()

    def read_table(self, table_name: str) -> Any:
        """Return the table as a DataFrame. Raises a GogiError if it is missing or damaged."""
        from gogi.io.formats import read_table

        if not self.has_table(table_name):
            raise GogiError("this table is missing. Copy the whole saved run again.", self._get_table_path(table_name))
        return read_table(self._get_table_path(table_name))

    def _get_table_path(self, table_name: str) -> Path:
        return self.directory / "tables" / f"{table_name}.parquet"


def list_run_directories(results_directory: Path) -> list[Path]:
    """Return the directories of the saved runs, sorted by name."""
    manifests = (results_directory / SAVED_RUNS_DIRECTORY).glob(f"[!.]*/{MANIFEST_NAME}")
    return sorted(path.parent for path in manifests)


def find_run_directory(name_or_path: str | Path, results_directory: Path) -> Path:
    """Return the directory of a run, given its name, the number of its default name, or its path.

    Raises a GogiError if there is no such run.
    """
    directories = {directory.name: directory for directory in list_run_directories(results_directory)}
    name, path = str(name_or_path), Path(name_or_path).expanduser()
    if isinstance(name_or_path, str):
        if name in directories:
            return directories[name]
        numbered = [directory for key, directory in directories.items() if key.startswith(f"{name.zfill(3)}-")]
        if name.isdecimal() and len(numbered) == 1:
            return numbered[0]
    if (path / MANIFEST_NAME).is_file():
        return path
    if path.is_dir() or "/" in name:
        message = f"this is not a saved run, as it has no {MANIFEST_NAME}. Name a directory in results/runs/."
        raise GogiError(message, path)
    if not directories:
        raise GogiError("there are no saved runs here. Finish a `gogi run`, or pass --results.", results_directory)
    raise GogiError(describe_unknown_name("run", name, directories))


def read_saved_manifest(directory: Path) -> SavedRunManifest:
    """Raises a GogiError if the manifest in `directory` is missing or damaged, or has a newer format."""
    path = directory / MANIFEST_NAME
    with wrap_data_errors(path):
        values = json.loads(_read_text_file(path))
        if (version := values["format_version"]) > FORMAT_VERSION:
            raise GogiError(f"this run has format {version}, from a newer gogi. Upgrade gogi.", path)
        return SavedRunManifest.model_validate(values)


def read_saved_run(directory: Path) -> SavedRun:
    """Raises a GogiError if the manifest or the config in `directory` is missing or damaged."""
    manifest, path = read_saved_manifest(directory), directory / CONFIG_NAME
    with wrap_data_errors(path):
        text = _read_text_file(path)
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.SafeLoader)):
            raise ValueError  # gogi writes no aliases, and nested ones expand exponentially
        return SavedRun(directory, manifest, dict(_flatten_config(yaml.safe_load(text))))


@contextmanager
def wrap_data_errors(location: object) -> Iterator[None]:
    """Convert the errors that malformed data at `location` causes to a GogiError."""
    try:
        yield
    except _MALFORMED_DATA_ERRORS as error:
        message = f"the saved data is damaged or was edited ({type(error).__name__}). Restore it from another copy."
        raise GogiError(message, location) from error


def _read_text_file(path: Path) -> str:
    if not path.is_file() or path.stat().st_size > _MAX_TEXT_BYTES:
        raise GogiError(f"expected a file of at most {_MAX_TEXT_BYTES:,} bytes. Copy the whole saved run again.", path)
    return path.read_text("utf-8")


def _flatten_config(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flatten_config(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
