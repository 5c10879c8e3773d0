"""Pretrained encoders in the workflow, from a directory and from a local mock of the Hugging Face Hub."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from runs import QUICK, merge_configs, run_snakemake

pytest.importorskip("sentence_transformers")

from examples import SAMPLE
from tiny_encoders import (
    compute_states,
    configure_cls_pooling,
    normalize_vector,
    save_encoder,
    update_json,
    write_modules,
)

import gogi
from gogi.io.formats import read_arrays, read_table
from gogi.text.token_tables import read_texts

CHARACTERS = ["[PAD]", "[UNK]", *sorted(set(SAMPLE.read_text("utf-8")))]
MANIFEST = "results/encoder.json"


def build_config(transformer):
    hierarchy = {"models": ["dual"], "dual": {"epochs": 1}, "export": True, "encoder": {"transformer": transformer}}
    return merge_configs(
        QUICK, {"cleaning": {"run": ["B"]}, "vectors": {"glove": {"epochs": 1}}, "hierarchy": hierarchy}
    )


@pytest.fixture
def model(tmp_path):
    """The transformer of the encoder in `encoder/`, which has CLS pooling and the prompt 物."""
    transformer = save_encoder(tmp_path / "encoder", words=CHARACTERS, split_characters=True)
    configure_cls_pooling(tmp_path / "encoder", "物")
    write_modules(tmp_path / "encoder")
    return transformer


class HubHandler(BaseHTTPRequestHandler):
    """Serves `server.files` as the repository owner/name at `server.revision`."""

    def do_GET(self):
        path, files = unquote(urlsplit(self.path).path), self.server.files
        self.server.requests.append(path)
        if "/resolve/" in path:
            body = files[path.split("/", 5)[5]]
        elif "/tree/" in path:
            entries = [
                {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
                for name, content in files.items()
            ]
            body = json.dumps(entries).encode()
        else:
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": "owner/name", "sha": self.server.revision, "siblings": siblings}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", self.server.revision)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        """Suppress the access log."""


@pytest.fixture
def hub(tmp_path, model, monkeypatch):
    directory = tmp_path / "encoder"
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.files = {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*.*")}
        server.files |= dict.fromkeys(["pytorch_model.bin", "custom.py", "onnx/config.json"], b"unused")
        server.revision, server.requests = "a" * 40, []
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_hub_model_is_downloaded_once_and_its_revision_is_in_the_cache_keys(tmp_path, model, hub):
    config = build_config("owner/name")
    run = run_snakemake(tmp_path, MANIFEST, config=config)
    assert run.status == 0, run.output
    downloaded = {path.split("/", 5)[5] for path in hub.requests if "/resolve/" in path}
    assert downloaded == hub.files.keys() - {"pytorch_model.bin", "custom.py", "onnx/config.json"}

    hub.requests.clear()
    targets = "results/embeddings/senses.parquet", "results/hierarchy/B/glove/triple/dual-0/similarity.parquet"
    run = run_snakemake(tmp_path, *targets, config=config)
    assert run.status == 0, run.output
    assert hub.requests == []
    arrays, metadata = read_arrays(tmp_path / "results/model/transformer.safetensors")
    assert (metadata["pooling"], metadata["revision"]) == ("encoder", "a" * 40)
    definition = read_texts(tmp_path / "results/model/texts.parquet")[1].definition
    expected = normalize_vector(compute_states(model, "物" + definition, CHARACTERS)[0])
    np.testing.assert_allclose(arrays["vectors"][1, 1], expected, atol=0.02)

    hub.revision = "b" * 40
    run = run_snakemake(tmp_path, *targets, "--forcerun", "fetch_encoder", config=config)
    assert run.status == 0, run.output
    for rule in ("run_transformer", "score_encoder", "export_embeddings"):
        assert len([*tmp_path.glob(f"results/store/{rule}/*/")]) == 2, rule


def test_model_is_bound_to_the_files_of_its_encoder_directory(tmp_path, write, model):
    config = merge_configs(build_config("encoder"), {"similarity": {"datasets": []}})
    run = run_snakemake(tmp_path, "results/embeddings/senses.parquet", config=config)
    assert run.status == 0, run.output
    sense = gogi.read_dictionary(SAMPLE, "iwanami").senses[1]
    expected = read_table(tmp_path / "results/embeddings/senses.parquet")["vector"][1]

    shutil.move(tmp_path / "encoder", tmp_path / "moved")
    moved_config = write(json.dumps({"hierarchy": {"encoder": {"transformer": str(tmp_path / "moved")}}}), "moved.yaml")
    actual = gogi.load_model(tmp_path / "results/model", configs=[moved_config]).encode([sense])[0]
    np.testing.assert_allclose(actual, expected, atol=0.03)
    shutil.move(tmp_path / "moved", tmp_path / "encoder")

    update_json(tmp_path / "encoder/1_Pooling/config.json", pooling_mode="mean")
    with pytest.raises(gogi.GogiError, match="not the encoder that the model was trained with"):
        gogi.load_model(tmp_path / "results/model")
    run = run_snakemake(tmp_path, "results/cleaned/B/transformer.safetensors", config=config)
    assert run.list_computed_jobs() == ["run_transformer/B"]
