"""Reads the XML and key files of the unified WSD evaluation framework (Raganato, Camacho-Collados and Navigli 2017)."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from gogi.errors import GogiError
from gogi.io.text_files import check_text, normalize_characters, open_text, read_numbered_lines
from gogi.io.xml_files import ENTITY_MESSAGE, build_syntax_error

MAX_SENTENCE_LENGTH, MAX_XML_DEPTH = 1_000_000, 50
_BLOCK_SIZE = 1 << 16
_DATA_SUFFIX, _KEY_SUFFIX = ".data.xml", ".gold.key.txt"


class Target(NamedTuple):
    """An `instance` element. `text` is its sentence."""

    instance_id: str
    lemma: str
    part_of_speech: str
    text: str
    start: int
    end: int
    line: int


def get_key_path(data_path: Path) -> Path:
    """Return NAME.gold.key.txt for NAME.data.xml, with or without a compression suffix."""
    position = data_path.name.lower().rfind(_DATA_SUFFIX)
    return data_path.with_name((data_path.name[:position] if position >= 0 else data_path.stem) + _KEY_SUFFIX)


def read_gold_keys(path: Path, language: str) -> dict[str, tuple[int, list[str]]]:
    """Return the line number and the sense keys of each instance id. Raises GogiError for a malformed line."""
    keys: dict[str, tuple[int, list[str]]] = {}
    for line_number, line in read_numbered_lines(path, language=language):
        if not line.strip():
            continue
        instance_id, *sense_keys = normalize_characters(line).split()
        if not sense_keys:
            raise GogiError("this line has no sense key. Write `instance_id sense_key`.", path, line_number)
        if instance_id in keys:
            message = f"{instance_id} is also on line {keys[instance_id][0]}. Put all of its keys on one line."
            raise GogiError(message, path, line_number)
        keys[instance_id] = line_number, sense_keys
    return keys


def iterate_targets(path: Path, language: str) -> Iterator[Target]:
    """Yield the instances of a .data.xml file, in constant memory. Japanese words are joined without spaces.

    Raises:
        GogiError: the file is malformed, defines entities, exceeds a size limit, or has no instance.
    """
    parser, line, is_empty = _SentenceParser(path, "" if language == "ja" else " "), 1, True
    with open_text(path, language=language) as file:
        while text := file.read(_BLOCK_SIZE):
            check_text(text, path, line)
            targets = parser.parse_block(text)
            line, is_empty = line + text.count("\n"), is_empty and not targets
            yield from targets
    yield from (targets := parser.parse_block("", is_last=True))
    if is_empty and not targets:
        raise GogiError('there is no <instance id="…" lemma="…" pos="…"> in this file. Check the format.', path)


class _SentenceParser:
    def __init__(self, path: Path, separator: str) -> None:
        self._path, self._separator, self._depth, self._line_offset = path, separator, 0, 0
        self._word_parts: list[str] | None = None  # the text of the open `wf` or `instance`
        self._untagged_parts: list[str] = []  # the sentence's text since the last `wf` or `instance`
        self._words, self._length, self._is_in_sentence, self._has_started = list[str](), 0, False, False
        self._pending, self._completed = list[Target](), list[Target]()
        self._parser = parser = expat.ParserCreate("utf-8")  # the text is decoded already
        parser.buffer_text, parser.EntityDeclHandler = True, self._reject_entity
        parser.StartElementHandler, parser.EndElementHandler = self._open_element, self._close_element
        parser.CharacterDataHandler = self._add_text

    def parse_block(self, text: str, is_last: bool = False) -> list[Target]:
        """Return the instances of the sentences that `text` completes."""
        if not self._has_started:  # XML allows nothing before its declaration
            body = text.lstrip("\ufeff \t\n")
            self._line_offset += text.count("\n", 0, len(text) - len(body))
            text, self._has_started = body, bool(body)
        try:
            self._parser.Parse(text.encode(), is_last)
        except expat.ExpatError as error:
            raise build_syntax_error(error, self._path, self._line_offset) from None
        completed, self._completed = self._completed, []
        return completed

    def _build_error(self, message: str) -> GogiError:
        return GogiError(message, self._path, self._line_offset + self._parser.CurrentLineNumber)

    def _reject_entity(self, *_: object) -> None:
        raise self._build_error(ENTITY_MESSAGE)

    def _open_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth, tag = self._depth + 1, tag.lower()
        if self._depth > MAX_XML_DEPTH:
            raise self._build_error(f"the elements are nested over {MAX_XML_DEPTH} deep. Check the format.")
        if tag == "sentence":
            if self._is_in_sentence:
                raise self._build_error("this <sentence> is inside another. Close the other one first.")
            self._is_in_sentence = True
        elif tag in ("wf", "instance"):
            if not self._is_in_sentence or self._word_parts is not None:
                raise self._build_error(f"this <{tag}> is not directly inside a <sentence>. Move it there.")
            self._end_untagged_text()
            self._word_parts = []
        if tag == "instance":
            values = {name.lower(): normalize_characters(value).strip() for name, value in attributes.items()}
            if len(values.get("id", "").split()) != 1 or not values.get("lemma"):
                raise self._build_error("this <instance> requires an `id` without spaces, and a `lemma`. Add them.")
            line = self._line_offset + self._parser.CurrentLineNumber
            self._pending.append(Target(values["id"], values["lemma"], values.get("pos", ""), "", 0, 0, line))

    def _add_text(self, text: str) -> None:
        if self._is_in_sentence:
            parts = self._untagged_parts if self._word_parts is None else self._word_parts
            parts.append(text)
            if self._length + sum(map(len, parts)) > MAX_SENTENCE_LENGTH:
                raise self._build_error(f"this sentence has over {MAX_SENTENCE_LENGTH:,} characters. Split it.")

    def _add_word(self, word: str) -> None:
        self._words.append(word)
        self._length += len(word) + len(self._separator)

    def _end_untagged_text(self) -> None:
        if words := "".join(self._untagged_parts).split():
            self._add_word(normalize_characters(" ".join(words)))
        self._untagged_parts = []

    def _close_element(self, tag: str) -> None:
        self._depth, tag = self._depth - 1, tag.lower()
        if tag in ("wf", "instance"):
            word = " ".join(normalize_characters("".join(self._word_parts or [])).replace("_", " ").split())
            if tag == "instance":
                if not word:
                    raise self._build_error("this <instance> has no text. Put the word between its tags.")
                self._pending[-1] = self._pending[-1]._replace(start=self._length, end=self._length + len(word))
            self._add_word(word)
            self._word_parts = None
        elif tag == "sentence":
            self._end_untagged_text()
            text = self._separator.join(self._words)
            self._completed += [target._replace(text=text) for target in self._pending]
            self._words, self._pending, self._length, self._is_in_sentence = [], [], 0, False
