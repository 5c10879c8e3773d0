"""Reads TEI Lex-0, and the dictionary module of the TEI Guidelines. A nested sense is a child of the outer one."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from gogi.config.model import DictionaryConfig
from gogi.dictionary.builder import DictionaryBuilder, format_definition, normalize_id
from gogi.dictionary.model import Conventions, Dictionary, Sense
from gogi.errors import GogiError
from gogi.io.xml_files import LINE_ATTRIBUTE, parse_xml, read_xml_text

_ENTRY_TAGS = {"entry", "entryFree", "re", "superEntry", "hom"}
_GROUP_TAGS = {"superEntry", "hom"}  # these only group entries or senses
_HEADWORD_TYPES = {"", "lemma", "headword", "simple", "variant", "abbrev", "full", "derivative", "compound", "phrase"}
_CATEGORY_TYPES = {"dom", "domain", "category"}
_CONTAINER_TAGS = {"dictScrap", "gramGrp", "form", "trans"}
_EDGE_PUNCTUATION = " ,;、"
_SYLLABLE_MARK = re.compile(r"(?<=\w)[·‧|](?=\w)")
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
# The indentation of a pretty-printed file is no space in Japanese.
_JAPANESE_LINE_BREAK = re.compile(r"(?<=[^\s\0-\u1fff])[ \t]*+\n\s*+(?=[^\0-\u1fff])")
_FORMAT_HINT = "`tei` has <entry> elements with a headword in <form><orth> and a <def> or a translation"


def read_tei(path: Path, options: DictionaryConfig) -> Dictionary:
    """Return the dictionary in the XML file `path`. All entries are read, and punctuated for `options.language`.

    Raises:
        GogiError: the file is malformed, an `xml:id` is repeated, no entry has the language, or there are no senses.
    """
    entries = list(_find_entries(parse_xml(read_xml_text(path, options.language), path), ""))
    languages = dict.fromkeys(language for _, language in entries)
    if languages and not languages.keys() & {options.language, ""}:
        message = f"no entry has the language `{options.language}`. Set `dictionary.language` to one of"
        raise GogiError(f"{message}: {', '.join(languages)}.", path)
    reader = _EntryReader(builder := DictionaryBuilder(), path)
    for entry, _ in entries:
        reader.add_entry(entry, Sense("", "", "", (), "", Conventions(options.language)))
    return builder.build_dictionary(path, _FORMAT_HINT)


def _find_entries(element: Element, language: str) -> Iterator[tuple[Element, str]]:
    """Yield the outermost entries, each with its declared language. That of the root is often the header's alone."""
    if element.tag != "TEI":
        language = element.get("xml:lang", language).lower().partition("-")[0]
    if element.tag in _ENTRY_TAGS:
        yield element, language
    else:
        for child in element:
            yield from _find_entries(child, language)


class _EntryReader:
    def __init__(self, builder: DictionaryBuilder, file: Path) -> None:
        self._builder, self._headword_counts, self._file = builder, Counter[str](), file

    def add_entry(self, entry: Element, outer: Sense) -> None:
        """Add the senses of `entry`, and its nested entries. One without a headword has that of `outer`."""
        base = _read_headwords(entry, outer)
        senses = [sense for sense in _list_children(entry, {"sense"}) if _has_meaning(sense)]
        has_own_text = bool(_list_meanings(entry, outer.conventions.language))
        subentries = list(_iterate_subentries(entry))
        if not base.headword and (senses or has_own_text):
            self._exclude_element(entry, "entries with no headword")
        elif senses or has_own_text:
            self._headword_counts[base.headword] += 1
            entry_id = f"{base.headword}:{self._headword_counts[base.headword]}"
            if len(senses) == 1 and not has_own_text:  # the entry adds only its labels
                self._exclude_empty_senses(entry)
                self._add_sense(senses[0], base, entry_id, "", _format_labels(entry))
            else:
                self._add_sense(entry, base, entry_id, "")
        elif not any(not _list_spellings(subentry) or entry.tag in _GROUP_TAGS for subentry in subentries):
            self._exclude_element(entry, "entries with no definition or translation")
        for subentry in subentries:
            self.add_entry(subentry, base)

    def _add_sense(self, element: Element, base: Sense, default_id: str, parent_id: str, labels: str = "") -> None:
        sense_id, language = normalize_id(element.get("xml:id", "")) or default_id, base.conventions.language
        body = format_definition(
            language, _list_meanings(element, language), _list_examples(element), _list_notes(element)
        )
        definition = labels + _format_labels(element) + body
        location = self._file, int(element.attrib[LINE_ATTRIBUTE])
        self._builder.add_sense(base._replace(sense_id=sense_id, definition=definition), location, parent_id)
        self._exclude_empty_senses(element)
        for number, child in enumerate(_list_children(element, {"sense"}), 1):
            if _has_meaning(child):
                self._add_sense(child, base, f"{sense_id}.{number}", sense_id)

    def _exclude_empty_senses(self, element: Element) -> None:
        for sense in _list_children(element, {"sense"}):
            if not _has_meaning(sense):
                self._exclude_element(sense, "senses with no definition or translation")

    def _exclude_element(self, element: Element, description: str) -> None:
        location = self._file, int(element.attrib[LINE_ATTRIBUTE])
        self._builder.add_excluded_item(description, location, " ".join(" ".join(element.itertext()).split()))


