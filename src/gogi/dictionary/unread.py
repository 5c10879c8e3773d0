"""The list of whatever a reader could not read: unread lines, unclosed brackets and excluded items."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from gogi.dictionary import notation
from gogi.dictionary.model import Sense, UnreadItem
from gogi.io.formulas import unescape_formula
from gogi.io.output_tables import write_rows

UNREAD_LINE = "unread line"
UNCLOSED_BRACKET = "unclosed bracket"
_MAX_TEXT_LENGTH = 200
_OPENER = re.compile("[｟《〔【「（(『]")


def find_unclosed_brackets(senses: Iterable[Sense]) -> list[UnreadItem]:
    """Return an item for each unclosed bracket in `senses`, whose text starts at that bracket."""
    items = []
    for sense in senses:
        text = sense.definition
        brackets, unclosed_count = notation.scan_brackets(text)
        if not unclosed_count:
            continue
        closed_starts = {bracket.start for bracket in brackets}
        # A label in doubled parentheses is one bracket with two opening characters.
        closed_starts |= {bracket.start + 1 for bracket in brackets if text[bracket.start] != bracket.kind}
        for opener in _OPENER.finditer(text):
            if opener.start() not in closed_starts:
                items.append(UnreadItem(UNCLOSED_BRACKET, sense_id=sense.sense_id, text=text[opener.start() :]))
    return items


def write_unread_items(path: Path, items: Iterable[UnreadItem]) -> None:
    """Write `items` to the CSV file `path`, with long texts truncated."""
    rows = (
        (
            item.kind,
            item.file.encode(errors="replace").decode(),  # a file name can have undecodable bytes
            item.line or "",
            item.sense_id,
            item.text[:_MAX_TEXT_LENGTH],
        )
        for item in items
    )
    write_rows(path, dict.fromkeys(UnreadItem._fields, str), rows)


def read_unread_items(path: Path) -> list[UnreadItem]:
    """Return the items that `write_unread_items` wrote to `path`."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = [list(map(unescape_formula, row)) for row in csv.reader(stream)]
    return [
        UnreadItem(kind, file, int(line) if line else None, sense_id, text)
        for kind, file, line, sense_id, text in rows[1:]
    ]
