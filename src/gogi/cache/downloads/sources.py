"""Downloads the sources that resources/sources.toml pins into the user's cache, and a config's URLs to a path."""

import logging
import shutil
import tarfile
import tomllib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import platformdirs
from filelock import FileLock

from gogi.cache.content_hash import compute_content_hash
from gogi.cache.downloads.conda_forge import get_channel_url, get_request_options, read_conda_config
from gogi.cache.downloads.urls import write_download_manifest
from gogi.cache.fingerprint import compute_digest
from gogi.cache.user_cache import create_cache_directory
from gogi.devices.hardware import count_usable_cores
from gogi.errors import GogiError
from gogi.installation import WORKFLOW_ROOT

logger = logging.getLogger(__name__)

SOURCES_FILE = WORKFLOW_ROOT / "resources" / "sources.toml"
PARTIAL_DOWNLOADS = Path(".snakemake/gogi-partial-downloads")


@dataclass(frozen=True)
class PackageSource:
    """A conda-forge package. The field names are the keys of an `archives` table in sources.toml."""

    package: str
    version: str
    build: str
    platform: str
    sha256: str
    root: str  # the directory in the archive to which `directories` are relative
    directories: list[str]  # the directories to extract
    suffix: str
    alternative: str  # the offline alternative, for the error message of a failed download


def get_source(name: str) -> PackageSource:
    """Return the package that sources.toml pins as `archives.{name}`."""
    return PackageSource(**_read_sources_section("archives")[name])


def list_credits(names: list[str]) -> list[dict[str, str]]:
    """Return the `title`, `makers` and `licence` of each of `names` that has a `credits` table in sources.toml."""
    return [credit for name, credit in _read_sources_section("credits").items() if name in names]


def _read_sources_section(section: str) -> Any:
    return tomllib.loads(SOURCES_FILE.read_text("utf-8"))[section]


def fetch_package(source: PackageSource) -> Path:
    """Return the directory of the files of `source`, which is downloaded and extracted atomically on first use.

    Raises a GogiError if the download fails.
    """
    package_directory = platformdirs.user_cache_path("gogi") / f"{source.package}-{source.sha256[:12]}"
    output_directory = package_directory / compute_digest(source.root, source.directories)[:8]
    if output_directory.is_dir():
        return output_directory
    create_cache_directory(package_directory)
    with FileLock(package_directory / "lock"):
        if not output_directory.is_dir():
            archive = package_directory / f"archive{source.suffix}"
            temporary_directory = package_directory / "unfinished"
            shutil.rmtree(temporary_directory, ignore_errors=True)
            try:
                if not archive.is_file():
                    _download_archive(source, archive, package_directory / "partial")
                logger.info(f"extracting {source.package} into {package_directory}")
                _extract_archive(source, archive, temporary_directory / "files")
                (temporary_directory / "files").replace(output_directory)
            finally:
                shutil.rmtree(temporary_directory, ignore_errors=True)
    return output_directory


def get_package_url(source: PackageSource, conda_config: dict[str, Any]) -> str:
    """Return the URL of the archive of `source` on the conda-forge mirror that `conda_config` selects."""
    file_name = f"{source.package}-{source.version}-{source.build}{source.suffix}"
    return f"{get_channel_url(conda_config)}/{source.platform}/{file_name}"


def fetch_files(name: str) -> Path:
    """Return the directory of the files that sources.toml pins as `files.{name}`, and download any that are missing.

    A file appears only after its checksum is verified. Raises a GogiError if a download fails.
    """
    source = _read_sources_section("files")[name]
    directory = platformdirs.user_cache_path("gogi") / f"{name}-{compute_digest(source['sha256'])[:12]}"
    for path, sha256 in source["sha256"].items():
        if not (file := directory / PurePosixPath(path).name).is_file():
            create_cache_directory(directory)
            with FileLock(directory.with_suffix(".lock")):
                if not file.is_file():
                    url = source["url"] + path
                    _download_with_user_error(
                        name, source["alternative"], url, file, directory / f".{file.name}", sha256
                    )
    return directory


def download_url(url: str, file: Path, contact: str | None = None) -> None:
    """Download `url`, which has no pinned checksum, to `file`, and write its download manifest.

    `contact` is added to the User-Agent header. Raises a GogiError if the download fails.
    """
    logger.info(f"downloading {url}")
    alternative = "download it manually and replace the URL in the config with the file's path"
    _download_with_user_error(url, alternative, url, file, PARTIAL_DOWNLOADS / compute_digest(url), contact=contact)
    write_download_manifest(file, url, compute_content_hash(file))


def _download_archive(source: PackageSource, archive: Path, partial_directory: Path) -> None:
    logger.info(f"downloading {source.package} {source.version} from conda-forge")
    conda_config = read_conda_config()
    url, request_options = get_package_url(source, conda_config), get_request_options(conda_config)
    _download_with_user_error(
        source.package, source.alternative, url, archive, partial_directory, source.sha256, request_options
    )


def _download_with_user_error(
    name: str,
    alternative: str,
    url: str,
    file: Path,
    partial_directory: Path,
    sha256: str | None = None,
    request_options: dict[str, Any] | None = None,
    contact: str | None = None,
) -> None:
    from gogi.cache.downloads.http import DownloadError, download_file

    try:
        download_file(url, file, partial_directory, sha256, contact, request_options)
    except DownloadError as error:
        raise GogiError(
            f"couldn't download {name} ({error}). Check the connection and run again, or {alternative}."
        ) from None


def _extract_archive(source: PackageSource, archive: Path, output_directory: Path) -> None:
    if source.suffix == ".conda":
        from rattler.package_streaming import extract

        extraction_directory = output_directory.with_name("whole")
        extract(archive, extraction_directory)
        for directory in source.directories:
            (output_directory / directory).parent.mkdir(parents=True, exist_ok=True)
            (extraction_directory / source.root / directory).replace(output_directory / directory)
        return
    import indexed_bzip2

    required_prefixes = tuple(f"{source.root}/{directory}/" for directory in source.directories)
    with (
        indexed_bzip2.open(str(archive), parallelization=count_usable_cores()) as stream,
        tarfile.open(fileobj=stream, mode="r|") as tar_file,
    ):
        for member in tar_file:
            if member.name.startswith(required_prefixes) and member.isfile():
                relative_path = PurePosixPath(member.name).relative_to(source.root)
                tar_file.extract(member.replace(name=str(relative_path)), output_directory, filter="data")
