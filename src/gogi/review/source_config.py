"""The config under which a run read its dictionary, and whether that source has changed since."""

from pathlib import Path

from pydantic import ValidationError

from gogi.cache.content_hash import compute_content_hash
from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import DictionaryConfig
from gogi.errors import GogiError
from gogi.inference.run_files import SOURCE_CONFIG, find_output, require_output
from gogi.io.formats import read_columns

_INPUT_TABLE = "tables/inputs.parquet"


def read_source_config(results_directory: Path) -> DictionaryConfig:
    """Return a config that reads the whole source of the run in `results_directory`, from any working directory."""
    path = require_output(results_directory, SOURCE_CONFIG)
    try:
        config = DictionaryConfig.model_validate_json(path.read_bytes())
    except ValidationError:
        raise GogiError("this file is damaged. Delete it and run again.", path) from None
    source = results_directory.absolute().parent / get_local_path(config.path) if config.path else None
    return config.model_copy(update={"path": source, "graph": [], "headwords": None})


def is_source_unchanged(results_directory: Path, config: DictionaryConfig) -> bool:
    """Whether the source of `config` is known to be what the run read. WordNet is not a file that users edit."""
    if config.format == "wordnet":
        return True
    if not (config.path and Path(config.path).is_file() and (inputs := find_output(results_directory, _INPUT_TABLE))):
        return False
    rows = zip(*read_columns(inputs, "input", "sha256"), strict=True)
    return [value for role, value in rows if role.startswith("dictionary")] == [compute_content_hash(Path(config.path))]
