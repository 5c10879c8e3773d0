"""Resolves XInclude elements that name a file beside the document."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from gogi.errors import GogiError
from gogi.io.source_text import read_source_text
from gogi.io.xml_files import Node, read_xml

INCLUDE_TAG = "include"
_MAX_INCLUDE_DEPTH = 3


def expand_includes(root: Node, language: str | None) -> list[Node]:
    """Make each included file's root the only child of its include element, and return those elements.

    The header of a TEI document is not expanded.

    Raises:
        GogiError: a target is not a whole XML file in or below the directory of `root`, or is included twice.
    """
    visited = {root.document.path.resolve()}
    directory = root.document.path.parent.resolve()
    includes, pending = [], _list_includes(root)
    for depth in range(_MAX_INCLUDE_DEPTH + 1):
        includes += pending
        for include in pending:
            href = include.get("href", "")
            path = include.document.path.parent / unquote(href)
            is_local = not urlsplit(href).scheme and path.resolve().is_relative_to(directory) and path.is_file()
            if not is_local or "xpointer" in include.attrib or include.get("parse", "xml") != "xml":
                message = (
                    f"can't include {href!r}: only a whole XML file in or below the dictionary's directory is read."
                )
                raise GogiError(f"{message} Put the file there, or paste its content here.", *include.location)
            if path.resolve() in visited or depth == _MAX_INCLUDE_DEPTH:
                message = f"{href!r} is included twice, or over {_MAX_INCLUDE_DEPTH} levels deep. Remove this element."
                raise GogiError(message, *include.location)
            visited.add(path.resolve())
            include[:] = [read_xml(path, language)[0]]
        pending = [nested for include in pending for nested in _list_includes(include.children[0])]
    return includes


def list_included_files(path: Path, language: str | None) -> list[Path]:
    """Return the files that the XML file `path` includes. Raises the errors of `expand_includes`."""
    if "/XInclude" not in read_source_text(path, language).decode_text():
        return []
    return [include.children[0].document.path for include in expand_includes(read_xml(path, language)[0], language)]


def _list_includes(root: Node) -> list[Node]:
    in_header = {node for header in root.list_descendants("teiHeader") for node in header.list_descendants(INCLUDE_TAG)}
    return [node for node in root.list_descendants(INCLUDE_TAG) if node not in in_header]
