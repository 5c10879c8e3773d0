import hashlib
import io
import os
import random
import signal
import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from runs import run_snakemake, start_snakemake, wait_for_run, wait_until

import gogi
from gogi.cache.downloads import http, sources
from gogi.cache.downloads.urls import get_local_path
from gogi.errors import GogiError


class MirrorHandler(BaseHTTPRequestHandler):
    """Serves `server.body`, after one failing response for each item of `server.failure_modes`."""

    def do_GET(self):
        server = self.server
        server.requests.append((self.path, dict(self.headers)))
        failure_mode = server.failure_modes.pop(0) if server.failure_modes else None
        if isinstance(failure_mode, int):
            self.send_error(failure_mode)
            return
        if failure_mode == "replace":
            server.body = server.body[::-1]
        etag = f'"{hashlib.sha256(server.body).hexdigest()}"'
        is_range = self.headers["Range"] and self.headers["If-Range"] == etag and failure_mode != "ignore range"
        offset = int(self.headers["Range"][6:-1]) if is_range else 0
        self.send_response(206 if is_range else 200)
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(server.body) - offset))
        if is_range:
            self.send_header("Content-Range", f"bytes {offset}-{len(server.body) - 1}/{len(server.body)}")
        self.end_headers()
        self.wfile.write(server.body[offset : offset + 20_000 if failure_mode in ("truncate", "stall") else None])
        if failure_mode == "stall":
            server.is_closed.wait(120)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, write, tmp_path):
    """A conda mirror on loopback with one small package."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
        for name, data in (("required/a.txt", b"ok"), ("other/b.txt", random.Random(0).randbytes(200_000))):
            member = tarfile.TarInfo(f"lib/data/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    with ThreadingHTTPServer(("127.0.0.1", 0), MirrorHandler) as httpd:
        httpd.body, httpd.requests, httpd.failure_modes, httpd.is_closed = buffer.getvalue(), [], [], threading.Event()
        httpd.url, sha256 = f"http://127.0.0.1:{httpd.server_port}", hashlib.sha256(httpd.body).hexdigest()
        httpd.source = sources.PackageSource(
            "toy", "1", "0", "noarch", sha256, "lib/data", ["required"], ".tar.bz2", "x"
        )
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("CONDARC", str(write(f"mirrored_channels: {{conda-forge: ['{httpd.url}/m']}}", "condarc")))
        monkeypatch.setattr(http, "BACKOFF_SECONDS", (0, 0))
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.is_closed.set()
        httpd.shutdown()


def list_file_names(directory):
    return sorted(file.name for file in directory.rglob("*") if file.is_file() and not file.name.endswith("lock"))


def list_ranges(server):
    return [headers.get("Range") for _, headers in server.requests]


def test_archive_is_fetched_once_from_the_mirror_and_only_required_files_are_unpacked(server, tmp_path):
    assert (sources.fetch_package(server.source) / "required" / "a.txt").read_text() == "ok"
    assert list_file_names(tmp_path / "cache") == ["a.txt", "archive.tar.bz2"]
    assert (sources.fetch_package(replace(server.source, directories=["other"])) / "other" / "b.txt").exists()
    assert [path for path, _ in server.requests] == ["/m/noarch/toy-1-0.tar.bz2"]


def test_download_retries_and_resumes_for_as_long_as_it_progresses(server):
    server.failure_modes = [503, "truncate", 429, "truncate", "truncate", "truncate"]
    assert (sources.fetch_package(server.source) / "required" / "a.txt").read_text() == "ok"
    assert list_ranges(server) == [None, None, *(f"bytes={size}0000-" for size in (2, 2, 4, 6, 8))]


@pytest.mark.parametrize("failure_mode", ["replace", "ignore range"])
def test_download_restarts_when_the_response_does_not_continue_it(server, failure_mode):
    server.failure_modes = ["truncate", failure_mode]
    sources.download_url(server.url, Path("file"))
    assert Path("file").read_bytes() == server.body


@pytest.mark.parametrize(("status", "request_count"), [(503, 3), (404, 1)])
def test_persistent_failure_names_the_status(server, tmp_path, status, request_count):
    server.failure_modes = [status] * 9
    with pytest.raises(GogiError, match=f"couldn't download toy .HTTP {status}"):
        sources.fetch_package(server.source)
    assert (len(server.requests), list_file_names(tmp_path / "cache")) == (request_count, [])


def test_checksum_mismatch_is_rejected(server, tmp_path):
    with pytest.raises(GogiError, match="SHA256"):
        sources.fetch_package(replace(server.source, sha256="0" * 64))
    assert list_file_names(tmp_path / "cache") == []


def test_individual_files_are_fetched_once_and_verified(server, monkeypatch, tmp_path):
    source = {"url": f"{server.url}/", "alternative": "x", "sha256": {"in/a.tsv": "0" * 64}}
    monkeypatch.setattr(sources, "_read_sources_section", lambda section: {"toy": source})
    with pytest.raises(GogiError, match="couldn't download toy"):
        sources.fetch_files("toy")
    assert list_file_names(tmp_path / "cache") == []
    source["sha256"]["in/a.tsv"] = server.source.sha256
    assert sources.fetch_files("toy") == sources.fetch_files("toy")
    assert (list_file_names(tmp_path / "cache"), len(server.requests)) == (["a.tsv"], 2)


def test_terminated_download_resumes_in_the_next_run_and_leaves_nothing_else(server, tmp_path):
    server.failure_modes, url = ["stall"], f"{server.url}/corpus.bz2"
    config = {"corpus": {"path": url}, "contact": "me@example.org"}
    wrapper = ["sh", "-c", 'umask 027; exec "$@"', "sh"]
    process = start_snakemake(tmp_path, str(get_local_path(url)), config=config, wrapper=wrapper)
    wait_until(lambda: [file for file in tmp_path.glob(".snakemake/*/*/data") if file.stat().st_size == 20_000])
    os.killpg(process.pid, signal.SIGTERM)
    wait_for_run(process)
    assert list_file_names(tmp_path / "downloads") == []

    assert run_snakemake(tmp_path, str(get_local_path(url)), config=config, wrapper=wrapper).status == 0
    assert (get_local_path(url).read_bytes(), get_local_path(url).stat().st_mode & 0o777) == (server.body, 0o640)
    assert list_ranges(server) == [None, "bytes=20000-"]
    assert server.requests[0][1]["User-Agent"] == f"gogi/{gogi.__version__} (me@example.org)"
    assert list_file_names(tmp_path / "downloads") == ["corpus.bz2", "corpus.bz2.receipt.json"]
    assert list_file_names(tmp_path / sources.PARTIAL_DOWNLOADS) == []
