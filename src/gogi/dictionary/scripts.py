"""The scripts that do not separate words with spaces."""

from functools import cache

import regex

UNSPACED_CHARACTERS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"  # for a class of `regex`
_UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED_CHARACTERS}]")


@cache
def is_unspaced(character: str) -> bool:
    return bool(_UNSPACED_CHARACTER.match(character))
