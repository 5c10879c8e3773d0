"""The read-only access to other senses that an edit receives as its second argument."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from gogi.dictionary.model import Sense
from gogi.dictionary.tables import read_senses


class SenseLookup(Mapping[str, Sense]):
    """The unedited senses of a dictionary, by id and by headword. It has no edges.

    `load_senses` is called on first use, so a lookup that no edit uses costs nothing.
    """

    def __init__(self, load_senses: Callable[[], Iterable[Sense]]) -> None:
        self._load_senses = load_senses

    def __getitem__(self, sense_id: str) -> Sense:
        return self._sense_by_id[sense_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sense_by_id)

    def __len__(self) -> int:
        return len(self._sense_by_id)

    def find_senses(self, word: str) -> tuple[Sense, ...]:
        """Return the senses whose headword, reading or spelling is `word`, ignoring case, in dictionary order."""
        return tuple(self._senses_by_word.get(word.casefold(), ()))

    @cached_property
    def _sense_by_id(self) -> dict[str, Sense]:
        return {sense.sense_id: sense for sense in self._load_senses()}

    @cached_property
    def _senses_by_word(self) -> dict[str, list[Sense]]:
        senses_by_word: dict[str, list[Sense]] = {}
        for sense in self._sense_by_id.values():
            for word in collect_word_forms(sense):
                senses_by_word.setdefault(word, []).append(sense)
        return senses_by_word


def collect_word_forms(sense: Sense) -> set[str]:
    """Return the headword, reading and spellings of `sense`, case-folded."""
    return {word.casefold() for word in (sense.headword, sense.reading, *sense.spellings) if word}


def build_lookup(senses: Sequence[Sense], *paths: Path | None) -> SenseLookup:
    """Return a lookup of `senses` and of the sense tables at `paths`. A path that is None is skipped."""
    return SenseLookup(lambda: [*senses, *(sense for path in paths if path for sense in read_senses(path))])
