"""What the export requires of a source that it can patch."""

from pathlib import Path
from typing import Protocol

from gogi.dictionary.model import Dictionary
from gogi.review.corrections import Corrections


class PatchableSource(Protocol):
    """A source file, read once. It is constructed from its path and a `DictionaryConfig`."""

    dictionary: Dictionary
    notices: list[str]  # what `build_copy` could not carry over

    def build_copy(self, corrections: Corrections, directory: Path) -> bytes:
        """Return the decompressed content of the file with `corrections`, for a copy in `directory`."""

    def get_record(self, sense_id: str) -> str:
        """Return all that the source has of `sense_id`, so that the change log retains a merged sense."""
