"""Fixtures: a run on the sample dictionary, into which wrong parents, duplicates and HTML are planted."""

import random
import shutil

import pytest
from examples import SAMPLE
from runs import run_snakemake

import gogi
from gogi.dictionary.model import SenseSource

HTML = '<img src=x onerror="document.title=1"><script>document.title=2</script>を含む罠の語釈。'
SPELLINGS = "上がる, 揚がる, 挙がる, あがる"  # of the senses whose id starts with 101
# By id: the sense that each one repeats, and its definition.
DUPLICATES = {
    "copy": ("101-0-0-1-0", "人や物が、低い所から高い所へ動く"),
    "paraphrase-1": ("101-0-0-2-0", "程度や数量が高くなること。"),
    "paraphrase-2": ("101-0-0-3-0", "続いてきた物事が最後まで進む。"),
    "paraphrase-3": ("101-0-0-1-2", "履物を脱ぎ、家の中へ入る。"),
}
CONFIG = {
    "dictionary": {"format": "table", "path": "dictionary.csv", "placeholders": True},
    "tokenizer": {"name": "mecab"},
    "cleaning": {"run": ["A", "B12345"]},
    "vectors": {"run": ["fasttext"]},
    "hierarchy": {"models": []},
    "similarity": {"datasets": []},
}


def build_dictionary():
    """Return the dictionary, and the correct parent of each sense whose parent is wrong."""
    sample, rng = gogi.read_dictionary(SAMPLE, "iwanami"), random.Random(0)
    senses, parents = {sense.sense_id: sense for sense in sample.senses}, dict(sample.edges)
    leaves = sorted(parents.keys() - set(parents.values()))
    correct_parents = {child: parents[child] for child in rng.sample(leaves, len(parents) // 20)}
    for child in correct_parents:
        parents[child] = rng.choice([key for key in sorted(senses) if key[:3] != child[:3] and key not in leaves])
    for sense_id, (original, definition) in DUPLICATES.items():
        senses[sense_id] = senses[original]._replace(sense_id=sense_id, definition=definition)
    for sense_id in ("<b>html</b>", "html/2?#&"):
        senses[sense_id] = gogi.Sense(
            sense_id, "<i>罠</i>", "", ("<i>罠</i>", "罠"), HTML, sample.senses[0].conventions
        )
    source = SenseSource("半角の(括弧)と～を持つ\n罠。")
    senses["own text"] = gogi.Sense(
        "own text", "罠", "", ("罠",), "半角の(括弧)と〜を持つ 罠。", sample.senses[0].conventions, source
    )
    return gogi.Dictionary(list(senses.values()), [gogi.Edge(*edge) for edge in parents.items()]), correct_parents


@pytest.fixture(scope="session")
def workbench_run(tmp_path_factory):
    directory = tmp_path_factory.mktemp("workbench")
    gogi.write_dictionary(build_dictionary()[0], directory / "dictionary.csv")
    run = run_snakemake(directory, config=CONFIG)
    assert run.status == 0, run.output
    gogi.audit_dictionary(directory / "results")
    return directory


@pytest.fixture
def workbench_directory(workbench_run, tmp_path, monkeypatch):
    """A copy of the run, as the working directory."""
    monkeypatch.chdir(directory := shutil.copytree(workbench_run, tmp_path / "copy"))
    return directory
