"""Turns what a user types or uploads into the queries of `TrainedModel.place`."""

from collections.abc import Sequence
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import normalize_whitespace
from gogi.dictionary.notation import check_limits
from gogi.errors import GogiError
from gogi.inference.predictor import Parent
from gogi.io.definitions import DefinitionRow, read_definitions
from gogi.io.pipes import spool_input

MIN_CONFIDENT_SCORE = 0.2


def read_query_rows(definition: str, path: Path | None, dictionary: DictionaryConfig) -> list[DefinitionRow]:
    """Return the rows of `path`, or else `definition` as line 0. `dictionary` supplies headers and the language.

    Raises:
        GogiError: there is no definition, or one exceeds a size limit.
    """
    if path:
        with spool_input(path) as file:
            rows = read_definitions(file, dict[str, str](dictionary.columns.items()), dictionary.language)
    elif normalize_whitespace(definition):
        rows = [DefinitionRow(0, "", definition)]
    else:
        raise GogiError("there is no definition: the text is blank.")
    for row in rows:
        try:
            check_limits(row.definition)
        except GogiError as error:
            raise GogiError(str(error), path, row.line) from None
    return rows


def format_query(row: DefinitionRow, default_headword: str = "") -> str:
    return f"{normalize_whitespace(row.headword or default_headword)}\t{normalize_whitespace(row.definition)}"


def is_uncertain(parents: Sequence[Parent]) -> bool:
    """Whether the best of `parents`, from a calibrated model, is improbable."""
    return not parents or parents[0].score < MIN_CONFIDENT_SCORE
