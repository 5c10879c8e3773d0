"""Decompression and decoding of user-supplied files."""

import codecs
import io
import lzma
import math
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO, TextIO, cast

import charset_normalizer

from gogi.errors import GogiError

MAX_LINE_LENGTH = 10_000_000
SAMPLE_BYTES = 1 << 20
MAX_ZIP_RATIO = 200
COMPRESSION_SUFFIXES = (".gz", ".dz", ".xz", ".bz2", ".zip")
_ZIP_RATIO_EXEMPT_BYTES = 50_000_000
_SAMPLE_BLOCK_BYTES = 1 << 19
_MAX_ASCII_BLOCKS = 128
_SINGLE_BYTE_TEXT = re.compile(rb"[\x80-\xff](?<![\x80-\xff].)(?:(?<=[a-z]{2}.)(?![\x80-\xff])|[a-z]{3})")
_MULTIBYTE_TEXT = re.compile(rb"[\x80-\xff]{3,}|\xc3[\xa0-\xbc]|\xe2\x80")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
# Shift_JIS and EUC-JP decode these characters to different code points.
_JIS_VARIANTS = str.maketrans("～－∥￠￡￢", "〜−‖¢£¬")
_COMBINING_MARKS = "\u0300-\u036f\u3099\u309a"
_DECOMPOSED = re.compile(f"[A-Za-zÀ-ӿḀ-ỿぁ-ヾ][{_COMBINING_MARKS}]+")
_FOLDABLE = re.compile(f"[{''.join(map(chr, _JIS_VARIANTS))}{_COMBINING_MARKS}]")


def open_bytes(path: Path) -> BinaryIO:
    """Open `path` for binary reading, decompressed according to its suffix. A .zip must hold exactly one file."""
    suffix = path.suffix.lower()
    if suffix not in COMPRESSION_SUFFIXES:
        return path.open("rb")
    if suffix == ".zip":
        return _open_zip_member(path)
    if suffix == ".bz2":
        import indexed_bzip2  # several times as fast as the bz2 module, which smart_open uses

        path.stat()  # raises FileNotFoundError, unlike indexed_bzip2
        return cast(BinaryIO, indexed_bzip2.open(str(path), parallelization=1))
    import smart_open

    # An absolute path is never parsed as a URL. dictzip (.dz) is valid gzip.
    return cast(BinaryIO, smart_open.open(str(path.absolute()), "rb", compression=suffix.replace(".dz", ".gz")))


def _open_zip_member(path: Path) -> BinaryIO:
    with zipfile.ZipFile(path) as archive:
        # The macOS archiver adds hidden metadata files.
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
        ]
        if len(members) != 1:
            names = ", ".join(member.filename for member in members[:5]) or "none"
            raise GogiError(f"a .zip must hold 1 file, not {len(members)} ({names}). Extract the file to read.", path)
        check_zip_expansion(members, path)
        return cast(BinaryIO, archive.open(members[0]))  # stays open after the archive is closed


def check_zip_expansion(members: Sequence[zipfile.ZipInfo], path: Path) -> None:
    """Raise GogiError if the declared sizes of `members` exceed MAX_ZIP_RATIO. Nothing is decompressed."""
    size = sum(member.file_size for member in members)
    if size > max(_ZIP_RATIO_EXEMPT_BYTES, MAX_ZIP_RATIO * sum(member.compress_size for member in members)):
        raise GogiError(
            f"this file expands to {size // 10**6:,} MB, over {MAX_ZIP_RATIO} times its size. "
            "If that is intended, save its content as uncompressed text.",
            path,
        )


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


def detect_encoding(sample: bytes, language: str | None = None) -> str:
    """Return the first candidate encoding for `language` that decodes `sample`, or UTF-8 if none does."""
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf_16"
    candidates = _list_candidate_encodings(sample, language)
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False
    )
    valid = [name for match in matches for name in match.could_be_from_charset]
    return min(valid, key=candidates.index, default="utf_8")


def _list_candidate_encodings(sample: bytes, language: str | None) -> list[str]:
    """Strictest first: short UTF-8 or EUC-JP text is often valid Shift_JIS too, but rarely the reverse.

    Windows-1252 decodes nearly any bytes, so it is excluded for multibyte text, where it would hide corruption.
    """
    multibyte_count = len(_MULTIBYTE_TEXT.findall(sample))
    if len(_SINGLE_BYTE_TEXT.findall(sample)) > multibyte_count or (
        language not in (None, "ja") and not multibyte_count
    ):
        return ["utf_8", "cp1252", "euc_jp", "cp932"]
    return ["utf_8", "euc_jp", "cp932"] if multibyte_count else ["utf_8", "euc_jp", "cp932", "cp1252"]


def _read_encoding_sample(path: Path) -> bytes:
    """Return whole lines from the first block that is not ASCII, as ASCII does not distinguish the encodings."""
    with wrap_read_errors(path), open_bytes(path) as file:
        for _ in range(_MAX_ASCII_BLOCKS):
            sample = file.read(_SAMPLE_BLOCK_BYTES)
            if not sample or not sample.isascii():
                break
        sample += file.read(_SAMPLE_BLOCK_BYTES)
    if len(sample) < 2 * _SAMPLE_BLOCK_BYTES:
        return sample
    return sample[: max(sample.rfind(b"\n"), sample.rfind(b"\r"), len(codecs.BOM_UTF8))]


@contextmanager
def wrap_read_errors(path: Path) -> Iterator[None]:
    """Convert I/O and decompression errors into a GogiError that names `path`."""
    try:
        yield
    except (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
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

    `errors` is the codec error handler, and `language` orders the candidate encodings.
    """
    encoding = detect_encoding(_read_encoding_sample(path), language)
    with wrap_read_errors(path), io.TextIOWrapper(open_bytes(path), encoding, errors) as file:
        yield file


def check_text(text: str, path: Path, first_line: int) -> None:
    """Raise GogiError if `text`, which starts at line `first_line` of `path`, has NUL or undecodable bytes."""
    if match := _NOT_TEXT.search(text):
        line = first_line + text.count("\n", 0, match.start())
        raise GogiError("this line contains bytes that are not text. Save it as UTF-8.", path, line)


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
