"""Writes the corrected dictionary: a patched copy of the source, or a conversion to another format."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary
from gogi.dictionary.model import Dictionary
from gogi.dictionary.plain_text import select_cell_text
from gogi.dictionary.writers import check_output_suffix, is_lmf_output, write_dictionary
from gogi.errors import GogiError
from gogi.inference.catalog import Catalog
from gogi.io.atomic import atomic_write
from gogi.io.text_files import get_format_suffix
from gogi.review.change_log import get_change_log_path, write_change_log
from gogi.review.corrections import Corrections, Outcome
from gogi.review.decisions import read_decisions
from gogi.review.migration import migrate_decisions
from gogi.review.patches.source import PatchableSource
from gogi.review.patches.table import TableSource
from gogi.review.patches.tei import TeiSource
from gogi.review.patches.wn_lmf import WordnetSource
from gogi.review.source_config import read_source_config

_SOURCE_TYPES: dict[str, Callable[[Path, DictionaryConfig], PatchableSource]] = {
    "table": TableSource,
    "wn-lmf": WordnetSource,
    "tei": TeiSource,
}
_XML_SUFFIXES = {"wn-lmf": (".xml",), "tei": (".xml", ".tei")}
_READ_ONLY_SUFFIXES = (".xls", ".xlsb", ".tar", ".tgz")
_OUTPUT_COMPRESSIONS = (".gz", ".xz", ".bz2")
_MAX_LISTED_KINDS = 8


class ExportSummary(NamedTuple):
    applied_count: int
    skipped: list[tuple[str, str]]  # the sense id of each accepted change that no longer applies, and the reason


class Export(NamedTuple):
    summary: ExportSummary
    change_log: Path
    notices: list[str]  # what the output does not hold


def list_copy_suffixes(config: DictionaryConfig) -> list[str]:
    """Return the suffixes for which the output is a patched copy of the source, with the source's own first."""
    if config.format not in _SOURCE_TYPES or not config.path or (path := Path(config.path)).is_dir():
        return []
    suffixes = dict.fromkeys([get_format_suffix(path), *_XML_SUFFIXES.get(config.format, ())])
    return [suffix for suffix in suffixes if suffix not in _READ_ONLY_SUFFIXES]


def write_corrected_dictionary(
    results_directory: Path, decisions_path: Path, output: Path, forces_lmf: bool = False
) -> Export:
    """Read the run's source again, in whole, and write it to `output` with the accepted changes, and its change log.

    With `forces_lmf`, an .xml `output` of a TEI source is WN-LMF.

    Raises:
        GogiError: `output` has an unknown suffix, or the source cannot be read.
    """
    config = read_source_config(results_directory)
    path = Path(config.path or "")
    if config.format == "table" and path.is_dir():
        raise GogiError("a pre-split graph has several relations, so it cannot be written as a dictionary.")
    if forces_lmf and not is_lmf_output(output):
        raise GogiError("WN-LMF requires the suffix .xml. Choose another name.", output)
    is_copy = _get_output_suffix(output) in list_copy_suffixes(config) and not (
        forces_lmf and config.format != "wn-lmf"
    )
    if not is_copy:
        check_output_suffix(output)
    decisions = read_decisions(decisions_path)
    if not all(decision.texts for decision in decisions):
        decisions = migrate_decisions(decisions, Catalog(results_directory))
    source: PatchableSource | None = None
    if config.format in _SOURCE_TYPES:
        source = _SOURCE_TYPES[config.format](path, config)
    dictionary = source.dictionary if source else read_dictionary(config)
    senses = {sense.sense_id: sense for sense in dictionary.senses}
    corrections = Corrections(senses, dictionary.edges, decisions)
    mode = path.stat().st_mode & 0o666 if path.is_file() else None  # a private dictionary has a private copy
    notices = source.notices if source else []
    if source and is_copy:
        _write_bytes(output, source.build_copy(corrections, output.parent), mode)
    elif isinstance(source, TableSource) and not is_lmf_output(output):
        source.write_conversion(corrections, output, mode)
    else:
        write_dictionary(corrected := corrections.build_dictionary(), output, mode)
        notices += _describe_conversion(corrected, dictionary, config, is_lmf_output(output))
    accepted = [pair for pair in zip(decisions, corrections.outcomes, strict=True) if pair[0].verdict == "accepted"]
    get_record = source.get_record if source else lambda sense_id: senses[sense_id].source_text
    write_change_log(change_log := get_change_log_path(output), accepted, senses, get_record, mode)
    skipped = [(decision.sense_id, outcome.value) for decision, outcome in accepted if outcome != Outcome.APPLIED]
    return Export(ExportSummary(len(accepted) - len(skipped), skipped), change_log, notices)


def _get_output_suffix(output: Path) -> str:
    return (output.with_suffix("") if output.suffix.lower() in _OUTPUT_COMPRESSIONS else output).suffix.lower()


def _write_bytes(path: Path, content: bytes, mode: int | None) -> None:
    import smart_open

    compression = suffix if (suffix := path.suffix.lower()) in _OUTPUT_COMPRESSIONS else "disable"
    with (
        atomic_write(path, mode) as temporary_path,
        smart_open.open(str(temporary_path.absolute()), "wb", compression=compression) as file,
    ):
        file.write(content)


def _describe_conversion(
    corrected: Dictionary, source: Dictionary, config: DictionaryConfig, is_lmf: bool
) -> list[str]:
    """Return what a file that gogi builds from its own reading of the source does not hold."""
    omissions = [f"{count:,} {description}" for description, count in source.left_out.items()]
    omissions[_MAX_LISTED_KINDS:] = ["what else `gogi run check` lists"] * (len(omissions) > _MAX_LISTED_KINDS)
    if source.unread_lines:
        omissions.append(f"{source.unread_lines:,} unread lines")
    if config.format == "wordnet":
        omissions.append("sense keys, and all relations but hypernyms")
    elif config.format in _XML_SUFFIXES:
        omissions.append(
            "the markup and the metadata" + ("" if is_lmf else ", with any sense keys, sense order and ILIs")
        )
    notices = [f"this format does not hold these parts of the source: {'; '.join(omissions)}."] if omissions else []
    if not is_lmf:
        if count := sum(select_cell_text(sense) != sense.source.text for sense in corrected.senses):
            notices.append(f"{count:,} definitions are in gogi's notation, as a table has one column for their parts.")
        if corrected.senses[0].conventions.placeholders:
            notices.append("to read this table, set `dictionary.placeholders: true`.")
    return notices
