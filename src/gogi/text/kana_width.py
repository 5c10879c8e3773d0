"""Converts between half-width and full-width katakana, with their punctuation (｡｢｣､･).

Full NFKC would also merge the two widths of parentheses, which the notation distinguishes.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

# A half-width voicing mark is a character of its own, which composes with the preceding kana.
_HALF_WIDTH = re.compile("[ぁ-ヾｦ-ﾝ][ﾞﾟ]|[｡-ﾟ]")
_HAS_HALF_WIDTH = re.compile("[｡-ﾟ]").search


def widen_kana(text: str) -> str:
    """Return `text` with its half-width katakana in full width: ﾊﾞｯﾃﾘｰ becomes バッテリー."""
    if not _HAS_HALF_WIDTH(text):
        return text
    return _HALF_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)


def widen_kana_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """Return `widen_kana(text)`, and the offset in `text` of each of its characters and of its end."""
    if not _HAS_HALF_WIDTH(text):
        return text, range(len(text) + 1)
    composed_marks = {
        match.end() - 1 for match in _HALF_WIDTH.finditer(text) if len(widen_kana(match[0])) < len(match[0])
    }
    return widen_kana(text), [offset for offset in range(len(text) + 1) if offset not in composed_marks]


def widen_span(text: str, start: int, end: int) -> tuple[str, int, int]:
    """Return `widen_kana(text)`, and the offsets in it that correspond to `start` and `end` in `text`."""
    return widen_kana(text), len(widen_kana(text[:start])), len(widen_kana(text[:end]))


def narrow_kana(text: str) -> str:
    """Return `text` with its full-width katakana in half width: バッテリー becomes ﾊﾞｯﾃﾘｰ."""
    return text.translate(_build_narrowing_table())


@cache
def _build_narrowing_table() -> dict[int, str]:
    forms = (chr(code) + mark for code in range(ord("｡"), ord("ﾝ") + 1) for mark in ("", "ﾞ", "ﾟ"))
    return {ord(wide): form for form in forms if len(wide := widen_kana(form)) == 1}
