"""`dictionary.headwords`: which senses a run gets, and which commands still read the whole source."""

import pandas as pd
import pytest
from runs import run_snakemake

import gogi
from gogi.cli import main
from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary, select_sample
from gogi.dictionary.model import Conventions, Dictionary, Edge, Sense
from gogi.dictionary.sampling import sample_headwords
from gogi.dictionary.tables import read_senses

# By SHA-256, these headwords are in the order d (18ac…), f (252f…), c (2e7d…), b (3e23…), e (3f79…), a (ca97…).
SENSES = [Sense(key, key[0], "", (), "text", Conventions()) for key in ("a1", "b1", "b2", "c1", "d1", "e1", "e2", "f1")]
EDGES = [Edge("c1", "a1"), Edge("e1", "b1"), Edge("b1", "a1")]


def list_ids(senses):
    return [sense.sense_id for sense in senses]


@pytest.mark.parametrize(
    ("edges", "sample_size", "expected_ids", "expected_edges"),
    [
        (EDGES, 1, ["b1", "b2", "e1"], [("e1", "b1")]),
        (EDGES, 2, ["a1", "b1", "b2", "c1", "e1"], EDGES),
        (EDGES, 3, ["a1", "b1", "b2", "c1", "d1", "e1"], EDGES),
        (EDGES, 99, list_ids(SENSES), EDGES),
        ([], 2, ["d1", "f1"], []),
    ],
)
def test_sample_has_the_senses_of_its_headwords_and_their_children(edges, sample_size, expected_ids, expected_edges):
    sample = sample_headwords(Dictionary(SENSES, edges), sample_size)
    assert (list_ids(sample.senses), sample.edges) == (expected_ids, expected_edges)


@pytest.mark.parametrize("sample_size", [1, 2, 3])
def test_wordnet_sample_is_independent_of_the_graph(nltk_data, sample_size):
    samples = []
    for graph in ([], ["noun"], ["verb"]):
        config = DictionaryConfig(path=nltk_data, language="en", graph=graph, headwords=sample_size)
        samples.append(select_sample(read_dictionary(config), config))
    whole, nouns, verbs = samples
    assert whole.senses == nouns.senses == verbs.senses
    assert nouns.edges == [edge for edge in whole.edges if edge.child.endswith("n")]
    assert verbs.edges == [edge for edge in whole.edges if edge.child.endswith("v")]


def test_run_processes_only_the_sample(tmp_path, write, monkeypatch, capsys):
    rows = []
    for entry in range(200):
        rows.append(f"{entry},語{entry},見出しの説明。,")
        rows += [f"{entry}.{number},語{entry},下位の説明。,{entry}" for number in (1, 2)]
    path = write("\n".join(["sense_id,headword,definition,parent_id", *rows]), "source.csv")
    config = {"dictionary": {"format": "table", "path": "source.csv", "headwords": 50}, "cleaning": {"run": ["A"]}}
    run = run_snakemake(tmp_path, "check", config=config)
    assert run.status == 0, run.output

    results = tmp_path / "results"
    sampled = read_senses(results / "dictionary/senses.parquet")
    unsampled = read_senses(results / "dictionary/unsampled.parquet")
    assert (len(sampled), len(unsampled)) == (150, 450)
    assert sorted(sampled + unsampled) == sorted(gogi.read_dictionary(path, "table").senses)
    assert len(pd.read_parquet(results / "cleaned/A/senses.parquet")) == 150
    vocabulary = pd.read_parquet(results / "cleaned/A/vocabulary.parquet")
    assert vocabulary["count"].max() == 150  # 説明 occurs once per sense

    monkeypatch.chdir(tmp_path)
    gogi.write_corrected_dictionary("corrected.csv")
    assert len(gogi.read_dictionary("corrected.csv", "table").senses) == 600
    (tmp_path / "custom.yaml").rename(tmp_path / "config.yaml")
    main(["clean"])
    assert len(capsys.readouterr().out.splitlines()) == 600


def test_unsampled_table_is_empty_without_a_sample(tmp_path):
    assert run_snakemake(tmp_path, "parse").status == 0
    assert read_senses(tmp_path / "results/dictionary/unsampled.parquet") == []
