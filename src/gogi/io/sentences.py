"""Reads the sentences that `gogi disambiguate --file` takes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gogi.io.schema import Schema
from gogi.io.tables import read_user_table
from gogi.io.text_files import get_format_suffix, read_numbered_lines

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".jsonl", ".json")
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


def is_table(path: Path) -> bool:
    return get_format_suffix(path) in _TABLE_SUFFIXES


def iterate_sentences(path: Path, language: str) -> Iterator[SentenceRow]:
    """Yield the rows of a table, or the lines of plain text, which is streamed. Raises GogiError if it is malformed."""
    if is_table(path):
        rows = read_user_table(path, _SCHEMA, language).select_columns("sentence", "word")
        yield from (SentenceRow(line, *cells) for line, cells in rows)
    else:
        lines = read_numbered_lines(path, language=language)
        yield from (SentenceRow(line, text, "") for line, text in lines if text.strip())
