"""Downloads a file over HTTP, with retries and resumption."""

import json
import logging
import shutil
import time
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests
import urllib3

from gogi import progress
from gogi.cache.content_hash import compute_content_hash
from gogi.version import VERSION

logger = logging.getLogger(__name__)

BACKOFF_SECONDS = (1, 2, 4, 8, 16)  # before each consecutive retry that has received no new data
_MAX_RETRY_AFTER_SECONDS = 120
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 20
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)


class DownloadError(Exception):
    """The message gives the cause and omits the URL, which can hold a mirror's credentials."""


class _TransientError(DownloadError):
    def __init__(self, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def download_file(
    url: str,
    path: Path,
    partial_directory: Path,
    sha256: str | None = None,
    contact: str | None = None,
    request_options: Mapping[str, Any] | None = None,
) -> None:
    """Download `url` to `path`, which appears only once it is complete and matches `sha256`, if given.

    `partial_directory` belongs to this URL. It holds the bytes received so far, and is deleted on success.
    `contact` is added to the User-Agent header, and `request_options` are passed to `requests.get`.
    Raises a DownloadError on a permanent HTTP error, on a checksum mismatch, or after the last retry.
    """
    partial_directory.mkdir(parents=True, exist_ok=True)
    transfer = _Transfer(url, partial_directory, contact, request_options or {})
    if not (sha256 or transfer.validator):  # nothing would detect a file that changed since the earlier process
        transfer.file.unlink(missing_ok=True)
    failure_count, max_size = 0, transfer.size
    while True:
        try:
            transfer.download_remaining_bytes()
            break
        except _TransientError as error:
            if transfer.size > max_size:
                failure_count, max_size = 0, transfer.size
            if failure_count == len(BACKOFF_SECONDS):
                raise
            delay = max(BACKOFF_SECONDS[failure_count], min(error.retry_after, _MAX_RETRY_AFTER_SECONDS))
            logger.warning(f"download failed ({error}); retrying in {delay} s")
            time.sleep(delay)
            failure_count += 1
    try:
        if sha256 and (actual := compute_content_hash(transfer.file)) != sha256:
            raise DownloadError(f"its SHA256 is {actual}, expected {sha256}")
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(transfer.file, path)
    finally:
        shutil.rmtree(partial_directory)


class _Transfer:
    """A partial file, with the validator (ETag or Last-Modified) and total size of the response that began it."""

    def __init__(self, url: str, directory: Path, contact: str | None, request_options: Mapping[str, Any]) -> None:
        self.url, self.request_options = url, request_options
        self.file, self.metadata_file = directory / "data", directory / "metadata.json"
        self.user_agent = f"gogi/{VERSION} ({contact or 'dictionary research workflow'})"
        try:
            self.validator, self.total_size = json.loads(self.metadata_file.read_bytes())
        except (FileNotFoundError, ValueError):
            self.validator, self.total_size = None, None

    @property
    def size(self) -> int:
        return self.file.stat().st_size if self.file.exists() else 0

    def download_remaining_bytes(self) -> None:
        """Append the missing bytes to the partial file, with one request."""
        offset = self.size if self.total_size and self.size < self.total_size else 0
        headers = {"User-Agent": self.user_agent, "Accept-Encoding": "identity"}
        if offset:
            headers |= {"Range": f"bytes={offset}-", "If-Range": self.validator}
        try:
            with requests.get(
                self.url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS, **self.request_options
            ) as response:
                self._start_response(response, offset)
                total_megabytes = self.total_size / 1e6 if self.total_size else None
                with self.file.open("ab") as file:
                    while chunk := response.raw.read1(_CHUNK_BYTES):
                        file.write(chunk)
                        file.flush()
                        progress.update("downloading (MB)", file.tell() / 1e6, total_megabytes)
        except (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError) as error:
            raise _TransientError(type(error).__name__) from None
        except requests.RequestException as error:
            raise DownloadError(type(error).__name__) from None
        if self.total_size and self.size != self.total_size:
            raise _TransientError(f"received {self.size:,} of {self.total_size:,} bytes")

    def _start_response(self, response: requests.Response, offset: int) -> None:
        """Check the status, and truncate the partial file unless the response continues it."""
        status, headers = response.status_code, response.headers
        if status in _TRANSIENT_STATUSES:
            retry_after = headers.get("Retry-After", "")
            raise _TransientError(f"HTTP {status}", int(retry_after) if retry_after.isdecimal() else 0)
        if offset and status in (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):
            content_range = headers.get("Content-Range", "")
            if not (content_range.startswith(f"bytes {offset}-") and content_range.endswith(f"/{self.total_size}")):
                self.file.unlink()
                raise _TransientError("the file changed on the server")
            return
        if status != HTTPStatus.OK:
            raise DownloadError(f"HTTP {status} {response.reason}")
        self.file.write_bytes(b"")
        etag, length = headers.get("ETag", "W/"), headers.get("Content-Length", "")
        self.validator = headers.get("Last-Modified") if etag.startswith("W/") else etag  # If-Range takes no weak ETag
        self.total_size = int(length) if length.isdecimal() else None
        self.metadata_file.write_text(json.dumps([self.validator, self.total_size]))
