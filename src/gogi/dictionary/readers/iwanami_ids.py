"""Shared by both Iwanami readers: entry headings, five-level sense ids, and the hierarchy that the ids encode."""

import re
from pathlib import Path

from gogi.dictionary import notation
from gogi.dictionary.builder import DictionaryBuilder, SourceLocation
from gogi.dictionary.model import Conventions, Dictionary, Sense
from gogi.errors import GogiError

SenseLevels = tuple[int, ...]  # headword, compound, major, middle, minor
# The 【…】 after a ↓ spells a cross-referenced word, not the headword.
_HEADWORD_SPELLINGS = re.compile(f"↓[^。]*|(?:{notation.NOTE.pattern}).*|(【{notation.FILLER}+)")


class IwanamiBuilder(DictionaryBuilder):
    """A builder that derives edges and inherited spellings from five-level sense ids."""

    def __init__(self) -> None:
        super().__init__()
        self._ids: dict[SenseLevels, str] = {}

    def add_entry_sense(self, entry: Sense, sense_id: str, definition: str, location: SourceLocation) -> None:
        """Add the sense `sense_id` with `definition`, parsed at `location`, and with the other fields of `entry`.

        Ids that differ only in leading zeros are duplicates.
        """
        canonical_id = self._ids.setdefault(tuple(map(int, sense_id.split("-"))), sense_id)
        self.add_sense(entry._replace(sense_id=canonical_id, definition=definition), location)

    def build_dictionary(self, path: Path, format_hint: str) -> Dictionary:
        """Link each sense to its nearest ancestor, inherit spellings, and return the validated dictionary."""
        spellings_by_id = {sense_id: _parse_spellings(sense.definition) for sense_id, sense in self.senses.items()}
        for key, sense_id in self._ids.items():
            ancestors = [
                self._ids[ancestor_key] for ancestor_key in _list_ancestor_keys(key) if ancestor_key in self._ids
            ]
            if ancestors:
                self.add_edge(sense_id, ancestors[0], (path, None))
            if nearest_spellings := next(filter(None, map(spellings_by_id.get, (sense_id, *ancestors))), None):
                self.senses[sense_id] = self.senses[sense_id]._replace(spellings=nearest_spellings)
        return super().build_dictionary(path, format_hint)


def parse_heading(heading: str, language: str, location: SourceLocation) -> Sense:
    """Return the fields shared by the senses under `heading`, such as たたむ【畳む】, in `language`.

    Raises:
        GogiError: `heading` has no headword or exceeds a size limit. The message cites `location`.
    """
    headword = re.split("[【〔《(（｟]", heading, maxsplit=1)[0].strip()
    if not headword:
        raise GogiError("this entry has no headword. Write the reading first, as in たたむ【畳む】.", *location)
    try:
        notation.check_limits(heading)
    except GogiError as error:
        raise GogiError(str(error), *location) from None
    conventions = Conventions(language, placeholders=True, rare_marks=True)
    return Sense("", headword, re.sub("[-‐・]", "", headword), _parse_spellings(heading), "", conventions)


def _list_ancestor_keys(key: SenseLevels) -> list[SenseLevels]:
    """Return the ancestors of `key` in its compound, nearest first. Each has one more level set to zero."""
    return [key[:level] + (0,) * (5 - level) for level in (4, 3, 2) if key[level]]


def _parse_spellings(text: str) -> tuple[str, ...]:
    if notation.SPELLINGS in text:
        for match in _HEADWORD_SPELLINGS.finditer(notation.mask_brackets(text)):
            if match[1]:
                spelling_list = notation.RARE_MARK.sub("", text[match.start() + 1 : match.end() - 1])
                return notation.split_spellings(spelling_list)
    return ()
