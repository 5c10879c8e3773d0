"""The data model that every reader returns: senses, and the edges between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Conventions(NamedTuple):
    """The meaning of the source's symbols. Edits do not change a symbol where it is ordinary text."""

    language: str = "ja"
    placeholders: bool = False  # a dash in an example stands for the headword
    rare_marks: bool = False  # △ and × mark rare spellings


class Sense(NamedTuple):
    """One sense of a headword, with its definition in the notation of `gogi.dictionary.notation`."""

    sense_id: str
    headword: str
    reading: str  # the kana headword without separators; empty if the source has none
    spellings: tuple[str, ...]  # without rare-spelling marks
    definition: str
    conventions: Conventions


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
    unread_lines: int = 0
    left_out: dict[str, int] = field(default_factory=dict)  # the number of excluded items, by description
    # The unread lines, and the excluded items whose location the reader knows.
    unread_items: list[UnreadItem] = field(default_factory=list, compare=False, repr=False)
