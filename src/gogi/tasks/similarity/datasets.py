"""Finds a data set's files, by its known name or the user's path, and reads them."""

from dataclasses import replace
from pathlib import Path

from gogi.cache.downloads.gensim_package import ensure_gensim
from gogi.config.model import Dataset
from gogi.errors import GogiError
from gogi.io.text_files import get_format_suffix
from gogi.tasks.similarity.pair_files import VERB_GROUP, PairRecord, read_pair_file, read_scws, read_word2sense

_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx", ".xls")
_GENSIM_FILES = {"simlex999": "simlex999.txt", "wordsim353": "wordsim353.tsv"}
# gensim's copy lacks the parts of speech, but keeps the original order: adjectives, nouns, verbs.
_FIRST_SIMLEX_VERB = 777


def read_records(dataset: Dataset) -> list[PairRecord]:
    """Return the pairs of `dataset`, downloading it if necessary. Raises GogiError if a file is missing or invalid."""
    path = dataset.path
    if path is None and dataset.name in _GENSIM_FILES:
        return _read_bundled_dataset(dataset.name)
    if path is None:
        from gogi.cache.downloads.sources import fetch_files

        return read_word2sense(fetch_files(dataset.name))
    if dataset.format == "word2sense" or (dataset.format is None and [*path.glob("**/word2sense.test.input.tsv")]):
        return read_word2sense(path if path.is_dir() else path.parent)
    if dataset.format == "scws":
        # SCWS is a development set, so pairs that also occur in a test set are excluded.
        test_word_sets = {_get_word_set(record) for name in _GENSIM_FILES for record in _read_bundled_dataset(name)}
        return [record for record in read_scws(path) if _get_word_set(record) not in test_word_sets]
    if path.is_file():
        return read_pair_file(path)
    files = list_pair_tables(path)
    if not files:
        raise GogiError(
            "this directory has no CSV, TSV, JSON Lines, parquet or Excel file. Specify the pair file.", path
        )
    return [replace(record, group=file.stem) for file in files for record in read_pair_file(file)]


def list_pair_tables(directory: Path) -> list[Path]:
    """Return the table files in `directory`, excluding hidden files and Excel's lock files."""
    return sorted(file for file in directory.glob("[!.~]*") if get_format_suffix(file) in _TABLE_SUFFIXES)


def get_bundled_file(name: str) -> Path | None:
    """Return the path of gensim's copy of the data set `name`, or None if it has none."""
    return ensure_gensim() / "test" / "test_data" / _GENSIM_FILES[name] if name in _GENSIM_FILES else None


def _read_bundled_dataset(name: str) -> list[PairRecord]:
    records = read_pair_file(get_bundled_file(name) or Path(name))
    if name == "simlex999":
        records[_FIRST_SIMLEX_VERB:] = [replace(record, group=VERB_GROUP) for record in records[_FIRST_SIMLEX_VERB:]]
    return records


def _get_word_set(record: PairRecord) -> frozenset[str]:
    return frozenset((record.first.lower(), record.second.lower()))
