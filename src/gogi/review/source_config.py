"""The config under which a run read its dictionary."""

from pathlib import Path

from pydantic import ValidationError

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import DictionaryConfig
from gogi.errors import GogiError
from gogi.inference.run_files import SOURCE_CONFIG, require_output


def read_source_config(results_directory: Path) -> DictionaryConfig:
    """Return a config that reads the whole source of the run in `results_directory`, from any working directory."""
    path = require_output(results_directory, SOURCE_CONFIG)
    try:
        config = DictionaryConfig.model_validate_json(path.read_bytes())
    except ValidationError:
        raise GogiError("this file is damaged. Delete it and run again.", path) from None
    source = results_directory.absolute().parent / get_local_path(config.path) if config.path else None
    return config.model_copy(update={"path": source, "graph": [], "headwords": None})
