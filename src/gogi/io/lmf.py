"""Reads and writes WN-LMF files through the `wn` library."""

import re
import tempfile
from pathlib import Path
from typing import Any
from xml.parsers import expat

from wn import lmf

from gogi import progress
from gogi.errors import GogiError
from gogi.io.atomic import atomic_write
from gogi.io.xml_files import build_syntax_error, read_xml_text, reject_entities

Element = dict[str, Any]  # an element's attributes and children, as `wn.lmf` represents them
_ROOT_TAG, _VERSION = re.compile(r"<LexicalResource[\s>]"), re.compile(r"WN-LMF-(?:relaxed-)?(\d+\.\d+)")
_PROLOG = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">\n'
)


def read_lmf(path: Path) -> Element:
    """Return the resource in `path`, which may be compressed.

    Raises:
        GogiError: the file is not valid WN-LMF, or defines entities.
    """
    progress.update("reading WN-LMF")
    text = read_xml_text(path)
    reject_entities(text, path)
    if not (root := _ROOT_TAG.search(text)):
        raise GogiError("this file has no <LexicalResource>, so it is not WN-LMF. Check the format.", path)
    version = match[1] if (match := _VERSION.search(text, 0, root.start())) else max(lmf.SUPPORTED_VERSIONS)
    if version not in lmf.SUPPORTED_VERSIONS:
        raise GogiError(f"the `wn` library does not read WN-LMF {version}. Upgrade it with `pip install -U wn`.", path)
    # The library accepts only an uncompressed UTF-8 file that starts with these two lines.
    padding = text.count("\n", 0, root.start()) - 2
    with tempfile.TemporaryDirectory() as directory:
        copy = Path(directory, "lexicon.xml")
        copy.write_text(_PROLOG.format(version) + "\n" * padding + text[root.start() :], "utf-8")
        del text
        try:
            return dict(lmf.load(copy, progress_handler=None))
        except (lmf.LMFError, AssertionError, ValueError) as error:
            if isinstance(error.__cause__, expat.ExpatError):
                raise build_syntax_error(error.__cause__, path, min(0, padding)) from None
            reason = str(error) or "an element lacks a required attribute or child"
            raise GogiError(f"this is not valid WN-LMF {version} ({reason}). Check it against the DTD.", path) from None


def write_lmf(path: Path, resource: Any) -> None:
    progress.update("writing WN-LMF")
    with atomic_write(path) as temporary_path:
        lmf.dump(resource, temporary_path)
