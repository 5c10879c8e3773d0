"""Parses the files of WordNet 3.0, and those of the Japanese WordNet, which shares its synset ids."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gogi.cache.downloads.nltk_data import find_corpus, read_data_lines
from gogi.errors import GogiError

PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_MALFORMED_LINE_MESSAGE = "this line is not in WordNet's format. Correct it, or download the corpus again."
_FIRST_EXAMPLE = re.compile(r'(?:^|[;:,])\s*(?=")')
_EXAMPLE = re.compile(r'"([^"]*)"?\s*(?:-+\s*([^";]*))?|([^";]+)')


@dataclass(frozen=True)
class Gloss:
    """The lemmas, definitions and examples of a synset in one language."""

    lemmas: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    examples: list[tuple[str, str]] = field(default_factory=list)  # the text, and its author if named


@dataclass(frozen=True)
class Synset:
    synset_id: str  # as in 00001740-v; satellite adjectives end in -a too
    lexfile: str
    lemmas: list[str]
    pointers: list[tuple[str, str]]  # the pointer symbol, and the target synset's id
    text: str


@dataclass(frozen=True)
class SenseKey:
    key: str
    lemma: str  # in lower case
    sense_number: int  # the 1-based rank among the lemma's senses with this part of speech
    tag_count: int  # the frequency in sense-tagged text


def read_sense_keys(nltk_directory: Path) -> dict[str, list[SenseKey]]:
    """Return the sense keys of the WordNet in `nltk_directory`, by synset id.

    Raises:
        GogiError: index.sense is missing or malformed.
    """
    file = find_corpus(nltk_directory, "wordnet") / "index.sense"
    keys = defaultdict(list)
    for line_number, line in read_data_lines(file):
        try:
            key, offset, sense_number, count = line.split()
            lemma, _, synset_type = key.rpartition("%")
            synset_id = f"{offset}-{'nvara'[int(synset_type[0]) - 1]}"
            keys[synset_id].append(SenseKey(key, lemma.replace("_", " "), int(sense_number), int(count)))
        except (ValueError, IndexError):
            raise GogiError(_MALFORMED_LINE_MESSAGE, file, line_number) from None
    return dict(keys)


def read_exceptions(nltk_directory: Path) -> dict[str, list[str]]:
    """Return the lemmas of each irregular English form, from the WordNet in `nltk_directory`."""
    lemmas: dict[str, list[str]] = defaultdict(list)
    for name in PARTS_OF_SPEECH:
        for _, line in read_data_lines(find_corpus(nltk_directory, "wordnet") / f"{name}.exc"):
            form, *bases = (word.replace("_", " ") for word in line.split())
            lemmas[form] += bases
    return dict(lemmas)


def read_lexfiles(nltk_directory: Path) -> dict[int, str]:
    """Return the lexicographer file names of the WordNet in `nltk_directory`, by file number.

    Raises:
        GogiError: lexnames is missing or malformed.
    """
    file = find_corpus(nltk_directory, "wordnet") / "lexnames"
    names = {}
    for line_number, line in read_data_lines(file):
        try:
            index, name, _ = line.split()
            names[int(index)] = name
        except ValueError:
            raise GogiError(_MALFORMED_LINE_MESSAGE, file, line_number) from None
    return names


def read_synsets(nltk_directory: Path) -> Iterator[Synset]:
    """Yield every synset of the WordNet in `nltk_directory`.

    Raises:
        GogiError: a data file is missing or malformed, or has a duplicate synset id.
    """
    lexfiles = read_lexfiles(nltk_directory)
    for name, tag in PARTS_OF_SPEECH.items():
        file = find_corpus(nltk_directory, "wordnet") / f"data.{name}"
        line_by_synset_id: dict[str, int] = {}
        for line_number, line in read_data_lines(file):
            try:
                synset = _parse_synset(line, tag, lexfiles)
            except (ValueError, LookupError):
                raise GogiError(_MALFORMED_LINE_MESSAGE, file, line_number) from None
            if (first_line := line_by_synset_id.setdefault(synset.synset_id, line_number)) != line_number:
                raise GogiError(f"{synset.synset_id} is also on line {first_line}. Remove one.", file, line_number)
            yield synset


def _parse_synset(line: str, tag: str, lexfiles: dict[int, str]) -> Synset:
    record, text = line.split("|", 1)
    fields = record.split()
    words_end = 4 + 2 * int(fields[3], 16)
    lemmas = [word.partition("(")[0].replace("_", " ") for word in fields[4:words_end:2]]
    pointers = [
        (fields[index], f"{fields[index + 1]}-{fields[index + 2].replace('s', 'a')}")
        for index in range(words_end + 1, words_end + 1 + 4 * int(fields[words_end]), 4)
    ]
    return Synset(f"{fields[0]}-{tag}", lexfiles[int(fields[1])], lemmas, pointers, text.strip())


def read_glossed_synsets(nltk_directory: Path, language: str) -> Iterator[tuple[Synset, Gloss]]:
    """Yield each synset in `nltk_directory` that has a gloss in `language`, with that gloss."""
    japanese_glosses = read_japanese_glosses(nltk_directory) if language == "ja" else None
    for synset in read_synsets(nltk_directory):
        if gloss := parse_english_gloss(synset) if japanese_glosses is None else japanese_glosses.get(synset.synset_id):
            yield synset, gloss


def parse_english_gloss(synset: Synset) -> Gloss:
    """Return the gloss of `synset`, with its text split into definitions and quoted examples."""
    definition, *remainder = _FIRST_EXAMPLE.split(synset.text, maxsplit=1)
    gloss = Gloss(synset.lemmas, [definition.strip("; ")])
    for example, author, unquoted_text in _EXAMPLE.findall("".join(remainder)):
        if example.strip():
            gloss.examples.append((example.strip(), author.strip()))
        elif unquoted_text := unquoted_text.strip(" ,.:"):
            gloss.definitions.append(unquoted_text)
    return gloss


def read_japanese_glosses(nltk_directory: Path) -> dict[str, Gloss]:
    """Return the glosses of the Japanese WordNet in `nltk_directory`, by synset id.

    Raises:
        GogiError: wn-data-jpn.tab is missing or malformed.
    """
    file = find_corpus(nltk_directory, "omw-1.4") / "jpn" / "wn-data-jpn.tab"
    glosses: dict[str, Gloss] = defaultdict(Gloss)
    for line_number, line in read_data_lines(file):
        match line.split("\t"):
            case [synset_id, "jpn:lemma", lemma]:
                glosses[synset_id].lemmas.append(lemma.replace("+", "").replace("_", " ").strip())
            case [synset_id, "jpn:def", _, text]:
                glosses[synset_id].definitions.append(text.strip())
            case [synset_id, "jpn:exe", _, text]:
                glosses[synset_id].examples.append((text.strip(), ""))
            case [_, "eng:def" | "eng:exe", _, _]:
                pass
            case _:
                raise GogiError(_MALFORMED_LINE_MESSAGE, file, line_number)
    return dict(glosses)
