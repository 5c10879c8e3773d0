"""Files that a config names by URL. Each is downloaded once into the working directory, with a download manifest."""

import json
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from gogi.cache.fingerprint import compute_digest

DOWNLOAD_DIRECTORY = Path("downloads")


def get_local_path(path_or_url: Path | str) -> Path:
    """Return `path_or_url` if it is a path, or else its download path, whose suffixes identify the compression."""
    if isinstance(path_or_url, Path):
        return path_or_url
    name = PurePosixPath(unquote(urlsplit(path_or_url).path)).name
    safe_name = "".join(
        character if character.isalnum() or character in "._-" else "_" for character in name[-100:]
    ).lstrip(".")
    return DOWNLOAD_DIRECTORY / compute_digest(path_or_url)[:8] / (safe_name or "file")


def get_download_manifest_path(file: Path) -> Path:
    """Return the path of the download manifest of `file`."""
    return file.with_name(f"{file.name}.receipt.json")


def write_download_manifest(file: Path, url: str, sha256: str) -> None:
    """Record the `url`, `sha256` and download date of `file`, because the content at a URL can change."""
    manifest = {"address": url, "date": datetime.now(UTC).isoformat(timespec="seconds"), "sha256": sha256}
    get_download_manifest_path(file).write_text(json.dumps(manifest, indent=1) + "\n")
