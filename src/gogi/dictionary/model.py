"""The data model that every reader returns: senses, and the edges between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Conventions(NamedTuple):
    """The meaning of the source's symbols. Edits do not change a symbol where it is ordinary text."""

    language: str = "ja"
    placeholders: bool = False  # a dash in an example stands for the headword
    rare_marks: bool = False  # △ and × mark rare spellings


@dataclass(frozen=True, slots=True)
class SenseSource:
    """What the source says of a sense, and where. It has no part in the equality of senses."""

    text: str = field(default="", compare=False)  # the definition as its makers wrote it, which people are shown
    file: str = field(default="", compare=False)  # without its directory
    line: int | None = field(default=None, compare=False)  # or the row of a sheet
    part_of_speech: str = field(default="", compare=False)  # a tag that the source gives besides the text
    # For each spelling, if the source has them: WordNet's key, and the number of this sense among that word's.
    sense_keys: tuple[str, ...] = field(default=(), compare=False)
    sense_numbers: tuple[int, ...] = field(default=(), compare=False)


class Sense(NamedTuple):
    """One sense of a headword, with its definition in the notation of `gogi.dictionary.notation`."""

    sense_id: str
    headword: str
    reading: str  # the kana headword without separators; empty if the source has none
    spellings: tuple[str, ...]  # without rare-spelling marks
    definition: str
    conventions: Conventions
    source: SenseSource = SenseSource()

    @property
    def source_text(self) -> str:
        return self.source.text or self.definition

    def get_entry(self, spelling: str) -> tuple[str, int]:
        """Return the sense key and the sense number of `spelling`, which are empty and zero if they are unknown."""
        entries = zip(self.spellings, self.source.sense_keys, self.source.sense_numbers, strict=False)
        return next(((key, number) for word, key, number in entries if word == spelling), ("", 0))


class Edge(NamedTuple):
    """An edge of the sense hierarchy, as two sense ids."""

    child: str
    parent: str


class Link(NamedTuple):
    """An edge of a graph with a predefined split. `child` is the triple's head, and `parent` its tail."""

    child: str
    parent: str
    relation: str
    part: str  # the partition: train, valid or test


Edges = Sequence[Edge | Link]


class UnreadItem(NamedTuple):
    """A part of the source that a reader could not read, or excluded. An unknown field is empty."""

    kind: str  # "unread line", "unclosed bracket", or a key of `Dictionary.left_out`
    file: str = ""
    line: int | None = None
    sense_id: str = ""
    text: str = ""


@dataclass(frozen=True)
class Dictionary:
    """The senses and edges of a dictionary, with counts of the input that the reader skipped."""

    senses: list[Sense]
    edges: Edges
    unread_lines: int = field(default=0, compare=False)
    left_out: dict[str, int] = field(
        default_factory=dict, compare=False
    )  # the number of excluded items, by description
    # The unread lines, and the excluded items whose location the reader knows.
    unread_items: list[UnreadItem] = field(default_factory=list, compare=False, repr=False)
