"""The one check of every output path that a user names: it must not replace what gogi reads or has computed."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.atomic import atomic_write

INPUT_LIST = "inputs.json"  # in the results directory: the config files and the inputs of the latest run
_PROJECT_FILES = ("config.yaml", "decisions.json")
_DECISIONS_START = re.compile(rb'\W*format_version\W+\d+\W+decisions"')
# The top of the results directory has no file of gogi's with these suffixes, so an earlier output there is replaceable.
_OUTPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet", ".key")


def write_input_list(results_directory: Path, paths: Iterable[Path]) -> None:
    """Record `paths`, relative to the working directory if they are inside it, so that a moved project retains them."""
    names = {str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path) for path in paths}
    with atomic_write(results_directory / INPUT_LIST) as temporary_path:
        temporary_path.write_text(json.dumps(sorted(names), indent=1))


def check_output_path(
    output: Path | None, results_directory: Path | None = None, *inputs: Path | None, must_be_new: bool = False
) -> None:
    """Raise GogiError unless a file can be written at `output`. Nothing is checked if that is None.

    Args:
        output: the path, which may be a link to the file that would be replaced.
        results_directory: the run that the command uses. Any run in a directory above `output` is protected too.
        inputs: the other files and directories that the command reads.
        must_be_new: whether no existing file may be replaced.
    """
    if output is None or output.is_char_device() or output.is_fifo():
        return
    if output.is_dir():
        raise GogiError("this is a directory. Name a file.", output)
    if must_be_new and os.path.lexists(output):
        raise GogiError("this file exists, and gogi does not replace it. Choose a new name.", output)
    path = output.resolve()
    directories = [parent / "results" for parent in path.parents]
    directories = [*filter(None, [results_directory]), *filter(Path.is_dir, directories)]
    reserved = [directory.absolute().parent / name for directory in directories for name in _PROJECT_FILES]
    if any(path == file.resolve() for file in reserved):
        role: str | None = "a project's config or decisions"
    else:
        role = _find_role(path, directories, filter(None, inputs)) if path.exists() else None
    if role:
        raise GogiError(f"this file is {role}, which no output replaces. Choose another name.", output)


def _find_role(path: Path, results_directories: list[Path], inputs: Iterable[Path]) -> str | None:
    if not os.access(path, os.W_OK):
        return "read-only"
    if any(_is_within(path, other) for other in inputs):
        return "an input of this command"
    if path.suffix.lower() in (".yaml", ".yml"):
        return "a config"
    with suppress(OSError), path.open("rb") as file:
        if _DECISIONS_START.match(file.read(100)):
            return "a file of decisions"
    if (path.parent / "model.json").is_file() and path.suffix in (".json", ".parquet", ".safetensors"):
        return "part of a model"
    for directory in results_directories:
        is_earlier_output = path.parent == directory.resolve() and path.suffix.lower() in _OUTPUT_SUFFIXES
        if _is_within(path, directory) and (directory / "dictionary").is_dir() and not is_earlier_output:
            return "a result of the run"
        if any(_is_within(path, other) for other in _iterate_run_inputs(directory)):
            return "an input of the run"
    return None


def _is_within(path: Path, other: Path) -> bool:
    """Whether the existing `path` is the file `other`, under any name, or is in the directory `other`."""
    return other.exists() and (path.samefile(other) or path.is_relative_to(other.resolve()))


def _iterate_run_inputs(results_directory: Path) -> Iterator[Path]:
    """Yield the inputs that the latest run recorded, and those that the project's config.yaml names now."""
    from gogi.cache.downloads.urls import get_local_path
    from gogi.config.load import load_config
    from gogi.pipeline.user_inputs import list_input_locations
    from gogi.review.source_config import read_source_config

    project_directory = results_directory.absolute().parent
    with suppress(OSError, ValueError):
        yield from (project_directory / name for name in json.loads((results_directory / INPUT_LIST).read_bytes()))
    with suppress(GogiError):
        yield from map(Path, filter(None, [read_source_config(results_directory).path]))
    with suppress(GogiError):
        for location, _ in list_input_locations(load_config([project_directory / "config.yaml"])).values():
            yield project_directory / get_local_path(location).expanduser()