def _list_children(element: Element, tags: set[str]) -> list[Element]:
    """Return the children with one of `tags`, and those of wrappers such as <dictScrap>."""
    children = []
    for child in element:
        if child.tag in tags:
            children.append(child)
        elif child.tag in _CONTAINER_TAGS:
            children += _list_children(child, tags)
    return children


def _iterate_subentries(element: Element) -> Iterator[Element]:
    for child in _list_children(element, {"sense", *_ENTRY_TAGS}):
        yield from _iterate_subentries(child) if child.tag == "sense" else [child]


def _has_meaning(sense: Element) -> bool:
    return bool(_list_meanings(sense, "")) or any(map(_has_meaning, _list_children(sense, {"sense"})))


def _extract_text(element: Element) -> str:
    text = " ".join(_JAPANESE_LINE_BREAK.sub("", "".join(element.itertext())).split())
    return text.strip(_EDGE_PUNCTUATION)


def _list_spellings(element: Element) -> list[str]:
    """Return the <orth> of each headword form, or without any, of the first form."""
    spellings = []
    forms = [child for child in element if child.tag == "form"]
    headword_forms = [form for form in forms if form.get("type", "") in _HEADWORD_TYPES] or forms[:1]
    for child in element:
        if child.tag == "orth":
            spellings.append(_SYLLABLE_MARK.sub("", child.get("expand") or _extract_text(child)))
        elif child in headword_forms or child.tag == "dictScrap":
            spellings += _list_spellings(child) if len(child) else [_extract_text(child)] * (child.tag == "form")
    return list(dict.fromkeys(filter(None, spellings)))


def _read_headwords(entry: Element, outer: Sense) -> Sense:
    if not (spellings := _list_spellings(entry)):
        return outer
    pronunciations = map(_extract_text, _list_children(entry, {"pron"}))
    reading = next(filter(_KANA.fullmatch, [*pronunciations, *spellings]), "")
    other_spellings = tuple(spelling for spelling in spellings if spelling != reading)
    return outer._replace(headword=spellings[0], reading=reading, spellings=other_spellings or tuple(spellings))


def _format_labels(element: Element) -> str:
    labels = []
    for child in _list_children(element, {"pos", "gram", "usg"}):
        text = _extract_text(child) or child.get("value") or child.get("norm")
        if text and child.tag == "usg":
            labels.append(f"〔{text}〕" if child.get("type") in _CATEGORY_TYPES else f"《{text}》")
        elif text and (child.tag == "pos" or child.get("type") == "pos"):
            labels.append(f"(({text}))")
    return "".join(dict.fromkeys(labels))


def _list_meanings(element: Element, language: str) -> list[str]:
    """Return the definitions, and then the glosses and translations as one sentence."""
    definitions, equivalents = [], []
    for child in _list_children(element, {"def", "gloss", "cit", "tr"}):
        if child.tag == "def":
            definitions.append(_extract_text(child))
        elif child.tag != "cit":
            equivalents.append(_extract_text(child))
        elif child.get("type", "").lower().startswith("trans"):
            texts = [_extract_text(part) for part in child if part.tag in ("quote", "def")]
            equivalents += [*texts, *_list_spellings(child)]
    return list(filter(None, [*definitions, ("、" if language == "ja" else ", ").join(filter(None, equivalents))]))


def _list_examples(element: Element) -> list[tuple[str, str]]:
    examples = []
    for child in _list_children(element, {"cit", "eg"}):
        if child.get("type", "example").lower() in ("example", "eg"):
            author = next(map(_extract_text, child.iterfind("bibl//author")), "")
            quotes = [quote for quote in child if quote.tag in ("quote", "q")] or [child] * (not len(child))
            examples += [(text, author) for text in map(_extract_text, quotes) if text]
    return examples


def _list_notes(element: Element) -> list[str]:
    return list(filter(None, map(_extract_text, _list_children(element, {"note", "xr", "etym"}))))
