"""Prints examples of what the dictionary's reader could not read."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gogi.dictionary.model import UnreadItem
from gogi.dictionary.unread import UNCLOSED_BRACKET, UNREAD_LINE
from gogi.report.terminal import replace_control_characters

_EXAMPLE_COUNT = 3
_MAX_TEXT_LENGTH = 50
_HEADINGS = {UNREAD_LINE: "Unread lines", UNCLOSED_BRACKET: "Unclosed brackets"}


def format_unread_items(items: Sequence[UnreadItem], path: Path) -> str:
    """Return evenly spaced examples of each kind in `items`, and name `path`, which lists them all."""
    if not items:
        return ""
    items_by_kind = defaultdict[str, list[UnreadItem]](list)
    for item in sorted(items, key=lambda item: item.kind not in _HEADINGS):
        items_by_kind[item.kind].append(item)
    lines = []
    for kind, group in items_by_kind.items():
        lines.append(f"{_HEADINGS.get(kind, f'Excluded {kind}')}, such as:")
        for item in group[:: max(1, len(group) // _EXAMPLE_COUNT)][:_EXAMPLE_COUNT]:
            ellipsis = "…" if len(item.text) > _MAX_TEXT_LENGTH else ""
            lines.append(f"  {_format_location(item)}: {item.text[:_MAX_TEXT_LENGTH]}{ellipsis}")
    lines.append(f"All are listed in {path}.")
    return "".join(f"{replace_control_characters(line)}\n" for line in lines)


def _format_location(item: UnreadItem) -> str:
    if item.sense_id:
        return f"sense {item.sense_id}"
    return f"{item.file}:{item.line}" if item.line else item.file
