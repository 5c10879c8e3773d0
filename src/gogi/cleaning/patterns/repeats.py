"""Finds the repeated strings in definitions: it groups equal seeds, and extends each while its contexts agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gogi.cleaning.patterns.characters import compute_shape
from gogi.dictionary import notation

_LABELS = re.compile(rf"(?:{notation.SENSE_NUMBER.pattern})?(?:\s|\(\([^()]*\)\)|｟[^｠]*｠|《[^》]*》|〔[^〕]*〕)*")
_MAX_OCCURRENCES = 300  # per seed; enough to estimate a fraction within 0.05
_MAX_LENGTH = 200


class SearchText:
    """Definitions, one per line, without their leading labels, and with 0 for each number. `shape` is parallel."""

    def __init__(self, definitions: Iterable[str]) -> None:
        lines = (_LABELS.sub("", definition, count=1).rstrip() for definition in definitions)
        self.text = re.sub(r"\d+", "0", "\n".join(["", *lines, ""]))
        self.shape = compute_shape(self.text)


@dataclass(frozen=True)
class Repeat:
    """The string `text`, at the indices `starts` of `source`. They are a sample of about `count` occurrences."""

    source: SearchText
    starts: list[int]
    length: int
    count: float

    @property
    def text(self) -> str:
        return self.source.text[self.starts[0] : self.starts[0] + self.length]

    @property
    def shape(self) -> str:
        return self.source.shape[self.starts[0] : self.starts[0] + self.length]

    def trim_edges(self, left: int, right: int) -> "Repeat":
        """Return this repeat without its first `left` and last `right` characters."""
        starts = [start + left for start in self.starts]
        return Repeat(self.source, starts, max(0, self.length - left - right), self.count)

    def measure_context(self, before: str = "", after: str = "") -> float:
        """Return the fraction of occurrences whose context has a shape that matches two regular expressions.

        `before` is matched from the start of the occurrence backwards, and `after` from its end forwards.
        """
        shape = self.source.shape
        match_count = 0
        for start in self.starts:
            end = start + self.length
            preceding = shape[max(0, start - _MAX_LENGTH) : start][::-1]
            match_count += bool(re.match(before, preceding) and re.match(after, shape[end : end + _MAX_LENGTH]))
        return match_count / len(self.starts)


def find_seeds(source: SearchText, shape_pattern: str, min_count: int) -> Iterator[Repeat]:
    """Yield each string whose shape matches `shape_pattern` in at least `min_count` definitions.

    Only the last group of the pattern is the seed, if it has one. An occurrence is its first in a definition.
    """
    starts_by_text = defaultdict[str, list[int]](list)
    for match in re.finditer(shape_pattern, source.shape):
        start, end = match.span(match.lastindex or 0)
        starts = starts_by_text[source.text[start:end]]
        if not starts or source.text.find("\n", starts[-1], start) >= 0:
            starts.append(start)
    for text, starts in starts_by_text.items():
        if len(starts) >= min_count:
            yield Repeat(source, starts[:: 1 + len(starts) // _MAX_OCCURRENCES], len(text), len(starts))


def extend_repeat(seed: Repeat, min_fraction: float) -> Repeat:
    """Extend `seed` in both directions while `min_fraction` of its occurrences agree, to whole words."""
    text = seed.source.text
    starts = seed.starts
    length = seed.length
    for is_leftward in (False, True):
        while length < _MAX_LENGTH:
            offset = -1 if is_leftward else length
            character, count = Counter(text[start + offset] for start in starts).most_common(1)[0]
            if character == "\n" or count < min_fraction * len(seed.starts):
                break
            starts = [start - is_leftward for start in starts if text[start + offset] == character]
            length += 1
    repeat = Repeat(seed.source, starts, length, seed.count * len(starts) / len(seed.starts))
    shape = repeat.shape
    left = len(shape) - len(shape.lstrip("a")) if repeat.measure_context(before="a") > 0.5 else 0
    right = len(shape) - len(shape.rstrip("a")) if repeat.measure_context(after="a") > 0.5 else 0
    return repeat.trim_edges(left, right)
