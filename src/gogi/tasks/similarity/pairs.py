"""Pairs whose words have been looked up in a lexicon."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gogi.io.formats import read_columns, read_metadata, write_table


class PairSide(NamedTuple):
    """One word or sense of a pair. The field names are stored in the pair file."""

    word: str
    forms: list[str]  # candidate keys for the vector lookup, in order of preference
    lemma: str  # the first form that is in the lexicon, or empty
    senses: list[str]  # the lemma's sense ids, most frequent first; a single id if `given`
    pos: str = ""  # restricts the senses to ids with this suffix
    given: bool = False  # whether the data set specifies a sense rather than a word


class Pair(NamedTuple):
    """Two sides and their human similarity rating. The field names are the columns of the pair file."""

    first: PairSide
    second: PairSide
    gold: float
    group: str = ""
    training: bool = False


def write_pairs(path: Path, pairs: Sequence[Pair], source: str) -> None:
    """Write `pairs` to `path` as a Parquet table. `source` names the original file, for error messages."""
    columns = {name: [getattr(pair, name) for pair in pairs] for name in Pair._fields}
    sides = {name: [side._asdict() for side in columns[name]] for name in ("first", "second")}
    write_table(path, columns | sides, source=source)


def read_pairs(path: Path) -> list[Pair]:
    """Return the pairs that `write_pairs` wrote to `path`."""
    rows = zip(*read_columns(path, *Pair._fields), strict=True)
    return [Pair(PairSide(**first), PairSide(**second), *other_fields) for first, second, *other_fields in rows]


def read_source_name(path: Path) -> str:
    """Return the name of the original file of the pairs in `path`."""
    return str(read_metadata(path)["source"])
