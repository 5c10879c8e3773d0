"""Creates directories in the user's cache directory."""

from pathlib import Path

from gogi.errors import GogiError


def create_cache_directory(directory: Path) -> None:
    """Raises GogiError if that is impossible, as when HOME is not a writable directory."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = f"can't create this cache ({error.strerror}). Set HOME or XDG_CACHE_HOME to a writable directory."
        raise GogiError(message, directory) from None
