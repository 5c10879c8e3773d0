"""Reads an XML document into a tree. Entities are never expanded."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gogi.errors import GogiError
from gogi.io.text_files import check_text, open_text

MAX_XML_DEPTH = 200
ENTITY_MESSAGE = "this XML defines entities, which gogi does not expand. Replace them with their text."
LINE_ATTRIBUTE = "#line"  # not a valid attribute name, so no document has it


def read_xml_text(path: Path, language: str | None = None) -> str:
    """Return the decoded text of `path`. Its XML declaration is ignored, as a transcoded copy retains the old one."""
    with open_text(path, language=language) as file:
        text = file.read()
    check_text(text, path, 1)
    return text


def reject_entities(text: str, path: Path) -> None:
    if (index := text.find("<!ENTITY")) >= 0:
        raise GogiError(ENTITY_MESSAGE, path, text.count("\n", 0, index) + 1)


def build_syntax_error(error: expat.ExpatError, path: Path, line_offset: int = 0) -> GogiError:
    message = f"this is not well-formed XML ({expat.ErrorString(error.code)}). Correct it, or check the format."
    return GogiError(message, path, error.lineno + line_offset)


def parse_xml(text: str, path: Path) -> Element:
    """Return the root of `text`, the content of `path`. Tags have no prefix, and each element has LINE_ATTRIBUTE.

    Raises:
        GogiError: the text is malformed, defines entities, or is nested deeper than MAX_XML_DEPTH.
    """
    reject_entities(text, path)
    body = text.lstrip("\ufeff \t\n")
    parser, builder, line_offset = expat.ParserCreate("utf-8"), TreeBuilder(), text.count("\n", 0, -len(body) or None)
    open_tags: list[str] = []

    def start_element(name: str, attributes: dict[str, str]) -> None:
        open_tags.append(name.rpartition(":")[2])
        if len(open_tags) > MAX_XML_DEPTH:
            message = f"the tags are nested over {MAX_XML_DEPTH} deep. Flatten them."
            raise GogiError(message, path, parser.CurrentLineNumber + line_offset)
        builder.start(open_tags[-1], attributes | {LINE_ATTRIBUTE: str(parser.CurrentLineNumber + line_offset)})

    def reject_reference(name: str, is_parameter: bool) -> None:
        message = f"the entity &{name}; is defined outside this file. Replace it with its text."
        raise GogiError(message, path, parser.CurrentLineNumber + line_offset)

    parser.StartElementHandler, parser.EndElementHandler = start_element, lambda _: builder.end(open_tags.pop())
    parser.buffer_text, parser.CharacterDataHandler, parser.SkippedEntityHandler = True, builder.data, reject_reference
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise build_syntax_error(error, path, line_offset) from None
    return builder.close()
