"""A graph's triples, each assigned to a partition, and their table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gogi.io.formats import read_columns, write_table

HYPERNYM, HYPONYM = "hypernym", "hyponym"
PARTITIONS = ("train", "valid", "test")


class Triple(NamedTuple):
    """The field names are the columns of `triples.parquet`."""

    head: str
    relation: str
    tail: str
    part: str = ""  # one of PARTITIONS


def write_triples(path: Path, triples: Sequence[Triple]) -> None:
    write_table(path, {name: [getattr(triple, name) for triple in triples] for name in Triple._fields})


def read_triples(path: Path) -> list[Triple]:
    return list(map(Triple, *read_columns(path, *Triple._fields)))
