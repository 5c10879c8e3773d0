"""The senses of each lemma and the relations between senses, for WordNet or any parsed dictionary."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from gogi.io.formats import read_columns, read_metadata, write_table


@dataclass(frozen=True)
class Lexicon:
    """Parallel lists with one item per sense. `lexfiles` and the later columns are empty unless they were read.

    The field names are the column names and metadata keys of the lexicon's file.
    """

    language: str
    exceptions: dict[str, list[str]]  # the lemmas of each irregular form
    sense_ids: list[str]
    lemmas: list[list[str]]
    numbers: list[list[int]]  # the sense number for each lemma, from 1
    lexfiles: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    counts: list[list[int]] = field(default_factory=list)  # each lemma's frequency in sense-tagged text
    keys: list[str] = field(default_factory=list)  # WordNet's sense keys, space-separated
    pointers: list[str] = field(default_factory=list)  # see `format_pointers`

    @cached_property
    def sense_indices_by_lemma(self) -> dict[str, list[int]]:
        """The sense indices of each lemma, ordered by sense number (most frequent first)."""
        numbered_senses = defaultdict(list)
        for sense_index, (lemmas, numbers) in enumerate(zip(self.lemmas, self.numbers, strict=True)):
            for lemma, number in zip(lemmas, numbers, strict=True):
                numbered_senses[lemma].append((number, sense_index))
        return {lemma: [sense_index for _, sense_index in sorted(senses)] for lemma, senses in numbered_senses.items()}

    @cached_property
    def index_by_sense_id(self) -> dict[str, int]:
        return {sense_id: sense_index for sense_index, sense_id in enumerate(self.sense_ids)}

    @cached_property
    def index_by_sense_key(self) -> dict[str, int]:
        return {key: sense_index for sense_index, keys in enumerate(self.keys) for key in keys.split()}

    @property
    def has_pos_suffixes(self) -> bool:
        """Whether the ids are WordNet's, which end in a part of speech. All other ids are opaque."""
        return bool(self.lexfiles and self.lexfiles[0])

    def list_pointers(self, sense_index: int) -> list[tuple[str, int]]:
        """Return the outgoing pointers of `sense_index`, as pairs of a WordNet symbol and a target sense index."""
        tokens, index_by_sense_id = self.pointers[sense_index].split(), self.index_by_sense_id
        pointers = zip(tokens[::2], map(unquote, tokens[1::2]), strict=True)
        return [
            (symbol, index_by_sense_id[target_id]) for symbol, target_id in pointers if target_id in index_by_sense_id
        ]


def format_pointers(pointers: Iterable[tuple[str, str]]) -> str:
    """Return `pointers` (pairs of a symbol and a sense id) joined by spaces, with the ids percent-encoded."""
    return " ".join(f"{symbol} {quote(target_id)}" for symbol, target_id in pointers)


_COLUMNS = [column.name for column in fields(Lexicon)][2:]


def write_lexicon(path: Path, lexicon: Lexicon) -> None:
    """Write `lexicon` to `path` as a Parquet table with a row per sense."""
    columns = {name: getattr(lexicon, name) for name in _COLUMNS}
    write_table(path, columns, language=lexicon.language, exceptions=lexicon.exceptions)


def read_lexicon(path: Path, *extra_columns: str) -> Lexicon:
    """Return the lexicon in `path` with its ids, lemmas, sense numbers and `extra_columns` ("*" reads all)."""
    names = _COLUMNS if "*" in extra_columns else [*_COLUMNS[:3], *extra_columns]
    return Lexicon(**read_metadata(path), **dict[str, Any](zip(names, read_columns(path, *names), strict=True)))
