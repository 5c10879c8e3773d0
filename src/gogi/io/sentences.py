"""Reads the sentences that `gogi disambiguate --file` takes."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gogi.io.parquet import PARQUET_MAGIC
from gogi.io.schema import MAX_PREAMBLE_ROWS, Schema
from gogi.io.tables import read_user_table
from gogi.io.text_files import get_format_suffix, read_first_bytes, read_numbered_lines
from gogi.io.workbook import WORKBOOK_MAGICS

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl", ".json")
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|corpus)")
_SCHEMA = Schema(
    {
        "sentence": ("sentence", "text", "context", "example", "文", "例文", "用例", "本文"),
        "word": ("word", "target", "lemma", "headword", "単語", "対象語", "見出し語"),
    },
    required=["sentence"],
    max_rows=1_000_000,
    header_hint="Add the header `sentence` or `sentence,word`, or write one sentence per line in a .txt file.",
)


class SentenceRow(NamedTuple):
    line: int
    sentence: str
    word: str  # empty for every word


def is_xml(path: Path) -> bool:
    """Whether `path` is a .data.xml file. Without a suffix, as for a pipe, its first bytes decide."""
    suffix = get_format_suffix(path)
    return suffix == ".xml" if suffix else bool(_XML_START.match(read_first_bytes(path, 100)))


def is_table(path: Path, language: str) -> bool:
    """Whether `path` is a table and not plain text. Without a suffix, its first bytes or its header decide."""
    if suffix := get_format_suffix(path):
        return suffix in _TABLE_SUFFIXES
    if read_first_bytes(path, 4) in (*WORKBOOK_MAGICS, PARQUET_MAGIC):
        return True
    lines = (line for _, line in read_numbered_lines(path, language=language) if line.strip())
    return any(
        _SCHEMA.score_header(re.split(r"[\t,;|]", line), index == 0) or line.startswith('{"')
        for index, line in enumerate(islice(lines, MAX_PREAMBLE_ROWS))
    )


def iterate_sentences(path: Path, language: str) -> Iterator[SentenceRow]:
    """Yield the rows of a table, or the lines of plain text, which is streamed. Raises GogiError if it is malformed."""
    if is_table(path, language):
        rows = read_user_table(path, _SCHEMA, language).select_columns("sentence", "word")
        yield from (SentenceRow(line, *cells) for line, cells in rows)
    else:
        lines = read_numbered_lines(path, language=language)
        yield from (SentenceRow(line, text, "") for line, text in lines if text.strip())
