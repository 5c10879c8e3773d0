"""Opens the one data file of a .zip or .tar archive."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from gogi.errors import GogiError

MAX_COMPRESSION_RATIO = 200
TAR_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
_RATIO_EXEMPT_BYTES = 50_000_000
_DOCUMENT_SUFFIXES = (".tei", ".xml")  # a release has one such file, beside its licence, README and schemas


def open_zip_member(path: Path) -> BinaryIO:
    with zipfile.ZipFile(path) as archive:
        name = _select_member([member.filename for member in archive.infolist() if not member.is_dir()], path)
        check_zip_expansion([archive.getinfo(name)], path)
        return cast(BinaryIO, archive.open(name))  # stays open after the archive is closed


def open_tar_member(path: Path) -> BinaryIO:
    """Return a temporary copy of the data file, because a compressed archive is slow to seek in."""
    with tarfile.open(path) as archive:
        names = []
        for member in archive:  # each size is checked before that member is decompressed
            _check_expansion(member.offset_data + member.size, path.stat().st_size, path)
            names += [member.name] * member.isfile()
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        shutil.copyfileobj(cast(BinaryIO, archive.extractfile(_select_member(names, path))), copy)
    copy.seek(0)
    return copy


def check_zip_expansion(members: Sequence[zipfile.ZipInfo], path: Path) -> None:
    """Raise GogiError if the declared sizes of `members` exceed MAX_COMPRESSION_RATIO. Nothing is decompressed."""
    size = sum(member.file_size for member in members)
    _check_expansion(size, sum(member.compress_size for member in members), path)


def _check_expansion(size: int, compressed_size: int, path: Path) -> None:
    if size > max(_RATIO_EXEMPT_BYTES, MAX_COMPRESSION_RATIO * compressed_size):
        raise GogiError(
            f"this file expands to {size // 10**6:,} MB, over {MAX_COMPRESSION_RATIO} times its size. "
            "If that is intended, save its content as uncompressed text.",
            path,
        )


def _select_member(all_names: Sequence[str], path: Path) -> str:
    names = [name for name in all_names if not PurePosixPath(name).name.startswith(".")]  # macOS adds hidden files
    groups = ([name for name in names if name.lower().endswith(suffix)] for suffix in _DOCUMENT_SUFFIXES)
    names = next(filter(None, groups), names)
    if len(names) != 1:
        listing = ", ".join(names[:5]) or "none"
        raise GogiError(f"an archive must hold 1 file, not {len(names)} ({listing}). Extract the file to read.", path)
    return names[0]
