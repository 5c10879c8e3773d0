"""Locates corpora in an NLTK data directory, which is either user-supplied or the pinned package."""

import zipfile
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path

from gogi.errors import GogiError


def get_nltk_directory(user_directory: Path | None) -> Path:
    """Return `user_directory`, or if it is None the pinned package's directory, which is downloaded on first use."""
    if user_directory:
        return user_directory
    from gogi.cache.downloads.sources import fetch_package, get_source

    return fetch_package(get_source("nltk_data"))


def find_corpus(nltk_directory: Path, name: str) -> Traversable:
    """Return the corpus `name` in `nltk_directory`: a directory, or a zip file that NLTK's downloader did not extract.

    Raises a GogiError if there is neither.
    """
    corpus_directory = nltk_directory / "corpora" / name
    if corpus_directory.is_dir():
        return corpus_directory
    if zipfile.is_zipfile(zip_path := corpus_directory.with_name(f"{name}.zip")):
        return zipfile.Path(zip_path, f"{name}/")
    raise GogiError(
        f"this is not an NLTK data directory with corpora/{name}. "
        f"Run `python -m nltk.downloader -d DIRECTORY {name}`, or omit the path to use gogi's pinned copy.",
        nltk_directory,
    )


def read_data_lines(file: Traversable) -> Iterator[tuple[int, str]]:
    """Yield (line number, line) for the NLTK data `file`, without blank lines, comments and licence headers.

    Raises a GogiError if `file` is missing or is not UTF-8.
    """
    if not file.is_file():
        raise GogiError("this file is missing. Download its NLTK corpus again.", file)
    try:
        with file.open("r", encoding="utf-8-sig") as lines:
            for line_number, line in enumerate(lines, 1):
                if not line.startswith(("  ", "# ")) and not line.isspace():
                    yield line_number, line.rstrip("\n")
    except UnicodeError:
        raise GogiError("this file is not UTF-8. Download its NLTK corpus again.", file) from None
