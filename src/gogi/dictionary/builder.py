"""Accumulates and validates the senses and edges that a reader parses."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from gogi import progress
from gogi.dictionary import notation
from gogi.dictionary.model import Dictionary, Edge, Sense, SenseSource, UnreadItem
from gogi.dictionary.unread import UNREAD_LINE
from gogi.errors import GogiError
from gogi.io.text_files import compose_accents, normalize_characters

MAX_NESTING_DEPTH = 50
_SENSES_PER_PROGRESS_UPDATE = 1000
SourceLocation = tuple[Path, int | None]
_LINE_BREAKS = re.compile(r"[\t\r\n\0\u2028\u2029\x85]+")


class DictionaryBuilder:
    """Accumulates senses and edges with their source locations, which error messages cite."""

    def __init__(self) -> None:
        self.senses: dict[str, Sense] = {}
        self.excluded_counts = Counter[str]()
        self.unread_items: list[UnreadItem] = []
        self._locations: dict[str, SourceLocation] = {}
        self._edges: dict[Edge, SourceLocation] = {}

    def add_sense(self, sense: Sense, location: SourceLocation, parent_id: str = "") -> None:
        """Add `sense`, parsed at `location`, with normalized whitespace, and an edge to `parent_id` if that is set.

        If `sense.source` has no text, the definition is the source's own.

        Raises:
            GogiError: the sense id is a duplicate, or the definition exceeds a size limit.
        """
        if previous := self._locations.get(sense.sense_id):
            previous_location = (
                f"on line {previous[1]}" if previous[0] == location[0] and previous[1] else f"in {previous[0]}"
            )
            raise GogiError(
                f"sense {sense.sense_id} is also {previous_location}. Give each sense a unique id.", *location
            )
        try:
            notation.check_limits(sense.definition)
        except GogiError as error:
            raise GogiError(str(error), *location) from None
        self.senses[sense.sense_id] = Sense(
            sense.sense_id,
            normalize_whitespace(sense.headword),
            normalize_whitespace(sense.reading),
            tuple(map(normalize_whitespace, sense.spellings)),
            normalize_whitespace(sense.definition),
            sense.conventions,
            SenseSource(
                sense.source.text or sense.definition.strip(),
                _format_file_name(location[0]),
                location[1],
                sense.source.part_of_speech,
                sense.source.sense_keys,
                sense.source.sense_numbers,
            ),
        )
        self._locations[sense.sense_id] = location
        if parent_id:
            self.add_edge(sense.sense_id, parent_id, location)
        if len(self.senses) % _SENSES_PER_PROGRESS_UPDATE == 0:
            progress.update("reading senses", len(self.senses))

    def add_edge(self, child_id: str, parent_id: str, location: SourceLocation) -> None:
        """Add an edge from `child_id` to `parent_id`, parsed at `location`. A duplicate edge is ignored."""
        self._edges.setdefault(Edge(child_id, parent_id), location)

    def add_unread_line(self, text: str, location: SourceLocation) -> None:
        """Record that the line `text` at `location` belongs to no entry."""
        self.unread_items.append(UnreadItem(UNREAD_LINE, str(location[0]), location[1], text=text.strip()))

    def add_excluded_item(self, description: str, location: SourceLocation, text: str = "") -> None:
        """Count an item under the plural `description`, and record its `location` and a `text` that identifies it."""
        self.excluded_counts[description] += 1
        self.unread_items.append(UnreadItem(description, str(location[0]), location[1], text=text))

    def build_dictionary(self, path: Path, format_hint: str) -> Dictionary:
        """Validate and return the dictionary read from `path`. `format_hint` describes the format in errors.

        Raises:
            GogiError: there are no senses, a parent id is unknown, or the edges contain a cycle.
        """
        if not self.senses:
            raise GogiError(f"no senses found. Check the format: {format_hint}.", path)
        sorter = TopologicalSorter[str]()
        for edge, location in self._edges.items():
            if edge.parent not in self.senses:
                message = f"the parent {edge.parent!r} of {edge.child} is not a sense id"
                raise GogiError(f"{message}. Correct it, or leave it empty for a sense with no parent.", *location)
            sorter.add(*edge)
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            cycle_text = " → ".join(cycle if len(cycle) < 9 else [*cycle[:6], "…", cycle[-1]])
            location = self._edges[Edge(*cycle[:2])]
            raise GogiError(f"the parent ids form a cycle ({cycle_text}). Change one of them.", *location) from None
        return Dictionary(
            senses=list(self.senses.values()),
            edges=list(self._edges),
            unread_lines=sum(item.kind == UNREAD_LINE for item in self.unread_items),
            left_out=dict(+self.excluded_counts),
            unread_items=self.unread_items,
        )


@lru_cache(1)
def _format_file_name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()  # a file name can have undecodable bytes


def normalize_whitespace(text: str) -> str:
    """Return `text` with spaces for tabs, line breaks and no-break spaces, after `normalize_characters`."""
    return normalize_characters(
        text if text.isprintable() else _LINE_BREAKS.sub(" ", text).replace("\xa0", " ")
    ).strip()


def normalize_id(text: str) -> str:
    """Return the id `text` with composed accents, and with spaces for tabs and line breaks."""
    return compose_accents(text if text.isprintable() else _LINE_BREAKS.sub(" ", text)).strip()


def format_definition(
    language: str, texts: Iterable[str], examples: Iterable[tuple[str, str]] = (), notes: Iterable[str] = ()
) -> str:
    """Return a definition in the notation, from prose `texts`, (text, author) `examples` and `notes`.

    `language` determines the full stop and the separator.
    """
    full_stop, separator = ("。", "") if language == "ja" else (".", " ")
    parts = [text.removesuffix(full_stop) + full_stop for text in texts if text]
    parts += [f"「{text}」（{author}）" if author else f"「{text}」" for text, author in examples]
    return widen_parentheses(separator.join([*parts, *(f"▽{note}" for note in notes)]))


def widen_parentheses(text: str) -> str:
    """Return `text` with full-width parentheses, which denote glosses. Half-width ones denote references."""
    return text.replace("(", "（").replace(")", "）")
