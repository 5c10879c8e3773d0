"""Reads the word pairs that `gogi similar --file` takes. They need no score."""

from dataclasses import replace
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.pipes import spool_input
from gogi.io.schema import Schema
from gogi.io.tables import read_user_table
from gogi.tasks.similarity.pair_files import COLUMN_ALIASES, MAX_PAIRS, is_number, normalize_word


def read_word_pairs(path: Path) -> dict[int, tuple[str, str]]:
    """Return the pairs by line number: the columns `word1` and `word2`, or else each row's first two texts.

    Raises:
        GogiError: a row lacks a word, or there are no pairs or over MAX_PAIRS.
    """
    headers = {name: COLUMN_ALIASES[name] for name in ("word1", "word2")}
    schema = Schema(headers, min_width=2, is_record=any, delimiters="\t;,| ", allows_comments=True, max_rows=MAX_PAIRS)
    with spool_input(path) as file:
        table = replace(read_user_table(file, schema), path=path)
    pairs = {}
    for line, cells in table.rows if table.header is None else table.select_columns(*headers):
        words = [cell for cell in cells if cell and (table.header or not is_number(cell))]
        if len(words) < 2:
            raise GogiError("this row needs two words. Complete it or remove it.", path, line)
        pairs[line] = normalize_word(words[0]), normalize_word(words[1])
    if not pairs:
        raise GogiError("there is no pair in this file. Write two words per line.", path)
    return pairs
