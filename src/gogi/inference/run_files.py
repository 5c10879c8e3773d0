"""Finds the current run's files in a results directory."""

from pathlib import Path

from gogi.cache.run_manifest import is_current, require_current
from gogi.errors import GogiError

SENSES, SOURCE_CONFIG, SEARCH_INDEX = "dictionary/senses.parquet", "dictionary/source.json", "search/index.safetensors"
SOURCES = "dictionary/sources.parquet"


def find_output(results_directory: Path, output: str) -> Path | None:
    """Return the path of `output` if the current run has written it."""
    path = results_directory / output
    return path if path.is_file() and is_current(results_directory, output) else None


def require_output(results_directory: Path, output: str) -> Path:
    """Return the path of `output`. Raises GogiError if it is missing or out of date."""
    require_current(results_directory, output)
    if not (path := results_directory / output).is_file():
        raise GogiError(
            f"there is no {output} here. Run the workflow with `gogi run`, or pass --results.", results_directory
        )
    return path
