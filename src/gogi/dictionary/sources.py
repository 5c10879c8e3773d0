"""The table of each sense's text and location in the source. It is separate, so that a moved line retrains nothing."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cached_property
from pathlib import Path

import pyarrow as pa

from gogi.dictionary.model import Sense, SenseSource
from gogi.io.formats import read_columns, write_table

SOURCES_FILE = "sources.parquet"
_SCHEMA = pa.schema(
    {
        "sense_id": pa.string(),
        "text": pa.string(),
        "file": pa.string(),
        "line": pa.int64(),
        "part_of_speech": pa.string(),
        "sense_keys": pa.list_(pa.string()),
        "sense_numbers": pa.list_(pa.int64()),
    }
)


def write_sources(path: Path, senses: Sequence[Sense]) -> None:
    columns = {field.name: [getattr(sense.source, field.name) for sense in senses] for field in fields(SenseSource)}
    write_table(path, pa.table({"sense_id": [sense.sense_id for sense in senses], **columns}, schema=_SCHEMA))


def attach_sources(senses: Sequence[Sense], path: Path) -> list[Sense]:
    """Return `senses` with their sources from `path`, which `write_sources` wrote for the same senses."""
    rows = zip(senses, *read_columns(path, *_SCHEMA.names[1:]), strict=True)
    return [
        sense._replace(source=SenseSource(text, file, line, part_of_speech, tuple(keys), tuple(numbers)))
        for sense, text, file, line, part_of_speech, keys, numbers in rows
    ]


class SourceTexts:
    """The source's text of each sense, from the table `path`, which is None for results that have no such table."""

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def get_text(self, sense_id: str, default: str) -> str:
        return self._texts.get(sense_id) or default

    @cached_property
    def _texts(self) -> dict[str, str]:
        return dict(zip(*read_columns(self._path, "sense_id", "text"), strict=True)) if self._path else {}
