"""Reads GCIDE (Webster's 1913 and later) in dictd's layout, where indentation encodes the structure."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder
from gogi.dictionary.model import Conventions, Dictionary, Sense, SenseSource
from gogi.dictionary.readers.gcide_text import (
    SOURCE_TAG,
    count_heading_lines,
    format_gcide_definition,
    strip_character_markup,
)
from gogi.io.text_files import read_numbered_lines

_MARKER = re.compile(r"(?:(\d{1,2})\.|\(([a-z])\))(?: +|$)")
_PHRASE = re.compile(r"\{([^{}]+)\}[,.]?")
_NOTE = re.compile(r"(?:Note|Syn|Usage):")
_SENSE_INDENT, _LETTER_INDENT, _QUOTATION_INDENT = 3, 7, 9
_FORMAT_HINT = r"in `gcide`, an entry starts with a line such as `Fold \Fold\, v. t.`"


@dataclass
class _Node:
    line: int
    headword: str
    parent: "_Node | None" = None
    marker: str = ""
    heading: str = ""
    text: list[str] = field(default_factory=list)
    quotations: list[list[str]] = field(default_factory=list)
    notes: list[list[str]] = field(default_factory=list)
    sense_id: str = ""


def read_gcide(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in the dictd file `path`, with the conventions of `options.language`.

    Raises:
        GogiError: the file is unreadable or has no entries, or a definition exceeds a size limit.
    """
    builder, conventions, child_counts = DictionaryBuilder(), Conventions(options.language), Counter[str]()
    for lines in _split_entries(path, builder):
        for node in _parse_nodes(lines, path, builder):
            # Numbered by position, as the printed numbers can repeat.
            id_prefix = f"{node.parent.sense_id}." if node.parent else f"{node.headword}:"
            child_counts[id_prefix] += 1
            node.sense_id = f"{id_prefix}{child_counts[id_prefix]}"
            quotations, notes = ([" ".join(lines) for lines in blocks] for blocks in (node.quotations, node.notes))
            definition = format_gcide_definition(node.marker, node.heading, " ".join(node.text), quotations, notes)
            source = SenseSource(" ".join(filter(None, [node.heading, *node.text, *quotations, *notes])))
            sense = Sense(node.sense_id, node.headword, "", (node.headword,), definition, conventions, source)
            builder.add_sense(sense, (path, node.line), node.parent.sense_id if node.parent else "")
    return builder.build_dictionary(path, _FORMAT_HINT)


def _split_entries(path: Path, builder: DictionaryBuilder) -> Iterator[list[tuple[int, str]]]:
    """Yield the numbered lines of each entry.

    An entry starts with an unindented line that follows a blank line and has a pronunciation between
    backslashes.
    """
    entry: list[tuple[int, str]] = []
    can_start_entry = True
    # Debian's file is ASCII except for three invalid bytes.
    for line_number, line in read_numbered_lines(path, errors="replace", language="en"):
        line = line.replace("\xa0", " ")
        is_unindented = can_start_entry and line[:1].strip()
        if is_unindented and line.find("\\") > 0:
            yield from filter(None, [entry])
            entry = [(line_number, line.rstrip())]
        elif entry and not is_unindented:
            entry.append((line_number, line.rstrip()))
        elif line.strip():
            builder.add_unread_line(line, (path, line_number))  # the preface, and lists of words with no definition
        can_start_entry = bool(is_unindented and "\\" not in line) or not line.strip()
    yield from filter(None, [entry])


def _parse_nodes(lines: list[tuple[int, str]], path: Path, builder: DictionaryBuilder) -> list[_Node]:
    """Return the nodes of the entry's tree and of one tree per phrase, with parents before their children."""
    heading_line_count = count_heading_lines([line.strip() for _, line in lines])
    heading = " ".join(line.strip() for _, line in lines[:heading_line_count])
    root = _Node(lines[0][0], strip_character_markup(heading.partition("\\")[0]).strip(), heading=heading)
    nodes, letter_parent, block, starts_block = [root], root, root.text, True
    for (line_number, line), (_, next_line) in pairwise([*lines[heading_line_count:], (0, "")]):
        text = line.lstrip()
        indent, marker = len(line) - len(text), _MARKER.match(text)
        if not text or SOURCE_TAG.fullmatch(text):
            starts_block = True
            continue
        if marker and marker.end() == len(text) and not (starts_block or _MARKER.match(next_line.lstrip())):
            marker = None  # the end of a citation
        if marker and _SENSE_INDENT <= indent <= (_SENSE_INDENT if marker[1] else _LETTER_INDENT):
            parent = root if marker[1] else letter_parent
            nodes.append(_Node(line_number, parent.headword, parent, marker[1] or marker[2]))
            letter_parent = nodes[-1] if marker[1] else letter_parent
            block, text = nodes[-1].text, text[marker.end() :]
        elif marker:
            description = "numbered or lettered lines inside a note, a quotation or another sense"
            builder.add_excluded_item(description, (path, line_number), text)
        elif (
            starts_block
            and indent == _SENSE_INDENT
            and (root.text or len(nodes) > 1)
            and (phrase := _PHRASE.match(text))
        ):
            nodes.append(letter_parent := _Node(line_number, strip_character_markup(phrase[1]).strip()))
            block, text = nodes[-1].text, text[phrase.end() :]
        elif starts_block and _NOTE.match(text):
            nodes[-1].notes.append(block := [])
        elif starts_block and indent >= _QUOTATION_INDENT:
            nodes[-1].quotations.append(block := [])
        block.append(text)
        starts_block = False
    return nodes
