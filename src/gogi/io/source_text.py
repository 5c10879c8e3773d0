"""The exact text of a user's file, and a changed copy of it in the same encoding."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from gogi.errors import GogiError
from gogi.io.text_files import check_text, open_bytes, sniff_encoding, wrap_read_errors

TextEdit = tuple[int, int, str]  # the start and the end of a span, and its replacement


@dataclass(frozen=True)
class SourceText:
    path: Path
    content: bytes  # decompressed
    encoding: str

    def decode_text(self) -> str:
        """Return the text with its byte order mark and its line terminators. Raises GogiError for invalid bytes."""
        with wrap_read_errors(self.path):
            text = self.content.decode(self.encoding, "surrogateescape")
        check_text(text, self.path, 1)
        return text

    def encode_text(self, text: str) -> bytes:
        """Return `text`, a changed version of this file, in its encoding. Unchanged lines retain their bytes.

        Raises:
            GogiError: the encoding lacks a character of `text`.
        """
        try:
            content = text.encode(self.encoding)
        except UnicodeEncodeError as error:
            message = f"its encoding, {self.encoding}, lacks {text[error.start]!r}. Save it as UTF-8."
            raise GogiError(message, self.path) from None
        if self.encoding.startswith("utf"):
            return content
        # Shift_JIS has two codes for characters such as 髙, and Python writes the one that Windows does not.
        originals = {line.decode(self.encoding): line for line in self.content.splitlines(keepends=True)}
        return b"".join(originals.get(line.decode(self.encoding), line) for line in content.splitlines(keepends=True))


def read_source_text(path: Path, language: str | None = None) -> SourceText:
    with wrap_read_errors(path), open_bytes(path) as file:
        encoding = sniff_encoding(file, path, language)
        content = file.read()
    if encoding == "utf-16":  # this codec would choose a byte order of its own
        encoding = "utf-16-be" if content.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    return SourceText(path, content, encoding)


def apply_text_edits(text: str, edits: Iterable[TextEdit]) -> str:
    """Return `text` with `edits`, whose spans do not overlap."""
    segments = []
    position = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        segments += [text[position:start], replacement]
        position = end
    return "".join(segments) + text[position:]
