"""Reads the XML form of the Iwanami dictionary (GSK2010-A): a directory with one file per entry."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from gogi.config.model import DictionaryConfig
from gogi.dictionary import notation
from gogi.dictionary.builder import MAX_NESTING_DEPTH
from gogi.dictionary.model import Dictionary
from gogi.dictionary.readers.iwanami_ids import IwanamiBuilder, parse_heading
from gogi.errors import GogiError
from gogi.io.encodings import detect_encoding
from gogi.io.text_files import check_text, read_numbered_lines, wrap_read_errors
from gogi.io.xml_files import Node, parse_xml

_ENCODING_SAMPLE_FILE_COUNT = 500
_SENSE_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?\.(\d{1,9})\.(\d{1,9})\.(\d{1,9})")
# The source usually omits the notation's delimiters around these elements.
_DELIMITERS_BY_TAG = {
    "orth": "【】",
    "pos": ("((", "))"),
    "gram": "《》",
    "usg": "〔〕",
    "eg": "「」",
    "rem": ("▽", ""),
}
_EQUIVALENT_DELIMITERS = {"((": ("((", "（（", "｟")}
_HEADING_TAGS = ("hd", "hst", "orth")
_INDENT = re.compile(r"\n[ \t]*|\r")
_FORMAT_HINT = (
    '`iwanami-xml` is a directory of .dict files, each with an <entry> that contains <sense senseid="00544.0.1.0">'
)


def read_iwanami_xml(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in `path`, an XML file or a directory of them, in `options.language`.

    Raises:
        GogiError: a file is malformed or defines entities, or there are no senses.
    """
    builder = IwanamiBuilder()
    for file, text in _read_documents(path, options.language):
        for entry in parse_xml(text.encode(), file).list_descendants("entry"):
            _add_entry(builder, entry, options.language, file)
    return builder.build_dictionary(path, _FORMAT_HINT)


def list_xml_files(directory: Path) -> list[Path]:
    """Return the .dict and .xml files under `directory`, except hidden files such as macOS archive metadata."""
    return [file for file in directory.rglob("[!.]*.*") if file.suffix.lower() in (".dict", ".xml")]


def _read_documents(path: Path, language: str) -> Iterator[tuple[Path, str]]:
    if not path.is_dir():
        yield path, "\n".join(line for _, line in read_numbered_lines(path, language=language))
        return
    unsorted_files = list_xml_files(path)
    files = sorted(unsorted_files, key=lambda file: ([int(number) for number in re.findall(r"\d+", file.stem)], file))
    # The XML declaration is ignored, because a transcoded copy still declares the original encoding.
    sample = b"".join(file.read_bytes() for file in files[:_ENCODING_SAMPLE_FILE_COUNT])
    encoding = detect_encoding(sample, language, path)
    for file in files:
        with wrap_read_errors(file):
            text = file.read_text(encoding, "surrogateescape")
        check_text(text, file, 1)
        yield file, text


def _add_entry(builder: IwanamiBuilder, entry: Node, language: str, file: Path) -> None:
    definitions: list[tuple[str, str]] = []
    location = entry.location
    if count := len(entry.list_descendants("hst")):
        builder.excluded_counts["<hst> elements"] += count
    entry_text = _extract_text(entry, _HEADING_TAGS, file)
    for sense in entry.iter("sense"):
        if not (match := _SENSE_ID.fullmatch(raw_id := sense.get("senseid", ""))):
            raise GogiError(f"can't read the senseid {raw_id!r}. Write it as in 00544.0.1.0.", file)
        definitions.append(("-".join(str(int(level or 0)) for level in match.groups()), _extract_text(sense, (), file)))
    if not definitions:
        builder.add_excluded_item("entries with no <sense>", location, " ".join("".join(entry.itertext()).split()))
        return
    # Text outside the <sense> elements, such as the part of speech, belongs to the root sense.
    root_id = definitions[0][0].rsplit("-", 3)[0] + "-0-0-0"
    if definitions[0][0] == root_id:
        definitions[0] = (root_id, entry_text + definitions[0][1])
    elif entry_text:
        definitions.insert(0, (root_id, entry_text))
    headword_element = entry.find(".//hd")
    heading = (
        "".join(headword_element.itertext())
        if headword_element is not None
        else entry.get("entry", "").partition(" ")[0]
    )
    spellings = "／".join("".join(orth.itertext()).strip().strip("【】") for orth in entry.findall("orth"))
    base_sense = parse_heading(f"{heading}【{spellings}】" if spellings else heading, language, location)
    for sense_id, definition in definitions:
        builder.add_entry_sense(base_sense, sense_id, definition, location)


def _extract_text(element: Element, skipped_tags: tuple[str, ...], file: Path, depth: int = 0) -> str:
    """Return the text of `element` in the notation, without nested senses and `skipped_tags`."""
    if depth > MAX_NESTING_DEPTH:
        raise GogiError(f"the tags are nested over {MAX_NESTING_DEPTH} deep. Flatten them.", file)
    text = _INDENT.sub("", element.text or "")
    for child in element:
        if child.tag not in ("sense", "hd", "hst", *skipped_tags):
            child_text = _extract_text(child, (), file, depth + 1)
            opening, closing = _DELIMITERS_BY_TAG.get(child.tag, ("", ""))
            opening_variants = _EQUIVALENT_DELIMITERS.get(opening, opening)
            is_delimited = not child_text or child_text.startswith(opening_variants) or text.endswith(opening_variants)
            text += child_text if is_delimited else opening + child_text + closing
        text += _INDENT.sub("", child.tail or "")
        if len(text) > notation.MAX_LENGTH:
            break  # the builder rejects a definition of this length
    return text if depth else text.strip()
