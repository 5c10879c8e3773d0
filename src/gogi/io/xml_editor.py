"""Edits an XML document by splicing its bytes, so that everything else in it stays exactly as it was written."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape

from gogi.io.xml_files import Document, Node

Part = str | Node  # markup, or an element of a document with its own edits
_Insertion = tuple[int, list[Part]]  # with its rank
_START_TAG = re.compile(rb"""<([^\s/>]+)((?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(/?)>""")
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_ATTRIBUTE_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\t": "&#9;"}


class _Splice(NamedTuple):
    start: int
    end: int
    parts: list[Part]


class XmlEditor:
    """Collects edits. The tree is not changed, so nodes always describe the source."""

    def __init__(self) -> None:
        self._splices = defaultdict[Document, dict[tuple[int, int], list[Part]]](dict)
        self._attributes = defaultdict[Node, dict[str, str | None]](dict)
        self._insertions = defaultdict[Document, dict[int, list[_Insertion]]](lambda: defaultdict(list))
        self._appended = defaultdict[Node, list[_Insertion]](list)

    def get_attribute(self, node: Node, name: str) -> str | None:
        """Return the value of the attribute `name` after the edits so far."""
        return self._attributes.get(node, {}).get(name, node.get(name))

    def set_attribute(self, node: Node, name: str, value: str | None) -> None:
        """Set the attribute `name`, or with a `value` of None remove it."""
        if value != self.get_attribute(node, name):
            self._attributes[node][name] = value

    def replace_node(self, node: Node, *parts: Part) -> None:
        self._splices[node.document][node.start, _find_end(node)] = list(parts)

    def remove_node(self, node: Node) -> None:
        """Remove `node` with its indentation. It can still be inserted elsewhere."""
        self._splices[node.document][node.start - len(_get_indentation(node)), _find_end(node)] = []

    def insert_before(self, sibling: Node, part: Part, rank: int = 0) -> None:
        """Insert `part` with the indentation of `sibling`. Insertions at one position are ordered by `rank`."""
        indentation = _get_indentation(sibling)
        self._insertions[sibling.document][sibling.start - len(indentation)].append((rank, [indentation, part]))

    def insert_child(self, parent: Node, part: Part, following_tags: tuple[str, ...] = (), rank: int = 0) -> None:
        """Add `part` to `parent`, before its first child with one of `following_tags`, or else last."""
        if following := parent.list_children(*following_tags):
            self.insert_before(following[0], part, rank)
        elif len(parent) and not ((last := parent.children[-1]).tail or "").strip():
            self._insertions[parent.document][_find_end(last)].append((rank, [_get_indentation(last), part]))
        else:
            self._appended[parent].append((rank, [part]))

    def has_edits(self, document: Document) -> bool:
        return bool(self._list_splices(document))

    def render_document(self, document: Document) -> str:
        """Return the text of `document` with the edits."""
        splices_by_document: dict[Document, list[_Splice]] = {}

        def render_span(document: Document, start: int, end: int) -> str:
            if document not in splices_by_document:
                splices_by_document[document] = self._list_splices(document)
            splices = splices_by_document[document]
            segments = []
            position = max(start, 0)
            # A splice at either boundary belongs to the parent of the element that spans this range.
            for index in range(bisect_right(splices, start, key=lambda splice: splice.start), len(splices)):
                splice = splices[index]
                if splice.start >= end:
                    break
                if splice.start >= position:  # or it is inside a removed element
                    segments.append(document.content[position : splice.start].decode())
                    segments += [
                        part if isinstance(part, str) else render_span(part.document, part.start, _find_end(part))
                        for part in splice.parts
                    ]
                    position = splice.end
            return "".join(segments) + document.content[position:end].decode()

        return render_span(document, -1, len(document.content))

    def _list_splices(self, document: Document) -> list[_Splice]:
        splices = [_Splice(*span, parts) for span, parts in self._splices[document].items()]
        for position, insertions in self._insertions[document].items():
            splices.append(_Splice(position, position, _join_insertions(insertions)))
        for node, values in self._attributes.items():
            if node.document is document:
                splices += _splice_attributes(node, values)
        for node, insertions in self._appended.items():
            if node.document is not document:
                continue
            parts = _join_insertions(insertions)
            tag = _match_start_tag(node)
            if tag[3]:
                splices.append(_Splice(tag.end(2), tag.end(), [">", *parts, f"</{tag[1].decode()}>"]))
            else:
                splices.append(_Splice(node.end_tag_start, node.end_tag_start, parts))
        return sorted(splices, key=lambda splice: splice[:2])


def format_element(context: Node, tag: str, attributes: Mapping[str, str], content: str = "") -> str:
    """Return the markup of an element with the namespace prefix of `context`. `content` is markup too."""
    prefix, colon, _ = _match_start_tag(context)[1].decode().rpartition(":")
    name = prefix + colon + tag
    start = name + "".join(_format_attribute(*attribute) for attribute in attributes.items())
    return f"<{start}>{content}</{name}>" if content else f"<{start}/>"


def get_markup(node: Node) -> str:
    """Return `node` as the source writes it."""
    return node.document.content[node.start : _find_end(node)].decode()


def _join_insertions(insertions: list[_Insertion]) -> list[Part]:
    return [part for _, parts in sorted(insertions, key=lambda insertion: insertion[0]) for part in parts]


def _format_attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value, _ATTRIBUTE_ESCAPES)}"'


def _splice_attributes(node: Node, values: Mapping[str, str | None]) -> list[_Splice]:
    start, end = _match_start_tag(node).span(2)
    spans = {match[1].decode(): match.span() for match in _ATTRIBUTE.finditer(node.document.content, start, end)}
    return [
        _Splice(*spans.get(name, (end, end)), [] if value is None else [_format_attribute(name, value)])
        for name, value in values.items()
    ]


def _match_start_tag(node: Node) -> re.Match[bytes]:
    match = _START_TAG.match(node.document.content, node.start)
    assert match, "the parser has accepted this tag"
    return match


def _find_end(node: Node) -> int:
    tag = _match_start_tag(node)
    return tag.end() if tag[3] else node.document.content.index(b">", node.end_tag_start) + 1


def _get_indentation(node: Node) -> str:
    """Return the line break and the indentation before `node`, or nothing if it does not start a line."""
    content, start = node.document.content, node.start
    while start and content[start - 1] in b" \t":
        start -= 1
    line_break = next((text for text in (b"\r\n", b"\n", b"\r") if content.endswith(text, 0, start)), None)
    return content[start - len(line_break) : node.start].decode() if line_break else ""
