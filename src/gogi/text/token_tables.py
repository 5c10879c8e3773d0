"""Reads and writes the table of tokenized definitions.

Separate from the tokenizer module, so that tokenizer changes do not invalidate training cache keys.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gogi.io.formats import read_columns, write_table


class SenseText(NamedTuple):
    """The text of a sense as model input. Tokens are separated by spaces."""

    sense_id: str
    tokens: str  # the lemmas, each followed by one separator token, and then the definition
    lemmas: list[str]  # the tokens of each lemma; empty unless `hierarchy.headwords_in_text` is set
    lemma_text: str
    definition: str
    headword: str  # for the same-headword baseline only

    def get_definition_tokens(self) -> list[str]:
        """Return the tokens after the lemma prefix."""
        return self.tokens.split()[sum(len(lemma.split()) + 1 for lemma in self.lemmas) :]

    def remove_lemmas(self) -> "SenseText":
        """Return a copy without the lemmas."""
        return self._replace(tokens=" ".join(self.get_definition_tokens()), lemmas=[], lemma_text="")


def read_token_lines(path: Path) -> dict[str, str]:
    """Return the space-separated tokens of each sense in `path`, by sense id."""
    return dict(zip(*read_columns(path, "sense_id", "tokens"), strict=True))


def read_texts(path: Path, sense_ids: Sequence[str] | None = None) -> list[SenseText]:
    """Return the texts in `path`: all of them, or those of `sense_ids` in that order."""
    texts = {text.sense_id: text for text in map(SenseText, *read_columns(path, *SenseText._fields))}
    return [texts[sense_id] for sense_id in (texts if sense_ids is None else sense_ids)]


def split_tokens(texts: Iterable[SenseText]) -> list[list[str]]:
    """Return the token list of each of `texts`."""
    return [intern_tokens(text.tokens.split()) for text in texts]


def write_texts(path: Path, texts: Iterable[SenseText]) -> None:
    """Write `texts` to `path`, sorted by sense id."""
    rows = sorted(texts)
    write_table(path, {name: [row[index] for row in rows] for index, name in enumerate(SenseText._fields)})


def intern_tokens(tokens: list[str]) -> list[str]:
    """Equal tokens share one string, which saves most of the memory of a large dictionary's token lists."""
    return list(map(sys.intern, tokens))
