"""Proposes the patterns that repeated text defines: symbols, identifiers, markers, formulas and fixed phrases.

Ordinary phrases, such as "of the", are more frequent than any of these. Each search therefore requires a second
sign, such as punctuation on both sides, or words that occur nowhere else.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from gogi.cleaning.patterns import expressions
from gogi.cleaning.patterns.candidates import Candidate, Kind
from gogi.cleaning.patterns.expressions import AT_OPENING, AT_SENTENCE_END, AT_SENTENCE_START, MAJORITY
from gogi.cleaning.patterns.repeats import Repeat, SearchText, extend_repeat, find_seeds

_STRICT_AGREEMENT = 0.9
_LOOSE_AGREEMENT = 0.7
_STRAY_AGREEMENT = 0.5  # the mark alone is ordinary, so its most frequent context is what identifies it
_MIN_FORMULA_COUNT = 4
_MIN_CAPITALIZED_FRACTION = 0.4

# These expressions match shapes: see `characters`.
_WORD = "a+|h+|j+|k+"
_LAST_WORD = r"(?:(?<!a)a++|(?<!h)h++j*+|(?<!k)k++j*+)\.?(?=\n)"
_SEGMENT = r"(?:[a0]++(?:[ -](?=[a0]))?|[hjk])++"  # the words between two punctuation marks
_SEGMENT_START = r"(?<![a0hjk-])(?<![a0] )"
_SLOT = r"(?:[a0]++[ ,-]*+){1,2}|[()]?[hjk0]{1,8}(?:[()]0?){0,3}"  # about one headword
_NUMBER_OR_INITIAL = re.compile(r"[ .,:-]*(?:0[ 0.,:-]*|a\.)")
_SEEDS = (
    (Kind.SYMBOL, r"\*+", _LOOSE_AGREEMENT),
    (Kind.SYMBOL, r" --+(?=\w)|(?<![ -])--+", _LOOSE_AGREEMENT),
    (Kind.SYMBOL, r" --+(?= )", _LOOSE_AGREEMENT),
    (Kind.STRAY, r" [.,;:]+(?=[ ,\n])", _STRAY_AGREEMENT),
    (Kind.IDENTIFIER, r"(?<!a)a++[-:.*]?0|\*0", _STRICT_AGREEMENT),
    (Kind.MARKER, rf"; ?{_SEGMENT}[,:.]", _STRICT_AGREEMENT),
    (Kind.MARKER, rf"{_SEGMENT_START}(?<!\)){_SEGMENT}(?:[.:)]|(?=\n))", _STRICT_AGREEMENT),
    (Kind.MARKER, r"(?:(?<!a)a++|(?<!h)h++|(?<!k)k++):", _STRICT_AGREEMENT),
)


def list_phrase_candidates(source: SearchText, min_count: int) -> Iterator[Candidate]:
    """Yield a candidate for each repeated string that has a sign of boilerplate in `min_count` definitions."""
    for kind, shape_pattern, agreement in _SEEDS:
        for repeat in _find_repeats(source, shape_pattern, min_count, agreement):
            if not _NUMBER_OR_INITIAL.fullmatch(repeat.shape):
                yield Candidate(expressions.format_expression(repeat), kind, _select_literal(repeat))
    yield from _list_opening_formulas(source, min_count)
    word_counts = _count_words(source)
    for shape_pattern in (_WORD, _LAST_WORD):
        for repeat in _find_repeats(source, shape_pattern, min_count, _STRICT_AGREEMENT):
            if candidate := _classify_phrase(repeat, word_counts, min_count):
                yield candidate


def _find_repeats(source: SearchText, shape_pattern: str, min_count: int, agreement: float) -> Iterator[Repeat]:
    for seed in find_seeds(source, shape_pattern, min_count):
        repeat = expressions.trim_neighbors(extend_repeat(seed, agreement))
        if repeat.text.strip():
            yield repeat


def _list_opening_formulas(source: SearchText, min_count: int) -> Iterator[Candidate]:
    """Yield the openings that only a short slot follows. Those before a capitalized slot are variants of one."""
    groups = defaultdict[str, list[Repeat]](list)
    min_variant_count = max(_MIN_FORMULA_COUNT, min_count // 3)
    for repeat in _find_repeats(source, r"\n(a+|h+|\*+)", min_variant_count, _LOOSE_AGREEMENT):
        if _precedes_capital(repeat) and _has_following_slot(repeat, _MIN_CAPITALIZED_FRACTION):
            groups[""].append(repeat)
        elif _has_following_slot(repeat) and (repeat.shape.startswith("*") or repeat.count >= 2 * min_count):
            groups[repeat.text].append(repeat)
    for repeats in groups.values():
        repeats.sort(key=lambda repeat: -repeat.count)
        yield Candidate(expressions.format_leading_formula(repeats, is_opening=True), Kind.OPENING)


def _precedes_capital(repeat: Repeat) -> bool:
    """Return whether `repeat` starts a sentence in which a second capital marks the slot, as in "See Fold"."""
    ends = [start + repeat.length for start in repeat.starts]
    capital_count = sum(repeat.source.text[end : end + 2].strip()[:1].isupper() for end in ends)
    return repeat.text[0].isupper() and capital_count >= _MIN_CAPITALIZED_FRACTION * len(ends)


def _has_following_slot(repeat: Repeat, min_fraction: float = MAJORITY) -> bool:
    is_complete = repeat.shape[-1] in ".)" or repeat.shape.count("(") != repeat.shape.count(")")
    return not is_complete and repeat.measure_context(after=rf" ?(?:{_SLOT})(?:{AT_SENTENCE_END})") >= min_fraction


def _classify_phrase(repeat: Repeat, word_counts: Counter[str], min_count: int) -> Candidate | None:
    """Return the candidate of `repeat`, or None if it is ordinary prose."""
    words = [repeat.text[slice(*match.span())].casefold() for match in re.finditer(_WORD, repeat.shape)]
    specific_count = sum(repeat.count >= MAJORITY * word_counts[word] > 0 for word in words)
    if not specific_count:
        return None
    literal = _select_literal(repeat)
    starts_sentence = repeat.measure_context(before=AT_SENTENCE_START) >= _STRICT_AGREEMENT
    is_ending = repeat.measure_context(after=r"\n| *[(|]" if repeat.shape[-1] == "." else r"\n") >= _LOOSE_AGREEMENT
    is_opening = repeat.measure_context(before=AT_OPENING) >= _STRICT_AGREEMENT
    if starts_sentence and not is_opening and _has_following_slot(repeat):
        return Candidate(expressions.format_leading_formula([repeat], is_opening=False), Kind.FORMULA, literal)
    if is_ending and len(words) > 1 and repeat.measure_context(f" ?(?:{_SLOT})(?:{AT_SENTENCE_START})") >= MAJORITY:
        return Candidate(expressions.format_trailing_formula(repeat), Kind.FORMULA, literal)
    if len(words) > 2 and repeat.count >= 2 * min_count and (specific_count > 1 or is_opening or is_ending):
        return Candidate(expressions.format_expression(repeat), Kind.PHRASE, literal)
    return None


def _select_literal(repeat: Repeat) -> str:
    """Return the longest part of `repeat` that has no number, and none of the edges that its pattern may omit."""
    text = repeat.text[:-1] if repeat.shape.endswith(".") else repeat.text
    return max(text.strip().split("0"), key=len)


def _count_words(source: SearchText) -> Counter[str]:
    return Counter(source.text[slice(*match.span())].casefold() for match in re.finditer(_WORD, source.shape))
