"""Reads and writes a dictionary as two parquet tables: senses and edges."""

from collections.abc import Container
from pathlib import Path

from gogi.dictionary.model import Conventions, Dictionary, Edge, Edges, Link, Sense
from gogi.io.formats import read_columns, read_metadata, write_table

_COLUMNS = ("sense_id", "headword", "reading", "spellings", "definition")


def write_senses(path: Path, dictionary: Dictionary, **counts: int) -> None:
    """Write the senses of `dictionary` to `path`, with its conventions, its counts and `counts` as metadata."""
    senses = dictionary.senses
    write_table(
        path,
        {name: [getattr(sense, name) for sense in senses] for name in _COLUMNS},
        conventions=senses[0].conventions._asdict() if senses else {},
        senses=len(senses),
        unread_lines=dictionary.unread_lines,
        left_out=dictionary.left_out,
        **counts,
    )


def read_senses(path: Path, sense_ids: Container[str] | None = None) -> list[Sense]:
    """Return the senses in `path`: all of them, or only those in `sense_ids`."""
    conventions = Conventions(**read_metadata(path)["conventions"])
    return [
        Sense(sense_id, headword, reading, tuple(spellings), definition, conventions)
        for sense_id, headword, reading, spellings, definition in zip(*read_columns(path, *_COLUMNS), strict=True)
        if sense_ids is None or sense_id in sense_ids
    ]


def write_edges(path: Path, edges: Edges) -> None:
    """Write `edges` to `path`, with one column per field."""
    columns = (edges[0] if edges else Edge)._fields
    write_table(path, {name: [getattr(edge, name) for edge in edges] for name in columns})


def read_edges(path: Path) -> Edges:
    """Return the edges in `path`, as `Link` if the table has relation and partition columns, or else as `Edge`."""
    columns = read_columns(path)
    return list(map(Edge if len(columns) == len(Edge._fields) else Link, *columns))
