"""Collects the rows of a vector file, and decides how many malformed rows are tolerated."""

import logging
import re
from pathlib import Path

import numpy as np

from gogi import progress
from gogi.arrays import FloatArray
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import GogiError

logger = logging.getLogger(__name__)

MAX_MALFORMED_VECTOR_FRACTION = 0.25
MAX_SKIPPED_FRACTION = 0.5
# Readers decode with errors="replace". word2vec truncates long words at a byte limit, even inside a character.
_INVALID_CHARACTER = re.compile("[\0\n\ufffd]")


class RowCollector:
    def __init__(self, path: Path, expected_row_count: int | None = None) -> None:
        """`path` is named in messages, and `expected_row_count` is the total of the progress reports."""
        self.path = path
        self._expected_row_count = expected_row_count
        self.row_count = 0  # includes skipped and duplicate rows
        self._vectors: dict[str, FloatArray] = {}
        self._skipped_count = 0
        self._malformed_vector_count = 0
        self._first_skipped: tuple[str, int | None] = ("", None)  # reason and line number

    def add_row(self, word: str, vector: FloatArray, line_number: int | None = None) -> None:
        """Add `word` with `vector`; a duplicate word keeps its first vector.

        Raises GogiError, naming `line_number`, if `vector` is not finite.
        """
        if not np.isfinite(vector).all():
            message = f"the vector of {word!r} contains NaN or infinity. Remove the row, or retrain the vectors."
            raise GogiError(message, self.path, line_number)
        if not word.strip(" \t\r"):
            self._skip_row("the word is blank", line_number)
        elif _INVALID_CHARACTER.search(word):
            self._skip_row(f"the word {word!r} is not valid UTF-8 text", line_number)
        else:
            self._vectors.setdefault(word, vector)
            self.row_count += 1
            progress.update("reading vectors", self.row_count, self._expected_row_count)

    def skip_malformed_vector(self, reason: str, line_number: int) -> None:
        """Count the row at `line_number` as malformed because of `reason`."""
        self._malformed_vector_count += 1
        self._skip_row(reason, line_number)

    def build_vectors(self) -> WordVectors:
        """Return the collected vectors, and warn of skipped rows.

        Raises GogiError if too many rows were skipped, or the file has none.
        """
        if not self.row_count:
            raise GogiError("this file contains no vectors. Check the path, or download it again.", self.path)
        reason, line_number = self._first_skipped
        counts = f"{self._skipped_count:,} of {self.row_count:,} rows"
        if (
            self._malformed_vector_count > MAX_MALFORMED_VECTOR_FRACTION * self.row_count
            or self._skipped_count > MAX_SKIPPED_FRACTION * self.row_count
        ):
            fix = "Each row must be a word and the same number of values, separated by spaces."
            raise GogiError(f"{reason}; {counts} are malformed. {fix}", self.path, line_number)
        if self._skipped_count:
            location = f"line {line_number}" if line_number else "first"
            logger.warning(f"{self.path}: skipped {counts} as malformed ({location}: {reason})")
        return WordVectors(list(self._vectors), np.stack(list(self._vectors.values())))

    def _skip_row(self, reason: str, line_number: int | None) -> None:
        if not self._skipped_count:
            self._first_skipped = (reason, line_number)
        self._skipped_count += 1
        self.row_count += 1
