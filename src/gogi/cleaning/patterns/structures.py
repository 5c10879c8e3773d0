"""Proposes the patterns that syntax alone defines: bracket types, markup, and the notation's numbers and notes."""

from collections.abc import Iterator

from gogi.cleaning.patterns.candidates import Candidate, Kind, escape_literal, escape_set
from gogi.cleaning.patterns.characters import find_closer
from gogi.dictionary import notation

_MARKUP_PATTERNS = (
    r"</?[A-Za-z][^<>]*>",  # an HTML or XML tag
    r"<!--[^<>]*-->",
    r"&(?:[A-Za-z][A-Za-z0-9]+|#\d+|#x[0-9A-Fa-f]+);",  # a character reference
    r"https?://[!-;=?-~]*[A-Za-z0-9/]",
    # A hexadecimal hash or UUID, with any key.
    r"(?a)(?: ?\b[A-Za-z]+[:=])?\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{6,}(?:-[0-9a-f]{4,})*\b",
)


def list_structure_candidates(text: str) -> Iterator[Candidate]:
    """Yield a candidate for each type of markup, and for each type of bracket, single or doubled, in `text`."""
    yield Candidate(notation.SENSE_NUMBER.pattern, Kind.NUMBER)
    yield Candidate(f"(?:{notation.NOTE.pattern}).*", Kind.NOTE)
    yield Candidate(r"\d{5,}", Kind.DIGITS)
    for pattern in _MARKUP_PATTERNS:
        yield Candidate(pattern, Kind.MARKUP)
    for opener in sorted(set(text)):
        if not (closer := find_closer(opener)):
            continue
        content = f"[^{escape_set(opener + closer)}]*"
        for depth in (2, 1):
            if opener * depth in text:
                yield Candidate(escape_literal(opener * depth) + content + escape_literal(closer * depth), Kind.BRACKET)
