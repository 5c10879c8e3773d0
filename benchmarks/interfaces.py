"""Time each command, and its Python and web counterparts, on the finished run in the working directory."""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import requests

import gogi
from gogi.io.formats import read_columns

_COMMAND = [sys.executable, "-c", "from gogi.cli import main; main()"]
_QUERY_COUNT = 1000
Calls = Iterator[tuple[str, Callable[[], object]]]


def main() -> None:
    argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__).parse_args()
    rows = zip(
        *read_columns(Path("results/dictionary/senses.parquet"), "sense_id", "headword", "definition"), strict=True
    )
    senses = random.Random(0).choices([row for row in rows if row[1] and 20 < len(row[2]) < 200], k=_QUERY_COUNT)
    texts = [definition for *_, definition in senses]
    with tempfile.TemporaryDirectory() as directory:
        calls = _list_commands(texts, Path(directory)), _list_python_calls(texts), _list_requests(texts, senses[0][0])
        for interface, named_calls in zip(("command", "Python", "web"), calls, strict=True):
            for name, call in named_calls:
                start_time = time.perf_counter()
                call()
                print(f"{interface}\t{name}\t{time.perf_counter() - start_time:.3f}", flush=True)


def _list_commands(texts: list[str], directory: Path) -> Calls:
    """Each is a new process. `audit` reuses its table if that is current."""
    (queries := directory / "queries.txt").write_text("\n".join(texts), "utf-8")
    commands = {"run -n": ["run", "-n"], "runs": ["runs"], "clean": ["clean", "--setting", "B12345"]}
    for name in ("place", "search", "disambiguate"):
        commands |= {name: [name, "--", texts[0]], f"{name}, {len(texts):,}": [name, "--file", queries]}
    commands |= {"audit": ["audit"], "decisions": ["decisions"]}
    commands |= {f"correct, {suffix}": ["correct", directory / f"corrected.{suffix}"] for suffix in ("csv", "xlsx")}
    for name, arguments in commands.items():
        yield name, partial(subprocess.run, [*_COMMAND, *arguments], check=True, capture_output=True)


def _list_python_calls(texts: list[str]) -> Calls:
    """Each model is loaded, and has answered one query."""
    model, searcher, disambiguator = gogi.load_model(), gogi.load_searcher(), gogi.load_disambiguator()
    functions = {
        "place": model.place,
        "search": searcher.search_descriptions,
        "disambiguate": disambiguator.disambiguate_sentences,
    }
    for name, function in functions.items():
        list(function(texts[-1:]))
        for label, queries in ((name, texts[:1]), (f"{name}, {len(texts):,}", texts)):
            yield label, lambda function=function, queries=queries: list(function(queries))


def _list_requests(texts: list[str], sense_id: str) -> Calls:
    """Each request but the upload is sent twice, and the second is timed."""
    with subprocess.Popen([*_COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        url, token = re.search(r"(http://\S+/)\?token=(\S+)", server.stdout.readline()).groups()
        session = requests.Session()
        session.headers["Authorization"] = f"token {token}"
        session.trust_env = False  # no proxy

        def send_request(method: str, route: str, **options: object) -> None:
            session.request(method, f"{url}api/{route}", **options).raise_for_status()

        calls = {
            "place": partial(send_request, "POST", "place", json={"text": texts[0]}),
            "search": partial(send_request, "GET", "search", params={"text": texts[0]}),
            "disambiguate": partial(send_request, "POST", "disambiguate", json={"text": texts[0]}),
            "browse": partial(send_request, "GET", "children"),
            "sense": partial(send_request, "GET", "sense", params={"sense_id": sense_id}),
            "edit": partial(send_request, "POST", "edit", json={"setting": "A", "pattern": "（[^）]*）"}),
            "findings": partial(send_request, "GET", "audit", params={"kind": "duplicate"}),
        }
        try:
            for name, call in calls.items():
                call()
                yield name, call
            upload = {"params": {"name": "queries.txt"}, "data": "\n".join(texts).encode()}
            yield f"place, {len(texts):,}", partial(send_request, "POST", "place-file", **upload)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
