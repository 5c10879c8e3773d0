import json
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from examples import ROOT

from gogi.cache import fingerprint
from gogi.cache.artifact_cache import get_or_compute
from gogi.config.registry import MODELS, PRETRAINERS, TEXT_ENCODERS
from gogi.errors import GogiError
from gogi.io.formats import read_arrays, read_metadata, read_table, write_arrays, write_table


class CountingStage:
    call_count = 0

    def __call__(self, directory):
        self.call_count += 1
        time.sleep(0.05)
        (directory / "out").write_text("done")


def test_concurrent_requests_compute_an_entry_once(tmp_path):
    stage, outputs = CountingStage(), [tmp_path / name / "out" for name in "abc"]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda output: get_or_compute(tmp_path / "entry", stage, [output]), outputs))
    assert (stage.call_count, {output.read_text() for output in outputs}) == (1, {"done"})


def test_interrupted_entry_keeps_its_checkpoint_and_yields_no_output(tmp_path):
    def interrupt_stage(directory):
        (directory / "checkpoint").write_text("half")
        (directory / "out").write_text("part")
        raise KeyboardInterrupt

    def resume_stage(directory):
        (directory / "out").write_text((directory / "checkpoint").read_text() + " and the rest")

    with pytest.raises(KeyboardInterrupt):
        get_or_compute(tmp_path / "entry", interrupt_stage, [tmp_path / "out"])
    assert not (tmp_path / "out").exists()
    get_or_compute(tmp_path / "entry", resume_stage, [tmp_path / "out"])
    assert (tmp_path / "out").read_text() == "half and the rest"
    assert not (tmp_path / "entry" / "checkpoint").exists()


def test_damaged_entry_is_computed_again(tmp_path):
    stage = CountingStage()
    get_or_compute(tmp_path / "entry", stage, [tmp_path / "out"])
    (tmp_path / "entry" / "out").write_text("do")
    get_or_compute(tmp_path / "entry", stage, [tmp_path / "out"])
    assert (stage.call_count, (tmp_path / "out").read_text()) == (2, "done")


def test_code_digest_follows_imports_and_ignores_comments(tmp_path, write, monkeypatch):
    def compute_script_digest(directory, helper, unused="z = 1"):
        monkeypatch.setattr(fingerprint, "PACKAGE_ROOT", tmp_path / directory)
        write(helper, f"{directory}/deep/helper.py")
        write(unused, f"{directory}/unused.py")
        write("from gogi.deep import helper", f"{directory}/middle.py")
        return fingerprint.compute_code_digest(
            write("def f():\n    from gogi.middle import helper", f"{directory}/script.py")
        )

    expected = compute_script_digest("a", "def g():\n    return 1")
    assert compute_script_digest("b", '"""Doc."""\ndef g():  # why\n    "More."\n\n    return (1)', "z = 2") == expected
    assert compute_script_digest("c", "def g():\n    return 2") != expected


def test_files_hold_their_format_version_and_metadata(tmp_path):
    write_table(tmp_path / "table", {"id": ["007", "null"]}, size=2)
    assert (list(read_table(tmp_path / "table")["id"]), read_metadata(tmp_path / "table")) == (
        ["007", "null"],
        {"size": 2},
    )
    assert json.loads(pq.read_schema(tmp_path / "table").metadata[b"gogi"])["format_version"] == 1
    write_arrays(tmp_path / "arrays", {"x": np.arange(6).reshape(2, 3).T}, size=2)
    arrays, metadata = read_arrays(tmp_path / "arrays")
    assert (arrays["x"].tolist(), metadata) == ([[0, 3], [1, 4], [2, 5]], {"size": 2})


def test_newer_and_damaged_files_are_refused(tmp_path, write):
    pq.write_table(pa.table({"a": [1]}, metadata={"gogi": '{"format_version": 99}'}), tmp_path / "newer")
    with pytest.raises(GogiError, match="Upgrade gogi"):
        read_table(tmp_path / "newer")
    for read in (read_table, read_arrays):
        with pytest.raises(GogiError, match="damaged"):
            read(write("not that kind of file"))


@pytest.mark.parametrize("write_file", [write_table, write_arrays])
def test_full_disk_leaves_the_old_file_and_no_temporary_file(tmp_path, write_file):
    write_file(tmp_path / "file", {"x": np.zeros(1)})
    before, limits = (tmp_path / "file").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises((OSError, GogiError)):
            write_file(tmp_path / "file", {"x": np.random.default_rng(0).random(10_000)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("script", ["train_init", "train_model", "pretrain", "baselines", "score_vectors"])
def test_training_cache_key_excludes_preprocessing_code(script, model, monkeypatch):
    paths, load_module = [], fingerprint._load_module
    monkeypatch.setattr(fingerprint, "_load_module", lambda path: paths.append(path) or load_module(path))
    plugins = [MODELS[model].target, *TEXT_ENCODERS.values(), PRETRAINERS["glove"]]
    fingerprint.compute_stage_digest(ROOT / "workflow" / "scripts" / f"{script}.py", plugins=plugins)
    names = {name for path in paths for name in (path.stem, path.parent.name)}
    assert {"formats", "bilstm"} <= names
    assert not {"transformer", "tokenizers", "text_files", "sources", "clean"} & names
    assert ("notation" in names) == (model == "dual")  # its features find the gloss in the notation
