"""Extracts the headwords, labels, meanings, examples and notes of a TEI entry or sense."""

import re
from collections.abc import Collection

from gogi.dictionary.builder import format_definition, widen_parentheses
from gogi.dictionary.model import Sense, SenseSource
from gogi.dictionary.plain_text import format_source_text
from gogi.io.xinclude import INCLUDE_TAG
from gogi.io.xml_files import Node

_HEADWORD_TYPES = {"", "lemma", "headword", "simple", "variant", "abbrev", "full", "derivative", "compound", "phrase"}
_CATEGORY_TYPES = {"dom", "domain", "category"}
_CONTAINER_TAGS = {"dictScrap", "gramGrp", "form", "trans", INCLUDE_TAG}
_HEADWORD_REFERENCE_TAGS = {"oRef", "oVar"}
_BREAK_TAGS = {"lb", "pb", "cb"}
_SKIPPED_TAGS = {"note", "rt", "del", "fw"}  # these are no part of the running text
_PREFERRED_READINGS = ("corr", "reg", "expan")  # of a <choice>
_EDGE_PUNCTUATION = " ,;、"
_TILDE = re.compile("[~⁓]")
_SYLLABLE_MARK = re.compile(r"(?<=\w)[·‧|](?=\w)")
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
# The indentation of a pretty-printed file is no space in Japanese.
_JAPANESE_LINE_BREAK = re.compile(r"(?<=[^\s\0-\u1fff])[ \t]*+\n\s*+(?=[^\0-\u1fff])")


def list_children(element: Node, tags: Collection[str]) -> list[Node]:
    """Return the children with one of `tags`, and those of wrappers such as <dictScrap>."""
    children = []
    for child in element.children:
        if child.tag in tags:
            children.append(child)
        elif child.tag in _CONTAINER_TAGS:
            children += list_children(child, tags)
    return children


def extract_text(element: Node, headword: str = "", has_ruby_reading: bool = False) -> str:
    """Return the running text of `element`, with `headword` for each reference to it, and mark that as read."""

    def join_text(node: Node) -> str:
        node.is_read = True
        children = node.children
        if node.tag == "choice" and children:
            node.mark_subtree_read()
            return join_text([*node.list_children(*_PREFERRED_READINGS), *children][0])
        if node.tag == "ruby" and has_ruby_reading:
            return "".join(map(join_text, node.list_children("rt")))
        if node.tag in _BREAK_TAGS:
            return "" if node.get("break") == "no" else "\n"
        parts = [("" if child.tag in _SKIPPED_TAGS else join_text(child)) + (child.tail or "") for child in children]
        text = (node.text or "") + "".join(parts)
        is_reference = node.tag in _HEADWORD_REFERENCE_TAGS or node.get("type") in _HEADWORD_REFERENCE_TAGS
        return _TILDE.sub(lambda _: headword, text.strip() or "~") if is_reference else text

    return " ".join(_JAPANESE_LINE_BREAK.sub("", join_text(element)).split()).strip(_EDGE_PUNCTUATION)


def list_spellings(element: Node, outer_headword: str = "") -> list[str]:
    """Return the whole <orth> of each headword form, or if an entry has none, of its first form."""
    spellings = []
    for node in _list_orthographies(element):
        node.is_read = True
        text = node.get("expand") or extract_text(node, outer_headword)
        spellings.append(_SYLLABLE_MARK.sub("", _TILDE.sub(lambda match: outer_headword or match[0], text)))
    return list(dict.fromkeys(filter(None, spellings)))


def read_headwords(entry: Node, outer: Sense) -> Sense:
    """Return the fields that the senses of `entry` share. Without a headword of its own, they are those of `outer`."""
    if not (spellings := list_spellings(entry, outer.headword)):
        return outer
    candidates = [
        (node, "".join(node.itertext()).strip(_EDGE_PUNCTUATION + "\n\t")) for node in list_children(entry, {"pron"})
    ]
    readings = [extract_text(node) for node, text in candidates if _KANA.fullmatch(text)][:1]
    readings += [extract_text(node, outer.headword, True) for node in _list_orthographies(entry) if len(node)]
    reading = next(filter(_KANA.fullmatch, [*readings, *spellings]), "")
    other_spellings = tuple(spelling for spelling in spellings if spelling != reading)
    return outer._replace(headword=spellings[0], reading=reading, spellings=other_spellings or tuple(spellings))


