"""The bracket notation in which every reader formats its definitions."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from gogi.errors import GogiError

MAX_LENGTH = 20_000
MAX_DEPTH = 50

# A bracket's kind is identified by its opening character.
PART_OF_SPEECH, USAGE, CATEGORY, SPELLINGS, EXAMPLE, GLOSS, REFERENCE = "｟《〔【「（("
_OPENER_BY_CLOSER = dict(zip("｠》〕】」）)』", "｟《〔【「（(『", strict=True))
HALF_WIDTH_EXAMPLE = "｢"  # unlike a parenthesis, it has the same meaning in both widths
_FULL_WIDTH_BRACKETS = {HALF_WIDTH_EXAMPLE: EXAMPLE, "｣": "」"}
_BRACKET_CHARACTER = re.compile(
    f"[{''.join([*_OPENER_BY_CLOSER, *_OPENER_BY_CLOSER.values(), *_FULL_WIDTH_BRACKETS])}]"
)

SENSE_NUMBER = re.compile(r"\A(?:\s*[<〈＜](?:\d+|[一二三四五六七八九十]+|[ァ-ヶｦ-ﾝa-zA-Z])[>〉＞])+")
NOTE = re.compile("▽|派生[|｜]")
RARE_MARK = re.compile("[△×]")
FILLER = "\0"
# Between katakana or Latin letters, ・ joins the parts of one loanword.
_LOANWORD_LETTER = "[ァ-ヺーｦ-ﾟA-Za-zＡ-Ｚａ-ｚ]"
_SPELLING_SEPARATOR = re.compile(f"／|(?<!{_LOANWORD_LETTER})[・･]|[・･](?!{_LOANWORD_LETTER})")


class Bracket(NamedTuple):
    kind: str
    start: int
    end: int  # exclusive: the index after the closing character

    def get_content(self, text: str) -> str:
        return text[self.start + 1 : self.end - 1]


def scan_brackets(text: str) -> tuple[list[Bracket], int]:
    """Return the closed brackets of `text`, outer before inner, and the number of unclosed ones.

    An unclosed bracket is treated as plain text.

    Raises:
        GogiError: more than MAX_DEPTH brackets are open at once.
    """
    brackets: list[Bracket] = []
    open_brackets: list[tuple[str, int]] = []
    unclosed_count = 0
    for match in _BRACKET_CHARACTER.finditer(text):
        character = _FULL_WIDTH_BRACKETS.get(match[0], match[0])
        kind = _OPENER_BY_CLOSER.get(character)
        if kind is None:
            open_brackets.append((character, match.start()))
            if len(open_brackets) > MAX_DEPTH:
                raise GogiError(f"more than {MAX_DEPTH} brackets are open at once. Close or remove some.")
        elif any(opener == kind for opener, _ in open_brackets):
            while open_brackets[-1][0] != kind:
                open_brackets.pop()
                unclosed_count += 1
            start, end = open_brackets.pop()[1], match.end()
            # Doubled parentheses are a label only if both ends are doubled: （（a）b） is a gloss.
            if kind in (GLOSS, REFERENCE) and brackets and brackets[-1] == (kind, start + 1, end - 1):
                brackets[-1] = Bracket(PART_OF_SPEECH, start, end)
            else:
                brackets.append(Bracket(kind, start, end))
    return sorted(brackets, key=lambda bracket: bracket.start), unclosed_count + len(open_brackets)


def find_outermost_brackets(text: str, predicate: Callable[[Bracket], object]) -> list[Bracket]:
    """Return the brackets of `text`, at any depth, that satisfy the predicate and are inside no other that does."""
    matches: list[Bracket] = []
    for bracket in scan_brackets(text)[0]:
        if (not matches or bracket.start >= matches[-1].end) and predicate(bracket):
            matches.append(bracket)
    return matches


def remove_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Return `text` without the (start, end) `spans`, which must be sorted and must not overlap."""
    segments, position = [], 0
    for start, end in spans:
        segments.append(text[position:start])
        position = end
    return "".join(segments) + text[position:]


def remove_brackets(text: str, *kinds: str) -> str:
    """Return `text` without the brackets of the given `kinds` and their contents."""
    return remove_spans(
        text, (bracket[1:] for bracket in find_outermost_brackets(text, lambda bracket: bracket.kind in kinds))
    )


def mask_brackets(text: str) -> str:
    """Return `text` with each bracket replaced by its kind and FILLER characters, to match only top-level text.

    Indices are preserved, and a closed bracket's kind is always followed by a FILLER.
    """
    parts, position = [], 0
    for kind, start, end in find_outermost_brackets(text, bool):
        parts += [text[position:start], kind.ljust(end - start, FILLER)]
        position = end
    return "".join(parts) + text[position:]


def split_spellings(text: str) -> tuple[str, ...]:
    """Return the spellings in `text`, a list such as 合う・遇う or 名刺／名札. アイス・クリーム is one spelling."""
    return tuple(filter(None, map(str.strip, _SPELLING_SEPARATOR.split(text))))


def check_limits(text: str) -> None:
    """Raise GogiError if `text` is longer than MAX_LENGTH, or its brackets are nested deeper than MAX_DEPTH."""
    if len(text) > MAX_LENGTH:
        raise GogiError(f"this definition has over {MAX_LENGTH:,} characters. Write one sense per line.")
    if len(_BRACKET_CHARACTER.findall(text)) > MAX_DEPTH:
        scan_brackets(text)
