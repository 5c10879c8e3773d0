"""Writes the corrected dictionary to a new file."""

from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from gogi.cache.downloads.urls import get_local_path
from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary
from gogi.dictionary.model import Link
from gogi.dictionary.writers import check_new_file, write_dictionary
from gogi.errors import GogiError
from gogi.inference.run_files import SOURCE_CONFIG, require_output
from gogi.review.corrections import Corrections, Outcome
from gogi.review.decisions import read_decisions


class ExportSummary(NamedTuple):
    applied_count: int
    skipped: list[tuple[str, str]]  # the sense id of each accepted change that no longer applies, and the reason


def write_corrected_dictionary(results_directory: Path, decisions_path: Path, output: Path) -> ExportSummary:
    """Read the run's source again, in whole, and write it to `output` with the accepted changes.

    Raises:
        GogiError: `output` exists or has an unknown suffix, or the source cannot be read.
    """
    check_new_file(output)
    config, decisions = _read_source_config(results_directory), read_decisions(decisions_path)
    source = read_dictionary(config)
    if source.edges and isinstance(source.edges[0], Link) and config.format == "table":
        raise GogiError("a pre-split graph has several relations, so it cannot be written as a dictionary.")
    corrections = Corrections({sense.sense_id: sense for sense in source.senses}, source.edges, decisions)
    if config.format == "wn-lmf" and output.suffix.lower() == ".xml":
        from gogi.io.lmf import read_lmf, write_lmf
        from gogi.review.lmf_corrections import correct_resource

        correct_resource(resource := read_lmf(Path(config.path or "")), source.edges, corrections)
        write_lmf(output, resource)
    else:
        write_dictionary(corrections.build_dictionary(), output)
    accepted = [pair for pair in zip(decisions, corrections.outcomes, strict=True) if pair[0].verdict == "accepted"]
    skipped = [(decision.sense_id, outcome.value) for decision, outcome in accepted if outcome != Outcome.APPLIED]
    return ExportSummary(len(accepted) - len(skipped), skipped)


def _read_source_config(results_directory: Path) -> DictionaryConfig:
    path = require_output(results_directory, SOURCE_CONFIG)
    try:
        config = DictionaryConfig.model_validate_json(path.read_bytes())
    except ValidationError:
        raise GogiError("this file is damaged. Delete it and run again.", path) from None
    source = results_directory.absolute().parent / get_local_path(config.path) if config.path else None
    return config.model_copy(update={"path": source, "graph": [], "headwords": None})
