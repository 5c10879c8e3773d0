"""The Python API. Each function imports what it needs, so that `import gogi` is quick."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from gogi.config.registry import READERS
from gogi.dictionary.model import Dictionary
from gogi.errors import GogiError

if TYPE_CHECKING:
    from gogi.config.model import Config, DictionaryColumn, DictionaryFormat, Language
    from gogi.embeddings.word_vectors import WordVectors
    from gogi.inference.audit import Finding
    from gogi.inference.disambiguator import Disambiguator
    from gogi.inference.results import Results
    from gogi.inference.searcher import Searcher
    from gogi.inference.similar import WordComparer
    from gogi.inference.trained_model import TrainedModel
    from gogi.pipeline.saved_runs.comparison import RunComparison
    from gogi.pipeline.saved_runs.listing import RunSummary
    from gogi.review.export import Export, ExportSummary
    from gogi.review.session import Review

StrPath = str | PathLike[str]
ConfigPaths = StrPath | Sequence[StrPath]


def read_dictionary(
    path: StrPath | None,
    format: "DictionaryFormat",
    language: "Language | None" = None,
    placeholders: bool = False,
    columns: "Mapping[DictionaryColumn, str] | None" = None,
) -> Dictionary:
    """Read the senses and edges of a dictionary.

    Args:
        path: its file or directory. For `wordnet`, an NLTK data directory, or None for gogi's own copy.
        format: a value of `dictionary.format`.
        language: an ISO 639 code; by default `en` for `gcide`, `semeval-verb`, `tei` and `wn-lmf`, or else `ja`.
        placeholders: for `table`, whether a dash in an example stands for the headword.
        columns: for `table`, the file's header for each of gogi's column names, as in `{"definition": "gloss"}`.

    Raises:
        GogiError: an argument is invalid, or the file is malformed.
    """
    from pydantic import ValidationError

    from gogi.config.model import DictionaryConfig
    from gogi.dictionary import load as readers

    try:
        config = DictionaryConfig(
            format=format,
            language=language or (READERS[format].default_language if format in READERS else "ja"),
            path=None if path is None else Path(path).expanduser(),
            graph=[],
            placeholders=placeholders,
            columns=dict(columns or {}),
        )
    except ValidationError as errors:
        error = errors.errors()[0]
        raise GogiError(f"`{error['loc'][0]}`: {error['msg']}, not {error['input']!r}.") from None
    return readers.read_dictionary(config)


def write_dictionary(dictionary: Dictionary, path: StrPath) -> None:
    """Write `dictionary` to a new file: a `.csv`, `.xlsx`, `.parquet` or `.jsonl` table, or `.xml` for WN-LMF.

    Raises:
        GogiError: the file exists, or has another suffix.
    """
    from gogi.dictionary import writers
    from gogi.pipeline.output_guard import check_output_path

    check_output_path(output := Path(path).expanduser(), must_be_new=True)
    writers.write_dictionary(dictionary, output)


def clean(
    dictionary: Dictionary, setting: str = "A", *, edits: Sequence[str] | None = None, configs: ConfigPaths = ()
) -> Dictionary:
    """Return a cleaned copy of `dictionary`.

    Args:
        setting: the name of a cleaning setting.
        edits: names of edits, to apply instead of those of `setting`.
        configs: config files that define further settings and edits.

    Raises:
        GogiError: a name is unknown, or an edit fails.
    """
    from gogi.cleaning import clean as cleaning
    from gogi.cleaning.settings import build_edit_pipeline, resolve_edit_pipeline
    from gogi.config.checks import describe_unknown_name
    from gogi.config.registry import BUILT_IN_EDITS

    config = _load_config(configs).cleaning
    known_edits = [*BUILT_IN_EDITS, *config.edits]
    if unknown_edits := [edit for edit in edits or () if edit not in known_edits]:
        raise GogiError(describe_unknown_name("edit", unknown_edits[0], known_edits))
    if edits is None and setting not in config.settings:
        raise GogiError(describe_unknown_name("setting", setting, config.settings))
    edit_pipeline = (
        resolve_edit_pipeline(setting, config) if edits is None else build_edit_pipeline(edits, config.edits)
    )
    senses = cleaning.apply_edits(dictionary.senses, edit_pipeline).senses
    return replace(dictionary, senses=senses, edges=cleaning.filter_edges(senses, dictionary.edges))


def load_vectors(path: StrPath) -> "WordVectors":
    """Open a file of word vectors, such as `results/vectors/fasttext.safetensors`.

    Returns:
        An object with `words` (most frequent first), `matrix` (one row per word) and `get_vector(word)`.

    Raises:
        GogiError: the file is missing or damaged, or does not hold gogi's word vectors.
    """
    from gogi.embeddings.word_vectors import read_vectors

    if (file := Path(path).expanduser()).suffix == ".safetensors" and file.is_file():
        with suppress(KeyError):  # other arrays, such as a model's weights
            return read_vectors(file)
    raise GogiError("there are no word vectors here. Name a file in results/vectors/.", path)


def load_model(folder: StrPath = "results/model", *, configs: ConfigPaths = ()) -> "TrainedModel":
    """Load a trained model, which has the methods `encode` and `place`.

    Args:
        folder: the model directory.
        configs: config files that define the Python edits of the model's setting, if it has any.

    Raises:
        GogiError: the directory is incomplete or out of date, or a Python edit differs from the one in training.
    """
    from gogi.cache.run_manifest import require_current
    from gogi.inference.trained_model import TrainedModel

    if (directory := Path(folder)).name == "model":  # this path means "the current run's best", unlike any other
        require_current(directory.parent, "model/model.json", ", or use a copy of this directory")
    return TrainedModel(directory, _load_config(configs))


def load_disambiguator(directory: StrPath = "results/wsd/model", *, configs: ConfigPaths = ()) -> "Disambiguator":
    """Load a `wsd` model, which has the methods `disambiguate`, `disambiguate_sentences` and `disambiguate_file`.

    Args:
        directory: the model directory.
        configs: config files whose `transformer.name` is the model's transformer, if its directory has moved.

    Raises:
        GogiError: the directory is incomplete, damaged or out of date.
    """
    from gogi.cache.run_manifest import require_current
    from gogi.inference.disambiguator import Disambiguator

    if (path := Path(directory).expanduser()).parts[-2:] == ("wsd", "model"):
        require_current(path.parent.parent, "wsd/model/model.json", ", or use a copy of this directory")
    return Disambiguator(path, _read_transformer_name(configs))


def load_searcher(results: StrPath = "results", *, configs: ConfigPaths = ()) -> "Searcher":
    """Load a run's reverse dictionary, which has the methods `search`, `search_descriptions` and `find_neighbors`.

    `configs` is as in `load_disambiguator`. Raises GogiError if the run is unfinished or out of date.
    """
    from gogi.inference.run_files import SEARCH_INDEX, SOURCES, find_output, require_output
    from gogi.inference.searcher import Searcher

    directory = Path(results).expanduser()
    index = require_output(directory, SEARCH_INDEX)
    return Searcher(index, _read_transformer_name(configs), find_output(directory, SOURCES))


def load_word_comparer(results: StrPath = "results", *, configs: ConfigPaths = ()) -> "WordComparer":
    """Load a run's similarity models, as an object with the methods `compare_words` and `compare_pairs`.

    `configs` is as in `load_disambiguator`. Raises GogiError if the run has no similarity task, or is out of date.
    """
    from gogi.inference.similar import WordComparer

    return WordComparer(Path(results).expanduser(), _read_transformer_name(configs))


def audit_dictionary(results: StrPath = "results") -> "list[Finding]":
    """Find a run's misplaced and duplicate senses, and write `tables/audit.parquet`. A current table is reused.

    Returns:
        Tuples of `kind`, `sense_id`, `other_id`, `score` and `parent_id`, by kind and then most suspect first.

    Raises:
        GogiError: the run is unfinished or out of date.
    """
    from gogi.inference.audit import run_audit

    return run_audit(Path(results).expanduser())


def load_review(results: StrPath = "results", *, decisions: StrPath | None = None) -> "Review":
    """Open the decisions on a run's audit, as an object with the methods `record_decision` and `undo_decision`.

    `decisions` is their file, by default `decisions.json` beside `results`. Raises GogiError if there is no run.
    """
    from gogi.inference.catalog import Catalog
    from gogi.review.decisions import resolve_decisions_path
    from gogi.review.session import Review

    return Review(Catalog(directory := Path(results).expanduser()), resolve_decisions_path(directory, decisions))


def write_corrected_dictionary(
    path: StrPath, results: StrPath = "results", *, decisions: StrPath | None = None, wn_lmf: bool = False
) -> "ExportSummary":
    """Write the run's source with the accepted `decisions` to the new file `path`, and a change log beside it.

    With the source's suffix, `path` is a copy in which only the accepted changes differ. With another suffix, as in
    `write_dictionary`, it is a conversion, and what that omits is logged. `wn_lmf` converts a TEI source to WN-LMF.

    Returns:
        An object with `applied_count`, and `skipped`: the sense id and the reason of each change that does not apply.

    Raises:
        GogiError: the file exists or has another suffix, or the source or the named decisions cannot be read.
    """
    export = export_corrections(Path(path).expanduser(), Path(results).expanduser(), decisions, wn_lmf)
    for notice in export.notices:
        logging.getLogger(__name__).warning("%s: %s", path, notice)
    return export.summary


def export_corrections(output: Path, results_directory: Path, decisions: StrPath | None, forces_lmf: bool) -> "Export":
    """As `write_corrected_dictionary`, for the command, which prints the notices itself."""
    from gogi.pipeline.output_guard import check_output_path
    from gogi.review import export
    from gogi.review.change_log import get_change_log_path
    from gogi.review.decisions import resolve_decisions_path

    decisions_path = resolve_decisions_path(results_directory, decisions, must_exist=True)
    check_output_path(output, results_directory, must_be_new=True)
    check_output_path(get_change_log_path(output), results_directory)
    return export.write_corrected_dictionary(results_directory, decisions_path, output, forces_lmf)


def load_results(results: StrPath = "results") -> "Results":
    """Open a run's tables, as an object with `table_names`, `read_table`, `read_senses` and `read_edges`.

    Raises:
        GogiError: the directory has no tables.
    """
    from gogi.inference.results import Results

    return Results(Path(results).expanduser())


def list_runs(results: StrPath = "results") -> "list[RunSummary]":
    """List the saved runs in the directory `results`, oldest first. A damaged run is skipped with a warning.

    Returns:
        Objects with `name`, `directory`, `date`, `dictionary`, the recommended `setting`, `placement_setting`,
        `placement_mrr`, `hierarchy_mrr`, `wsd_setting`, `wsd_f1`, and `similarity_pearson` by data set.

    Raises:
        GogiError: the directory does not exist.
    """
    from gogi.pipeline.saved_runs.listing import summarize_runs

    return summarize_runs(Path(results).expanduser())


def compare_runs(first: StrPath, second: StrPath, *, results: StrPath = "results") -> "RunComparison":
    """Compare two saved runs. `first` and `second` are each a name in `results`, or the path of a run's directory.

    Returns:
        An object with `changes` (config keys, input hashes and gogi's version), `notes`, and `scores`: a DataFrame
        with a row per common experiment, whose `difference` is the second run's score minus the first's. Its
        `recommendations` and its DataFrame `verdicts` hold those that differ between the runs.

    Raises:
        GogiError: a run does not exist, or is damaged.
    """
    from gogi.pipeline.saved_runs.directory import find_run_directory

    directories = [
        find_run_directory(run if isinstance(run, str) else Path(run), Path(results).expanduser())
        for run in (first, second)
    ]
    from gogi.pipeline.saved_runs.comparison import compare_saved_runs

    return compare_saved_runs(*directories)


def _read_transformer_name(configs: ConfigPaths) -> str | None:
    return _load_config(configs).transformer.name


def _load_config(configs: ConfigPaths) -> "Config":
    from gogi.config.load import load_config

    paths = [configs] if isinstance(configs, str | PathLike) else configs
    return load_config([Path(path).expanduser() for path in paths])
