"""Reads an XML document into a tree whose elements know their location. Entities are never expanded."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gogi import progress
from gogi.errors import GogiError
from gogi.io.source_text import SourceText, read_source_text

MAX_XML_DEPTH = 200
ENTITY_MESSAGE = "this XML defines entities, which gogi does not expand. Replace them with their text."
_BLOCK_BYTES = 1 << 22
_KIND_ATTRIBUTES = ("relType", "type", "script")


@dataclass(frozen=True, eq=False)
class Document:
    path: Path
    content: bytes  # in UTF-8, whatever the file's encoding


class Node(Element):
    """An element. Its tag has no prefix, and its offsets are in `document.content`."""

    __slots__ = ("document", "end_tag_start", "is_read", "line", "start")
    document: Document
    line: int
    start: int
    end_tag_start: int  # undefined for an empty-element tag
    is_read: bool  # a reader sets this on the elements that it uses

    @property
    def children(self) -> list["Node"]:
        return cast(list[Node], self[:])

    @property
    def location(self) -> tuple[Path, int]:
        return self.document.path, self.line

    def list_children(self, *tags: str) -> list["Node"]:
        return [child for child in self.children if child.tag in tags]

    def list_descendants(self, tag: str | None = None) -> list["Node"]:
        """Return this element and its descendants, or those among them with `tag`, in document order."""
        return cast(list[Node], list(self.iter(tag)))

    def mark_subtree_read(self) -> None:
        for node in self.list_descendants():
            node.is_read = True


def read_xml(path: Path, language: str | None = None) -> tuple[Node, SourceText]:
    """Return the root and the source of `path`. Its XML declaration is ignored, as a transcoded copy retains it."""
    source = read_source_text(path, language)
    text = source.decode_text()
    content = source.content if source.encoding == "utf-8" else text.encode()
    del text
    return parse_xml(content, path), source


def build_syntax_error(error: expat.ExpatError, path: Path, line_offset: int = 0) -> GogiError:
    message = f"this is not well-formed XML ({expat.ErrorString(error.code)}). Correct it, or check the format."
    return GogiError(message, path, error.lineno + line_offset)


def parse_xml(content: bytes, path: Path) -> Node:
    """Return the root of `content`, the UTF-8 text of `path`.

    Raises:
        GogiError: the text is malformed, defines entities, or is nested deeper than MAX_XML_DEPTH.
    """
    if (index := content.find(b"<!ENTITY")) >= 0:
        raise GogiError(ENTITY_MESSAGE, path, content.count(b"\n", 0, index) + 1)
    head = content[:_BLOCK_BYTES]
    offset = len(head) - len(head.lstrip(b"\xef\xbb\xbf \t\r\n"))  # XML allows nothing before its declaration
    line_offset = head.count(b"\n", 0, offset)
    document = Document(path, content)
    parser = expat.ParserCreate("utf-8")
    builder = TreeBuilder(element_factory=Node)
    open_tags: list[str] = []

    def start_element(name: str, attributes: dict[str, str]) -> None:
        open_tags.append(tag := name.rpartition(":")[2])
        node = cast(Node, builder.start(tag, attributes))
        node.document = document
        node.line = parser.CurrentLineNumber + line_offset
        node.start = parser.CurrentByteIndex + offset
        node.is_read = False
        if len(open_tags) > MAX_XML_DEPTH:
            raise GogiError(f"the tags are nested over {MAX_XML_DEPTH} deep. Flatten them.", path, node.line)

    def end_element(name: str) -> None:
        cast(Node, builder.end(open_tags.pop())).end_tag_start = parser.CurrentByteIndex + offset

    def reject_reference(name: str, is_parameter: bool) -> None:
        message = f"the entity &{name}; is defined outside this file. Replace it with its text."
        raise GogiError(message, path, parser.CurrentLineNumber + line_offset)

    parser.buffer_text = True
    parser.StartElementHandler = start_element
    parser.EndElementHandler = end_element
    parser.CharacterDataHandler = builder.data
    parser.SkippedEntityHandler = reject_reference
    try:
        for start in range(offset, len(content), _BLOCK_BYTES):
            if start > offset:
                progress.update("parsing XML (MB)", start // 10**6, len(content) // 10**6)
            parser.Parse(content[start : start + _BLOCK_BYTES], False)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise build_syntax_error(error, path, line_offset) from None
    return cast(Node, builder.close())


def count_unread_elements(root: Node) -> Counter[str]:
    """Count the outermost elements under `root` that have no part with `is_read`, by their tag and type."""
    counts = Counter[tuple[str, str]]()

    def visit_node(node: Node) -> bool:
        children = node.children
        unread = [child for child in children if not (visit_node(child) if len(child) else child.is_read)]
        is_used = node.is_read or len(unread) < len(children)
        for child in unread if is_used else ():
            name = next((name for name in _KIND_ATTRIBUTES if name in child.attrib), None)
            counts[child.tag, f' {name}="{child.attrib[name]}"' if name else ""] += 1
        return is_used

    visit_node(root)
    return Counter({f"<{tag}{attribute}> elements": count for (tag, attribute), count in counts.most_common()})
