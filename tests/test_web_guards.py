"""What the web app refuses."""

import http.client

import psutil
import pytest
import requests
from web_server import Server

from gogi.cli import main
from gogi.errors import GogiError
from gogi.inference import edit_preview

pytestmark = pytest.mark.xdist_group("workbench")


@pytest.fixture(scope="module")
def server(workbench_run):
    yield (server := Server(workbench_run))
    server.kill_process()


def test_server_listens_on_the_loopback_address_alone(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert [tuple(item.laddr) for item in connections if item.status == "LISTEN"] == [("127.0.0.1", server.port)]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "example.com"}, 400),
        ({"Host": "127.0.0.1.example.com"}, 400),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
    ids=str,
)
def test_host_and_origin_are_checked(server, headers, expected):
    assert server.send_request("POST", "api/place", json={"text": "水"}, headers=headers).status_code == expected
    assert server.send_request("GET", "api/run", headers=headers).status_code == expected


def test_every_request_requires_the_printed_token(server):
    session = requests.Session()
    session.trust_env = False
    routes = [
        ("GET", ""),
        ("GET", "api/run"),
        ("GET", "report"),
        ("GET", "api/export/corrected.csv"),
        ("POST", "api/undo"),
    ]
    for query in ("", "?token=", "?token=é", f"?token={server.token[:-1]}"):
        assert {session.request(method, server.url + path + query).status_code for method, path in routes} == {403}
    assert len(server.token) == 48
    assert session.get(f"{server.url}?token={server.token}").status_code == 200
    assert session.get(f"{server.url}api/run").status_code == 200  # by its cookie


def test_oversized_upload_is_refused_before_its_body_is_sent(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request(
        "POST",
        "/api/place-file?name=a.csv",
        headers={"Content-Length": str(6 << 20), "Authorization": f"token {server.token}"},
    )
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        ("api/place-file?name=a.csv", {"data": iter([b"a"])}, "Content-Length"),
        ("api/place-file?name=a.csv.gz", {"data": b"a"}, "cannot be uploaded"),
        ("api/place-file?name=a.txt", {"data": b"a\n" * 5001}, "over 5,000 rows"),
        ("api/place-file?name=../mine.csv", {"data": b"headword,definition\na,\n"}, "../mine.csv, line 2"),
        ("api/place", {"json": {"text": "a" * 20_001}}, "over 20,000 characters"),
        ("api/place", {"json": {"text": "\ud800"}}, "`text`"),
        ("api/edit", {"json": {"setting": "../A", "pattern": "a"}}, "no setting"),
        ("api/edit", {"json": {"setting": "A", "pattern": "("}}, "is invalid"),
        ("api/decide", {"json": {"key": ["duplicate", "a", "b", ""], "verdict": "accepted"}}, "no such suggestion"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_request_gets_a_message(server, path, options, expected):
    response = server.send_request("POST", path, **options)
    assert 400 <= response.status_code < 500
    assert expected in response.json()["error"]


def test_no_file_outside_the_app_is_served(server):
    paths = ["%2e%2e/server.py", "results/manifest.json", "docs", "openapi.json"]
    assert [server.send_request("GET", path).status_code for path in paths] == [404] * 4


def test_exponential_pattern_is_stopped(workbench_run, monkeypatch):
    monkeypatch.setattr(edit_preview, "TIMEOUT_SECONDS", 3)
    paths = (workbench_run / "results" / name / "senses.parquet" for name in ("dictionary", "cleaned/A"))
    with pytest.raises(GogiError, match="took over 3 seconds"):
        edit_preview.preview_edit(*paths, r"(.*)*\d{9}", "")


def test_port_in_use_names_the_option(server, workbench_run):
    with pytest.raises(SystemExit, match="--port"):
        main(["serve", "--port", str(server.port), "--results", str(workbench_run / "results")])
