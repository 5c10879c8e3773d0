"""Resolves an encoder's name to a local directory. This is the only module that accesses the Hugging Face Hub."""

import logging
from pathlib import Path

from pydantic import BaseModel

from gogi.embeddings.transformer.files import (
    FILE_PATTERNS,
    compute_encoder_digest,
    list_modules,
    validate_encoder_files,
)
from gogi.errors import GogiError

CONFIG_KEYS = "`transformer.name` or `hierarchy.encoder.transformer`"
MISSING_LIBRARY = "a pretrained transformer requires sentence-transformers: pip install sentence-transformers"


class EncoderSource(BaseModel):
    """The content of the encoder manifest, which compute jobs read instead of accessing the network."""

    directory: Path
    revision: str | None  # the commit on the Hub; None for a user's directory
    digest: str


def resolve_encoder(name: str, revision: str | None = None, offline: bool = False) -> EncoderSource:
    """Return the directory `name`, or else the Hub's model `name` at `revision` (by default the latest).

    A Hub model is downloaded into the Hugging Face cache, unless `offline`.
    Raises GogiError if the encoder is unavailable, or is not safe to load.
    """
    if Path(name).is_dir():
        directory, revision = Path(name).absolute(), None
    else:
        directory = _download_snapshot(name, revision, offline)
        revision = directory.name
    validate_encoder_files(directory)
    return EncoderSource(directory=directory, revision=revision, digest=compute_encoder_digest(directory))


def resolve_cached_encoder(name: str, revision: str | None = None, expected_digest: str | None = None) -> EncoderSource:
    """As `resolve_encoder`, but access the network only if the cached copy is missing or incomplete."""
    try:
        source = resolve_encoder(name, revision, offline=True)
        if source.revision is None or expected_digest in (None, source.digest):
            return source
    except GogiError:
        if Path(name).is_dir():
            raise
    return resolve_encoder(name, revision)


def relocate_encoder(stored_name: str, configured_name: str | None) -> str:
    """Return the encoder's name in a stored model, or the one in the user's config if its directory has moved."""
    has_moved = Path(stored_name).is_absolute() and not Path(stored_name).is_dir()
    return configured_name if has_moved and configured_name else stored_name


def read_encoder_manifest(path: Path) -> EncoderSource:
    """Return the manifest in `path`.

    Raises GogiError if the encoder's files were removed or changed after the manifest was written.
    """
    source = EncoderSource.model_validate_json(path.read_bytes())
    if not source.directory.is_dir() or compute_encoder_digest(source.directory) != source.digest:
        raise GogiError(
            f"the encoder in {source.directory} is missing or has changed. Delete this file and run again. "
            "On a cluster, that directory (for a Hub model, HF_HOME) must be on a shared file system.",
            path,
        )
    return source


def _download_snapshot(name: str, revision: str | None, offline: bool) -> Path:
    try:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils.tqdm import disable_progress_bars
    except ImportError:
        raise GogiError(MISSING_LIBRARY) from None
    disable_progress_bars()
    # It warns about each module directory without files, which is normal for Normalize.
    logging.getLogger(snapshot_download.__module__).setLevel(logging.ERROR)

    def download_files(commit: str | None, prefix: str, patterns: list[str]) -> Path:
        try:
            snapshot = snapshot_download(
                name,
                revision=commit,
                local_files_only=offline,
                allow_patterns=[prefix + pattern for pattern in patterns],
                ignore_patterns=[f"{prefix}*/*"],  # `*` also matches a slash
            )
        except Exception as error:  # the client also raises the exception types of its HTTP library
            reason = " ".join(str(error).split())[:300]
            raise GogiError(
                f"the encoder `{name}` is not a directory, and cannot be downloaded from Hugging Face ({reason}). "
                f"Check {CONFIG_KEYS}, and the network connection; a gated model requires HF_TOKEN."
            ) from None
        return Path(snapshot)

    # The first call resolves the revision, so that all files come from one commit.
    directory = download_files(revision, "", ["modules.json", "config.json"])
    for subdirectory in sorted({"", *(subdirectory for _, subdirectory in list_modules(directory))}):
        download_files(directory.name, subdirectory and f"{subdirectory}/", FILE_PATTERNS)
    return directory
