"""Keeps text in a CSV file from being evaluated by a spreadsheet, reversibly."""

import re

_FORMULA = re.compile(r" *[=+\-@\t\r]")
_ESCAPABLE = re.compile(f"'*{_FORMULA.pattern}")  # with apostrophes too, so that `unescape_formula` is its inverse
_NEGATIVE_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula."""
    return f"'{text}" if _ESCAPABLE.match(text) else text


def escape_value(text: str) -> str:
    """As `escape_formula`, for a cell that may hold a number, which stays one."""
    return text if _NEGATIVE_NUMBER.fullmatch(text) else escape_formula(text)


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and _ESCAPABLE.match(text) else text


def is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)
