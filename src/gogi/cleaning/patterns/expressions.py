"""Turns a repeated string into a regular expression that also matches the variable text that belongs to it."""

import re

from gogi.cleaning.patterns.candidates import escape_literal, escape_set
from gogi.cleaning.patterns.characters import classify_character, find_closer
from gogi.cleaning.patterns.repeats import Repeat

MAJORITY = 0.6
_MIN_INITIAL_FRACTION = 0.05
# Shapes of the context. Those of the preceding text are reversed.
AT_OPENING = " *\n"
AT_SENTENCE_START = r" *[\n.|]| +\)"
AT_SENTENCE_END = r" *[\n.|]"
_LABEL_ENDS = ">)》〕｠"
_OPENING = rf"(?:^|(?<=[{_LABEL_ENDS}])) *"


def trim_neighbors(repeat: Repeat) -> Repeat:
    """Remove the punctuation at the edges of `repeat` that belongs to the adjacent text."""
    shape = repeat.shape
    left = re.match(r"[.)]*(?: *\|)?", shape)
    right = re.search(r"(?: *[(|])* *$", shape)
    assert left
    assert right
    return repeat.trim_edges(left.end(), len(right[0]))


def format_literal(text: str) -> str:
    """Return the regular expression of `text`, a part of a `SearchText`."""
    return r"\d+".join(map(escape_literal, text.split("0")))


def format_expression(repeat: Repeat) -> str:
    """Return the regular expression of `repeat`, with the rest of a bracket or of a clause that it introduces."""
    if re.match(r" [\w(]", repeat.shape):  # the space is absent at the start of a note or of the definition
        return " ?" + format_expression(repeat.trim_edges(1, 0))
    prefix = _format_prefix(repeat)
    # A terminator that is not the period of an abbreviation belongs to the sentence around `repeat`.
    if re.search(r"[)hjk]\.$", repeat.shape) and not _starts_sentence(repeat):
        lookahead = "" if repeat.shape[-2] == ")" else f"(?={escape_literal(repeat.text[-1])})"
        return prefix + format_literal(repeat.text[:-1]) + lookahead
    return prefix + format_literal(repeat.text) + _format_suffix(repeat)


def format_leading_formula(repeats: list[Repeat], is_opening: bool) -> str:
    """Return the regular expression of a sentence that starts with any of `repeats`."""
    literals = [format_literal(repeat.text.strip()) for repeat in repeats]
    literal = literals[0] if len(literals) == 1 else f"(?:{'|'.join(literals)})"
    boundary = r"\b" if repeats[0].shape.endswith("a") else ""
    prefix = _OPENING if is_opening else _format_prefix(repeats[0])
    return prefix + literal + boundary + _format_sentence_rest(repeats[0], includes_terminator=True)


def format_trailing_formula(repeat: Repeat) -> str:
    """Return the regular expression of a short sentence that ends with `repeat`."""
    terminators = escape_set(_find_terminator(repeat) + "▽")
    slot = f"[^{terminators}{_LABEL_ENDS}]"
    end = "" if repeat.shape.endswith(".") else "$"
    return f"(?<!{slot}){slot}{{1,30}}{format_literal(repeat.text)}{end}"


def _format_prefix(repeat: Repeat) -> str:
    if brackets := _find_unpaired_bracket(repeat, is_opener=False):
        return f"{escape_literal(brackets[0])}[^{escape_set(brackets)}]*"
    return r"\b" if repeat.shape[0].isalnum() and repeat.measure_context(before=r"\W") > 0.9 else ""


def _format_suffix(repeat: Repeat) -> str:
    brackets = _find_unpaired_bracket(repeat, is_opener=True)
    if brackets and repeat.measure_context(after=r".*\)") >= MAJORITY:
        return f"[^{escape_set(brackets)}]*{escape_literal(brackets[1])}"
    if _introduces_clause(repeat):
        return _format_separator(repeat) + _format_sentence_rest(repeat, includes_terminator=_starts_sentence(repeat))
    return r"\b" if repeat.shape[-1].isalpha() and repeat.measure_context(after=r"\W") > 0.9 else ""


def _starts_sentence(repeat: Repeat) -> bool:
    return repeat.shape.lstrip()[0] not in ";," and repeat.measure_context(before=AT_SENTENCE_START) >= MAJORITY


def _introduces_clause(repeat: Repeat) -> bool:
    """Return whether the rest of the sentence belongs to `repeat`, as in "; as, …", "Source: …" and "※…"."""
    shape = repeat.shape.strip()
    if shape[-1] in ".)" or repeat.measure_context(after=AT_SENTENCE_END) >= MAJORITY:
        return False
    if shape[-1] == "0" and repeat.measure_context(after="a") < 1 - MAJORITY:
        return False
    if repeat.measure_context(before=AT_OPENING) >= 1 - MAJORITY:
        return False  # the text after an opening is the gloss itself
    return bool(re.search("^;.*[,*-]|:", shape)) or (
        _starts_sentence(repeat) and bool(re.search("^[*-]|[,*-]$", shape))
    )


def _format_separator(repeat: Repeat) -> str:
    """A dash with a space after it, and one that touches the next word, are different patterns."""
    if repeat.shape[-1] != "-":
        return ""
    return r"\b" if repeat.measure_context(after=r"\w") >= MAJORITY else r"\B"


def _format_sentence_rest(repeat: Repeat, includes_terminator: bool) -> str:
    terminator = _find_terminator(repeat)
    rest = f"[^{escape_set(terminator)}「▽]*"  # an example or a note ends the sentence too
    if terminator == "." and repeat.measure_context(after=r"[^.\n]*\ba\. a") > _MIN_INITIAL_FRACTION:
        rest = rf"(?:\b\w\.(?= )|{rest[:-1]})*"  # the period of an initial does not
    return f"{rest}{escape_literal(terminator)}?" if includes_terminator else rest


def _find_terminator(repeat: Repeat) -> str:
    """Return the most frequent sentence terminator near the occurrences of `repeat`."""
    context = "".join(repeat.source.text[max(0, start - 100) : start + 100] for start in repeat.starts)
    terminators = sorted(character for character in set(context) if classify_character(character) == ".")
    return max(terminators, key=context.count, default=".")


def _find_unpaired_bracket(repeat: Repeat, is_opener: bool) -> str:
    """Return the opener and closer of a bracket that `repeat` only opens (`is_opener`) or only closes, or ""."""
    text = repeat.text
    start = repeat.starts[0]
    for opener in dict.fromkeys(repeat.source.text[max(0, start - 200) : start + repeat.length]):
        if closer := find_closer(opener):
            balance = text.count(opener) - text.count(closer)
            if balance > 0 if is_opener else balance < 0:
                return opener + closer
    return ""
