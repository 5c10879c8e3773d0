"""Builds the table `patterns`."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from gogi.cleaning.lookup import SenseLookup
from gogi.cleaning.patterns.built_in import find_built_in_edit
from gogi.cleaning.patterns.phrases import list_phrase_candidates
from gogi.cleaning.patterns.ranking import MatchedPattern, rank_patterns, select_distinct_patterns
from gogi.cleaning.patterns.repeats import SearchText
from gogi.cleaning.patterns.structures import list_structure_candidates
from gogi.dictionary.model import Sense
from gogi.io.formats import read_columns, write_table

_MAX_ROWS = 50
_MAX_SEARCHED_SENSES = 20_000  # a pattern at _MIN_FRACTION is expected in 60 of them
_MIN_FRACTION = 0.003
_MIN_COUNT = 5
_TESTED_SENSE_COUNT = 40  # per pattern, for the built-in edits
_EXAMPLE_COUNT = 3


class PatternRow(NamedTuple):
    pattern: str
    senses: int
    examples: list[str]  # whole definitions
    example_ids: list[str]
    kind: str
    built_in_edit: str  # the edit that removes the pattern already, or ""


def find_patterns(senses: Sequence[Sense], lookup: SenseLookup) -> list[PatternRow]:
    """Return the recurring patterns in the definitions of `senses`, best first.

    A large dictionary is searched in a fixed random sample. The counts are always those of all `senses`.
    `lookup` is for the built-in edits.
    """
    searched = _sample_senses(senses, _MAX_SEARCHED_SENSES)
    definitions = [sense.definition for sense in searched]
    min_count = max(_MIN_COUNT, round(_MIN_FRACTION * len(searched)))
    candidates = [
        *list_structure_candidates("".join(definitions)),
        *list_phrase_candidates(SearchText(definitions), min_count),
    ]
    patterns = select_distinct_patterns(candidates, definitions, min_count)
    edit_by_pattern = {}
    for matched in patterns:
        tested = _sample_senses([searched[index] for index in matched.spans], _TESTED_SENSE_COUNT)
        edit_by_pattern[matched.pattern] = find_built_in_edit(matched.pattern, tested, lookup)
    built_in = {pattern for pattern, edit in edit_by_pattern.items() if edit}
    ranked = rank_patterns(patterns, built_in, _MAX_ROWS)
    return [_build_row(matched, edit_by_pattern[matched.pattern], senses) for matched in ranked]


def write_patterns(path: Path, rows: Sequence[PatternRow]) -> None:
    """Write `rows` to the table `path`, whose column types are the same without any row."""
    types = [pa.string(), pa.int64(), pa.list_(pa.string()), pa.list_(pa.string()), pa.string(), pa.string()]
    schema = pa.schema(zip(PatternRow._fields, types, strict=True))
    write_table(path, pa.Table.from_pylist([row._asdict() for row in rows], schema))


def read_patterns(path: Path) -> list[PatternRow]:
    """Return the rows that `write_patterns` wrote to `path`."""
    return list(map(PatternRow, *read_columns(path, *PatternRow._fields)))


def _sample_senses(senses: Sequence[Sense], size: int) -> Sequence[Sense]:
    """The sample is random, because a stride could coincide with a period in the data."""
    return senses if len(senses) <= size else random.Random(0).sample(senses, size)


def _build_row(matched: MatchedPattern, built_in_edit: str, senses: Sequence[Sense]) -> PatternRow:
    indices = matched.candidate.find_matching_indices([sense.definition for sense in senses])
    matching = [senses[index] for index in indices]
    examples = _sample_senses(matching, _EXAMPLE_COUNT)
    return PatternRow(
        pattern=matched.pattern,
        senses=len(matching),
        examples=[sense.definition for sense in examples],
        example_ids=[sense.sense_id for sense in examples],
        kind=matched.kind.value,
        built_in_edit=built_in_edit,
    )
