"""Selects the distinct patterns among the candidates, and orders them so that the first rows are varied."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gogi.cleaning.patterns.candidates import Candidate, Kind

_MAX_OVERLAP = 0.6
# A pattern's score is its number of senses, multiplied by each of these that applies.
_KIND_WEIGHTS = {
    Kind.MARKUP: 20,
    Kind.OPENING: 40,
    Kind.FORMULA: 10,
    Kind.STRAY: 20,
    Kind.SYMBOL: 10,
    Kind.IDENTIFIER: 5,
    Kind.PHRASE: 0.5,
}
_SAME_KIND_WEIGHT = 0.7  # once for each better pattern of the same kind
_SAME_SENSES_WEIGHT = 0.1  # a better pattern has nearly the same senses, so both are parts of one template
_BUILT_IN_WEIGHT = 0.2  # a built-in edit removes the pattern already


@dataclass(frozen=True)
class MatchedPattern:
    candidate: Candidate
    spans: dict[int, list[tuple[int, int]]]  # the spans of its matches, by the index of the definition

    @property
    def pattern(self) -> str:
        return self.candidate.pattern

    @property
    def kind(self) -> Kind:
        return self.candidate.kind


def select_distinct_patterns(
    candidates: Iterable[Candidate], definitions: Sequence[str], min_count: int
) -> list[MatchedPattern]:
    """Return the `candidates` that match `min_count` of `definitions`, in text that no earlier one matches.

    Brackets and notes contain other patterns, so they are compared last.
    """
    matched_patterns = [_match_candidate(candidate, definitions) for candidate in dict.fromkeys(candidates)]
    kinds = list(Kind)
    matched_patterns.sort(key=lambda matched: (kinds.index(matched.kind), -_count_characters(matched), matched.pattern))
    masks = [bytearray(len(definition)) for definition in definitions]  # 1 where a selected pattern matches
    selected: list[MatchedPattern] = []
    for matched in matched_patterns:
        spans = [(masks[index], *span) for index, index_spans in matched.spans.items() for span in index_spans]
        overlap = sum(mask.count(1, start, end) / (end - start) for mask, start, end in spans)
        is_redundant = overlap >= _MAX_OVERLAP * len(spans)
        if matched.kind == Kind.BRACKET:  # it generalizes several patterns, unless one has all its senses
            is_redundant &= any(_count_shared_senses(matched, other) > 0.9 * len(matched.spans) for other in selected)
        if len(matched.spans) < min_count or is_redundant:
            continue
        selected.append(matched)
        for mask, start, end in spans:
            mask[start:end] = b"\1" * (end - start)
    return selected


def rank_patterns(patterns: Sequence[MatchedPattern], built_in: set[str], limit: int) -> list[MatchedPattern]:
    """Return the best `limit` of `patterns`, best first. `built_in` has those that a built-in edit removes."""
    remaining = {matched.pattern: matched for matched in patterns}
    scores = {
        pattern: len(matched.spans)
        * _KIND_WEIGHTS.get(matched.kind, 1)
        * (_BUILT_IN_WEIGHT if pattern in built_in else 1)
        for pattern, matched in remaining.items()
    }
    ranked: list[MatchedPattern] = []
    while remaining and len(ranked) < limit:
        best = remaining.pop(max(remaining, key=scores.__getitem__))
        ranked.append(best)
        for pattern, matched in remaining.items():
            if matched.kind == best.kind:
                scores[pattern] *= _SAME_KIND_WEIGHT
            if _count_shared_senses(matched, best) > _MAX_OVERLAP * max(len(matched.spans), len(best.spans)):
                scores[pattern] *= _SAME_SENSES_WEIGHT
    return ranked


def _match_candidate(candidate: Candidate, definitions: Sequence[str]) -> MatchedPattern:
    expression = re.compile(candidate.pattern)
    spans = {
        index: [match.span() for match in expression.finditer(definitions[index])]
        for index in candidate.find_matching_indices(definitions)
    }
    return MatchedPattern(candidate, spans)


def _count_shared_senses(first: MatchedPattern, second: MatchedPattern) -> int:
    return len(first.spans.keys() & second.spans.keys())


def _count_characters(matched: MatchedPattern) -> int:
    return sum(end - start for spans in matched.spans.values() for start, end in spans)