def list_meaning_elements(element: Node) -> list[Node]:
    """Return the definitions, glosses and translations of `element` that have text."""
    candidates = list_children(element, {"def", "gloss", "cit", "tr", "quote"})
    return [
        node
        for node in candidates
        if (node.tag not in ("cit", "quote") or is_translation(node)) and "".join(node.itertext()).strip()
    ]


def is_translation(node: Node) -> bool:
    """A <cit> without a type is a translation if its <quote> has that type."""
    typed_nodes = [node] if node.get("type") else node.list_children("quote")
    return node.tag == "tr" or any(item.get("type", "").lower().startswith("trans") for item in typed_nodes)


def build_sense(element: Node, base: Sense, entry: Node | None, links: Collection[Node]) -> Sense:
    """Return `base` with the text of `element`.

    `entry` is the entry of which `element` is the only sense, and adds its labels. `links` are no notes.
    """
    language, headword = base.conventions.language, base.headword
    label_nodes = [node for owner in (entry, element) if owner is not None for node in _list_labels(owner)]
    labels = {_format_label(node, text): text for node in label_nodes if (text := _read_label(node))}
    part_of_speech = next((node.attrib["norm"] for node in label_nodes if node.tag != "usg" and node.get("norm")), "")
    meanings = _list_meanings(element, language, headword)
    examples = list_examples(element, headword)
    note_nodes = [node for node in list_children(element, {"note", "xr", "etym"}) if node not in links]
    inline_notes = [note for node in list_meaning_elements(element) for note in node.list_descendants("note")]
    inline_notes += [note for node in note_nodes for note in node.list_descendants("note") if note is not node]
    notes = list(filter(None, (extract_text(node, headword) for node in (*inline_notes, *note_nodes))))
    definition = "".join(labels) + format_definition(language, meanings, examples, notes)
    text = format_source_text(language, meanings, examples, notes, labels.values())
    return base._replace(definition=definition, source=SenseSource(text, part_of_speech=part_of_speech))


def list_examples(element: Node, headword: str) -> list[tuple[str, str]]:
    """Return the text and the author of each example of `element`. A tilde there stands for `headword`."""
    examples = []
    for child in list_children(element, {"cit", "eg"}):
        if child.get("type", "example").lower() in ("example", "eg") and not is_translation(child):
            authors = [author for node in child.list_children("bibl") for author in node.list_descendants("author")]
            author = next(map(extract_text, authors), "")
            for quote in child.list_children("quote", "q") or [child] * (not len(child)):
                if text := extract_text(quote, headword):
                    examples.append((_TILDE.sub(lambda _: headword, text), author))
    return examples


def _list_orthographies(element: Node) -> list[Node]:
    forms = element.list_children("form")
    headword_forms = [form for form in forms if form.get("type", "") in _HEADWORD_TYPES]
    if not headword_forms and not element.list_children("orth"):
        headword_forms = forms[:1]
    nodes = []
    for child in element.children:
        if child.tag == "orth":
            is_whole = child.get("extent", "full") == "full" or child.get("expand")
            nodes += [child] if is_whole and child.get("type") != "inflected" else []
        elif child in headword_forms or child.tag == "dictScrap":
            nodes += _list_orthographies(child) if len(child) else [child] * (child.tag == "form")
    return nodes or element.list_children("orth")[:1]  # an entry for an affix has only a partial form


def _list_labels(element: Node) -> list[Node]:
    nodes = list_children(element, {"pos", "gram", "usg"})
    return [node for node in nodes if node.tag != "gram" or node.get("type") == "pos"]


def _read_label(node: Node) -> str:
    return extract_text(node) or node.get("value") or node.get("norm") or ""


def _format_label(node: Node, label: str) -> str:
    text = widen_parentheses(label)
    if node.tag != "usg":
        return f"(({text}))"
    return f"〔{text}〕" if node.get("type") in _CATEGORY_TYPES else f"《{text}》"


def _list_meanings(element: Node, language: str, headword: str) -> list[str]:
    """Return the definitions, and then the glosses and translations as one sentence."""
    definitions, equivalents = [], []
    for node in list_meaning_elements(element):
        if node.tag == "def":
            definitions.append(extract_text(node, headword))
        elif node.tag != "cit":
            equivalents.append(extract_text(node, headword))
        else:
            equivalents += [extract_text(part, headword) for part in node.list_children("quote", "def")]
            equivalents += list_spellings(node)
    return list(filter(None, [*definitions, ("、" if language == "ja" else ", ").join(filter(None, equivalents))]))
