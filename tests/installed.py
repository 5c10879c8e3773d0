"""Fixtures: gogi from its wheel, and a run of it on a user-supplied table, dump and vectors."""

import bz2
import os
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest
from examples import ROOT, SAMPLE
from hatchling.builders.wheel import WheelBuilder

import gogi

HOSTILE = r"=1+1 <script>console.error(1)</script> a & b 50% \input{x}"
CONFIG = """
dictionary: {format: table, path: "辞書 1.csv", placeholders: true}
corpus: {path: "http://127.0.0.1:%d/dump.xml.bz2", shards: 2}
cleaning:
  run: [mine]
  settings: {mine: {base: B12, edits: [tidy]}}
  edits: {tidy: {file: edits.py}}
vectors: {run: [glove, own], glove: {min_count: 1, dimensions: 8}, pretrained: {own: {path: own.vec}}}
hierarchy: {models: [dual], splits: [headword], headwords_in_text: true, encoder: {hidden: 8}, dual: {epochs: 2}}
similarity: {datasets: []}
"""


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    site_directory = tmp_path_factory.mktemp("site")
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(site_directory), versions=["standard"]))
    zipfile.ZipFile(wheel).extractall(site_directory)
    environment = os.environ | {"PYTHONPATH": str(site_directory), "NO_PROXY": "127.0.0.1"}

    def run_gogi(directory, *arguments):
        command = [sys.executable, "-c", "from gogi.cli import main; main()", *arguments]
        result = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
        assert str(ROOT / "rules") not in result.stdout + result.stderr
        return result.returncode, result.stdout + result.stderr

    return run_gogi


@pytest.fixture(scope="session")
def own_run(installed, tmp_path_factory):
    directory, server_directory = tmp_path_factory.mktemp("作業 directory"), tmp_path_factory.mktemp("server")
    senses, parents = (sample := gogi.read_dictionary(SAMPLE, "iwanami")).senses, dict(sample.edges)
    rows = [(sense.sense_id, sense.headword, sense.definition, parents.get(sense.sense_id)) for sense in senses]
    rows += [(f"x{index}", "罠", HOSTILE, None) for index in range(9)]
    table = pd.DataFrame(rows, columns=["Sense ID", "Headword", "Definition", "Parent ID"])
    table.to_csv(directory / "辞書 1.csv", sep=";", index=False, encoding="utf-16")
    lines = SAMPLE.with_name("corpus.txt").read_text("utf-8").split()
    pages = "".join(f"<page><revision><text>{{{{箱}}}}{line}</text></revision></page>" for line in lines)
    (server_directory / "dump.xml.bz2").write_bytes(bz2.compress(f"<mediawiki>{pages}</mediawiki>".encode()))
    (directory / "own.vec").write_text("3 2\nの 1 0\nを 0 1\n。 1 1\n", "utf-8")
    (directory / "edits.py").write_text("def tidy(sense):\n    return sense.definition.replace('※', '')\n", "utf-8")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=server_directory)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        (directory / "config.yaml").write_text(CONFIG % server.server_port, "utf-8")
        status, output = installed(directory, "run")
        server.shutdown()
    assert status == 0, output
    return directory
