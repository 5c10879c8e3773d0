"""Decompression and decoding of user-supplied files."""

import codecs
import io
import lzma
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from gogi.errors import GogiError
from gogi.io.archives import TAR_SUFFIXES, open_tar_member, open_zip_member
from gogi.io.encodings import detect_encoding

MAX_LINE_LENGTH = 10_000_000
SAMPLE_BYTES = 1 << 20
COMPRESSION_SUFFIXES = (".gz", ".dz", ".xz", ".bz2", ".zip")
_SAMPLE_BLOCK_BYTES = 1 << 19
_MAX_ASCII_BLOCKS = 128
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECOMPRESSION_ERRORS = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
# Shift_JIS and EUC-JP decode these characters to different code points.
_JIS_VARIANTS = str.maketrans("～－∥￠￡￢", "〜−‖¢£¬")
_COMBINING_MARKS = "\u0300-\u036f\u3099\u309a"
_DECOMPOSED = re.compile(f"[A-Za-zÀ-ӿḀ-ỿぁ-ヾ][{_COMBINING_MARKS}]+")
_FOLDABLE = re.compile(f"[{''.join(map(chr, _JIS_VARIANTS))}{_COMBINING_MARKS}]")


def open_bytes(path: Path) -> BinaryIO:
    """Open `path` for binary reading, decompressed according to its suffix. An archive must hold one data file."""
    suffix = path.suffix.lower()
    if path.name.lower().endswith(TAR_SUFFIXES):
        return open_tar_member(path)
    if suffix not in COMPRESSION_SUFFIXES:
        return path.open("rb")
    if suffix == ".zip":
        return open_zip_member(path)
    if suffix == ".bz2":
        import indexed_bzip2  # several times as fast as the bz2 module, which smart_open uses

        path.stat()  # raises FileNotFoundError, unlike indexed_bzip2
        return cast(BinaryIO, indexed_bzip2.open(str(path), parallelization=1))
    import smart_open

    # An absolute path is never parsed as a URL. dictzip (.dz) is valid gzip.
    return cast(BinaryIO, smart_open.open(str(path.absolute()), "rb", compression=suffix.replace(".dz", ".gz")))


def get_format_suffix(path: Path) -> str:
    """Return the last suffix of `path` that is not a compression suffix, in lower case."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSION_SUFFIXES else path).suffix.lower()


def compose_accents(text: str) -> str:
    """Return `text` with NFC applied to accented letters and voiced kana only. Full NFC would change rare kanji."""
    if text.isascii() or not _FOLDABLE.search(text):
        return text
    return _DECOMPOSED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)


def normalize_characters(text: str) -> str:
    """Return `text` with composed accents, and one form of the characters that differ in Shift_JIS and EUC-JP."""
    if text.isascii() or not _FOLDABLE.search(text):
        return text
    return compose_accents(text).translate(_JIS_VARIANTS)


def list_normalized_offsets(text: str) -> list[int]:
    """Return the offset in `text` of each character of `normalize_characters(text)`, and then its length."""
    offsets: list[int] = []
    position = 0
    for match in _DECOMPOSED.finditer(text):
        mark_count = len(unicodedata.normalize("NFC", match[0])) - 1  # those that remain separate
        offsets += [*range(position, match.start() + 1), *range(match.end() - mark_count, match.end())]
        position = match.end()
    return [*offsets, *range(position, len(text) + 1)]


def check_query_text(value: object, name: str) -> str:
    """Return `value`, the argument `name` of a command or function. Raises GogiError unless it is valid text."""
    if not isinstance(value, str):
        raise GogiError(f"{name} must be text, not {value!r}. Remove or fill in the missing values.")
    if _SURROGATE.search(value):
        raise GogiError(f"{name} contains bytes that are not text in this encoding. Pass it in UTF-8.")
    return value


def sniff_encoding(file: BinaryIO, path: Path, language: str | None) -> str:
    """Return the encoding of `file`, from whole lines of its first block that is not ASCII, and rewind it."""
    for _ in range(_MAX_ASCII_BLOCKS):
        sample = file.read(_SAMPLE_BLOCK_BYTES)
        if not sample or not sample.isascii():
            break
    sample += file.read(_SAMPLE_BLOCK_BYTES)
    if len(sample) == 2 * _SAMPLE_BLOCK_BYTES:
        sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b"\r"), len(codecs.BOM_UTF8))]
    file.seek(0)
    return detect_encoding(sample, language, path)


@contextmanager
def wrap_read_errors(path: Path) -> Iterator[None]:
    """Convert I/O and decompression errors into a GogiError that names `path`."""
    try:
        yield
    except (OSError, RuntimeError, ValueError, *_DECOMPRESSION_ERRORS) as error:
        reason = getattr(error, "strerror", None) or error
        raise GogiError(
            f"can't read this file ({reason}). Check the path, and whether the file is truncated or damaged.", path
        ) from None


def read_first_bytes(path: Path, size: int) -> bytes:
    """Return the first `size` bytes of `path` after decompression."""
    with wrap_read_errors(path), open_bytes(path) as file:
        return file.read(size)


@contextmanager
def open_text(path: Path, errors: str = "surrogateescape", language: str | None = None) -> Iterator[TextIO]:
    """Open `path` decompressed and decoded, with universal newlines. Pass what is read to `check_text`.

    `errors` is the codec error handler, and `language` selects the candidate encodings.
    """
    with wrap_read_errors(path), open_bytes(path) as file:
        yield io.TextIOWrapper(file, sniff_encoding(file, path, language), errors)


def check_text(text: str, path: Path, first_line: int) -> None:
    """Raise GogiError if `text`, which starts at line `first_line` of `path`, has NUL or undecodable bytes."""
    if match := _NOT_TEXT.search(text):
        line = first_line + text.count("\n", 0, match.start())
        message = "this line contains bytes that are not text in the file's encoding. Save the file as UTF-8."
        raise GogiError(message, path, line)


def read_numbered_lines(
    path: Path, errors: str = "surrogateescape", language: str | None = None
) -> Iterator[tuple[int, str]]:
    """Yield the 1-based number and the text of each line of `path`, without its terminator.

    `errors` and `language` are as in `open_text`.

    Raises:
        GogiError: the file is unreadable, or a line is not text or reaches MAX_LINE_LENGTH.
    """
    with open_text(path, errors, language) as file:
        for line_number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), 1):
            check_text(line, path, line_number)
            if len(line) == MAX_LINE_LENGTH:
                raise GogiError(
                    f"this line has over {MAX_LINE_LENGTH:,} characters. Check the format.", path, line_number
                )
            yield line_number, line.rstrip("\r\n").lstrip("\ufeff")
