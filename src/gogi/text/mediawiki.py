"""Splits a MediaWiki XML dump into blocks of complete pages, and extracts the articles of a block."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError, fromstring

from gogi.errors import GogiError
from gogi.io.text_files import read_first_bytes
from gogi.text.wikitext import strip_markup

MAX_PAGE_BYTES = 50_000_000
_PAGE_END_TAG = b"</page>"
# In concatenated dump parts: the end of one part, and the preamble of the next.
_PART_BOUNDARY = re.compile(rb"</mediawiki>.*?(?=<page>)", re.DOTALL)


def is_dump(path: Path) -> bool:
    """Return whether `path` is a MediaWiki XML dump.

    Raises:
        GogiError: the file is another kind of XML, or defines entities.
    """
    prefix = read_first_bytes(path, 1 << 16).removeprefix(b"\xef\xbb\xbf").lstrip()
    if not prefix.startswith((b"<?xml", b"<mediawiki", b"<!DOCTYPE")):
        return False
    if b"<!ENTITY" in prefix.partition(b"<mediawiki")[0]:
        raise GogiError("this XML defines entities, which gogi does not expand. Use an unmodified dump.", path)
    if b"<mediawiki" not in prefix:
        raise GogiError("this XML is not a MediaWiki dump. Extract its text first.", path, 1)
    return True


def read_page_blocks(dump: IO[bytes], path: Path, block_bytes: int) -> Iterator[tuple[int, bytes]]:
    """Yield the first line number and the bytes of each block of pages, reading `block_bytes` of `dump` at a time.

    The XML is not parsed here, because a single job reads the whole dump.

    Raises:
        GogiError: a page exceeds MAX_PAGE_BYTES, or the dump is truncated. The message cites `path`.
    """
    line_number, remainder = 1, b""
    while chunk := dump.read(block_bytes):
        pages, end, remainder = (remainder + chunk).rpartition(_PAGE_END_TAG)
        if end:
            start = max(0, pages.find(b"<page>"))
            yield line_number + pages.count(b"\n", 0, start), pages[start:] + end
            line_number += pages.count(b"\n")
        if len(remainder) > MAX_PAGE_BYTES:
            message = f"this page has over {MAX_PAGE_BYTES // 10**6} MB"
            raise GogiError(f"{message}. Use a dump without the history, such as pages-articles.", path, line_number)
    if remainder.rfind(b"</mediawiki>") <= max(remainder.rfind(b"<mediawiki"), remainder.rfind(b"<page>")):
        raise GogiError("this dump is truncated. Download it again.", path, line_number + remainder.count(b"\n"))


def extract_articles(block: bytes, path: str, first_line: int) -> Iterator[str]:
    """Yield the plain text of each article's last revision in `block`. Redirects and other namespaces are skipped.

    Raises:
        GogiError: `block`, which starts at `first_line` of the dump `path`, is not valid XML.
    """
    block = _PART_BOUNDARY.sub(lambda match: b"\n" * match[0].count(b"\n"), block)  # preserves line numbers
    try:
        pages = fromstring(b"<pages>" + block + b"</pages>")
    except ParseError as error:
        reason, line_number = str(error).partition(":")[0], first_line + error.position[0] - 1
        raise GogiError(f"this is not valid XML ({reason}). Download the dump again.", path, line_number) from None
    for page in pages.iter("page"):
        if page.findtext("ns", "0") == "0" and page.find("redirect") is None:
            yield strip_markup(page.findtext("revision[last()]/text") or "")
