"""Finds the cross-references in a definition."""

import re
from typing import NamedTuple

from gogi.dictionary.notation import EXAMPLE, FILLER, NOTE, REFERENCE, SENSE_NUMBER, SPELLINGS, mask_brackets

# The patterns match text whose brackets are masked, so that nothing in an example or a parenthesis is a reference.
_SENTENCE_START = rf"(?:^|(?<=[。{FILLER}])|(?<=[.{FILLER}] ))"
_WORD = rf"(?P<word>(?:{EXAMPLE}|『){FILLER}+|\w[\w・'’ -]{{0,60}}?)"
_QUALIFIERS = rf"(?P<spelling>{SPELLINGS}{FILLER}+)?(?P<number>{re.escape(REFERENCE)}{FILLER}+)?"
_PART_OF_SPEECH = r"[a-z]{1,6}\.(?: [a-z]{1,2}\.)?"
_END = rf"(?:[。.]|$|(?=[{EXAMPLE}↓]|派生[|｜]))"
_PATTERNS = [
    re.compile(rf"(?:↓|{_SENTENCE_START}[→⇒]) ?{_WORD}{_QUALIFIERS}(?:を見よ|を?参照)?{_END}"),
    re.compile(rf"{_SENTENCE_START}{_WORD}{_QUALIFIERS}(?:[にと]同じ|を見よ|を参照){_END}"),
    # A lowercase "see" is the verb of a gloss, as in "see clearly".
    re.compile(
        rf"{_SENTENCE_START}(?:See(?: also)?|(?:[Tt]he s|[Ss])ame as) {_WORD}"
        rf"(?:, (?P<part_of_speech>{_PART_OF_SPEECH}))?(?:,? (?P<number>\d{{1,2}}))?"
        rf"(?:, under [\w-]+(?:, {_PART_OF_SPEECH})?)?(?:\.|$|(?<=\.)(?= ))"
    ),
]


class Reference(NamedTuple):
    start: int  # the span in the definition includes the full stop
    end: int
    word: str
    spelling: str  # this and the following fields are empty unless the reference states them
    part_of_speech: str
    number: str


def find_references(definition: str) -> list[Reference]:
    """Return the cross-references of `definition` that are outside brackets and notes, in order."""
    masked_text = SENSE_NUMBER.sub(lambda number: FILLER * len(number[0]), mask_brackets(definition))
    masked_text = NOTE.split(masked_text, maxsplit=1)[0].rstrip()
    matches = (match for pattern in _PATTERNS for match in pattern.finditer(masked_text))
    references: list[Reference] = []
    for match in sorted(matches, key=re.Match.start):
        if not references or match.start() >= references[-1].end:
            fields = [_get_group_text(definition, match, name) for name in Reference._fields[2:]]
            references.append(Reference(*match.span(), *fields))
    return references


def _get_group_text(definition: str, match: re.Match[str], name: str) -> str:
    """Return the unmasked text of the group `name` of `match`, without its brackets."""
    if not match.groupdict().get(name):
        return ""
    text = definition[match.start(name) : match.end(name)]
    return (text[1:-1] if FILLER in match[name] else text).strip()
