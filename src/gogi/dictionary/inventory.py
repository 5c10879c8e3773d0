"""The sense inventory for disambiguation. An *entry* is one lemma in one sense, as a WordNet sense key is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.dictionary.model import Conventions
from gogi.io.formats import read_arrays, write_arrays
from gogi.io.state import State, flatten_state, unflatten_state

_LEMMA_SEPARATOR = "\t"


def fold_lemma(lemma: str) -> str:
    """Return the form under which `lemma` is looked up: lower case, NFKC, with single spaces and without する."""
    folded = " ".join(unicodedata.normalize("NFKC", lemma).lower().replace("_", " ").replace("’", "'").split())
    return re.sub("(?<=..)する$", "", folded) if folded.endswith("する") else folded


class Entry(NamedTuple):
    spelling: str
    key: str = ""  # WordNet's sense key
    prior: float = 0  # the log of a relative frequency in running text, where the dictionary tells it
    number: int = 0  # of this sense among the lemma's, where that is not the order of the senses


@dataclass(frozen=True)
class SenseInventory:
    conventions: Conventions
    sense_ids: list[str]
    spellings: list[str]  # of each sense, tab-separated
    parts_of_speech: IntArray  # of each sense
    parents: Matrix  # (senses, senses)
    relatives: Matrix  # (senses, senses): some children, and in WordNet other related synsets
    lemmas: list[str]  # folded
    entry_offsets: IntArray  # the entries of lemma i start at entry_offsets[i], in the dictionary's order
    entry_senses: IntArray
    entry_priors: FloatArray  # see `Entry`
    entry_keys: list[str]  # WordNet's sense key, or else the sense id without spaces
    irregular_forms: list[str]  # form<TAB>lemma

    @cached_property
    def index_by_lemma(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))

    @cached_property
    def entry_parts_of_speech(self) -> IntArray:
        return self.parts_of_speech[self.entry_senses]

    @cached_property
    def sense_index_by_key(self) -> dict[str, int]:
        """Maps both sense keys and sense ids."""
        by_id = {format_sense_key(sense_id): index for index, sense_id in enumerate(self.sense_ids)}
        return by_id | dict(zip(self.entry_keys, self.entry_senses.tolist(), strict=True))

    def list_spellings(self, sense_index: int) -> list[str]:
        return list(filter(None, self.spellings[sense_index].split(_LEMMA_SEPARATOR)))

    def list_entries(self, lemma: str, parts_of_speech: int) -> list[int]:
        """Return the entries of the folded `lemma` that have one of `parts_of_speech`."""
        if (index := self.index_by_lemma.get(lemma)) is None:
            return []
        start, end = self.entry_offsets[index : index + 2].tolist()
        masks = self.entry_parts_of_speech[start:end].tolist()
        return [entry for entry, mask in enumerate(masks, start) if mask & parts_of_speech]

    def build_spelling_matrix(self) -> Matrix:
        """Return sparse (senses, lemmas), with a one for each entry."""
        arrays = np.ones(len(self.entry_senses), np.float32), self.entry_senses, self.entry_offsets
        return csr_array(arrays, (len(self.lemmas), len(self.sense_ids))).T.tocsr()

    def get_state(self) -> State:
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        language, *flags = self.conventions
        return state | {"conventions": {"language": [language], "flags": np.array(flags)}}

    @classmethod
    def from_state(cls, state: State) -> "SenseInventory":
        conventions = Conventions(*state["conventions"]["language"], *state["conventions"]["flags"].tolist())
        return cls(**State(state, conventions=conventions))


def format_sense_key(sense_id: str) -> str:
    """A key file separates its fields by whitespace."""
    return "_".join(sense_id.split())


def build_inventory(
    conventions: Conventions,
    sense_ids: list[str],
    entries: Sequence[Sequence[Entry]],
    parts_of_speech: Sequence[int],
    relations: tuple[Sequence[Sequence[int]], Sequence[Sequence[int]]],
    irregular_forms: Mapping[str, Sequence[str]],
) -> SenseInventory:
    """`relations` are each sense's parents and relatives. A lemma's senses are ordered by prior, number and index."""
    entries_by_lemma = defaultdict[str, dict[int, tuple[float, int, int, str]]](dict)
    for index, sense_entries in enumerate(entries):
        for spelling, sense_key, prior, number in sense_entries:
            if lemma := fold_lemma(spelling):
                key = sense_key or format_sense_key(sense_ids[index])
                entries_by_lemma[lemma].setdefault(index, (-prior, number, index, key))
    sorted_entries = [entry for by_sense in entries_by_lemma.values() for entry in sorted(by_sense.values())]
    parents, relatives = map(_build_adjacency_matrix, relations)
    return SenseInventory(
        conventions,
        sense_ids,
        [_LEMMA_SEPARATOR.join(entry.spelling for entry in sense_entries) for sense_entries in entries],
        np.array(parts_of_speech, np.int64),
        parents,
        relatives,
        list(entries_by_lemma),
        np.cumsum([0, *map(len, entries_by_lemma.values())], dtype=np.int64),
        np.array([index for *_, index, _ in sorted_entries], np.int64),
        -np.array([negative_prior for negative_prior, *_ in sorted_entries], np.float32),
        [key for *_, key in sorted_entries],
        [f"{form}\t{lemma}" for form, lemmas in irregular_forms.items() for lemma in lemmas],
    )


def write_inventory(path: Path, inventory: SenseInventory) -> None:
    write_arrays(path, flatten_state(inventory.get_state()))


def read_inventory(path: Path) -> SenseInventory:
    return SenseInventory.from_state(unflatten_state(read_arrays(path)[0]))


def _build_adjacency_matrix(rows: Sequence[Sequence[int]]) -> Matrix:
    columns = np.array([column for row in rows for column in row], np.int32)
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(rows), len(rows)))
