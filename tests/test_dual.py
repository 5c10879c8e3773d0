"""`dual` on a random tree, in which a definition names the parent's lemma."""

import random

import numpy as np
import pandas as pd
import pytest
import torch
from examples import build_random_tree
from sklearn.feature_extraction.text import TfidfVectorizer

from gogi.arrays import normalize_rows
from gogi.config.model import DualConfig, EncoderConfig, HierarchyConfig
from gogi.dictionary.graph import build_graph
from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.embeddings.word_vectors import WordVectors
from gogi.evaluation.ranking import compute_ranks
from gogi.evaluation.steps import Step
from gogi.io.formats import read_arrays, read_table, write_arrays
from gogi.models.dual import model as dual_model
from gogi.models.dual import shortlist
from gogi.models.features import pairs
from gogi.models.features.edges import EdgeSet
from gogi.models.inputs import ModelData
from gogi.tasks.hierarchy.baselines import build_graph_prior_scorer, build_inverse_scorer
from gogi.tasks.hierarchy.scores import build_effect_table
from gogi.tasks.hierarchy.split import split_edges
from gogi.tasks.hierarchy.train import train_sense_model
from gogi.text.tfidf import TfIdf
from gogi.text.token_tables import SenseText, write_texts

EDGES = build_random_tree(300)
TRIPLES = split_edges(EDGES, "edge", 0)
PARENTS = dict(EDGES) | {"s000": "s000"}
TEXTS = [
    SenseText(name, f"{name} ： a {parent} .", [name], name, f"a {parent}.", name)
    for name, parent in sorted(PARENTS.items())
]
requires_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def train_dual(directory, triples=TRIPLES, texts=TEXTS, seed=0, epochs=4, transformer_vectors=None, device="cpu"):
    matrix = np.random.default_rng(0).normal(size=(len(PARENTS), 8)).astype(np.float32)
    write_texts(directory / "tokens", texts)
    transformer_path = None
    if transformer_vectors is not None:
        write_arrays(transformer_path := directory / "transformer", {"vectors": transformer_vectors})
    data = ModelData(build_graph(triples), WordVectors(sorted(PARENTS), matrix), directory / "tokens", transformer_path)
    config = HierarchyConfig(
        dual=DualConfig(epochs=epochs, batch=48, dimensions=8, hidden=8, negatives=60, learning_rate=0.01),
        encoder=EncoderConfig(hidden=4, type="transformer" if transformer_path else "bilstm"),
    )
    train_sense_model("dual", data, config, None, seed, device, directory)
    return read_table(directory / "ranks.parquet").query("part == 'test'")


def compute_prior_mrr():
    graph = build_graph(TRIPLES)
    return (
        compute_ranks(build_graph_prior_scorer(graph), graph.partitions["test"], graph)
        .compute_reciprocal_ranks()
        .mean()
    )


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=requires_gpu)])
def test_dual_ranks_unseen_senses_first_in_both_directions(tmp_path, device):
    assert train_dual(tmp_path, device=device).groupby("to_parent")["reciprocal_rank"].mean().min() > 0.9


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=requires_gpu)])
def test_shortlist_gives_the_ranks_of_exhaustive_scoring(tmp_path, monkeypatch, device):
    rng = random.Random(0)  # three more lemmas in each definition make the parent ambiguous
    texts = [text._replace(tokens=" ".join([text.tokens, *rng.sample(sorted(PARENTS), 3)])) for text in TEXTS]
    expected = train_dual(tmp_path / "exhaustive", texts=texts, epochs=1, device=device)
    monkeypatch.setattr(dual_model, "MAX_EXHAUSTIVE_SENSES", 100)
    monkeypatch.setattr(shortlist, "SHORTLIST_SIZE", 60)
    actual = train_dual(tmp_path / "shortlist", texts=texts, epochs=1, device=device)
    assert expected["better"].gt(0).mean() > 0.2
    assert (actual["better"] == expected["better"]).mean() > 0.9


def test_dual_selects_the_last_epoch_if_no_validation_query_remains(tmp_path):
    triples = [triple._replace(part="test") if triple.part == "valid" else triple for triple in TRIPLES]
    index = next(index for index, triple in enumerate(triples) if triple.part == "test")
    triples[index] = triples[index]._replace(part="valid")  # its inverse triple remains a test triple
    assert train_dual(tmp_path, triples)["reciprocal_rank"].mean() > 0.9
    history = read_table(tmp_path / "curve.parquet")
    assert history["valid_mrr"].isna().all()
    assert history["best"].tolist() == [False, False, False, True]
    assert read_arrays(tmp_path / "model.safetensors")[0]["encoded"].any()


def test_held_out_edges_affect_no_weight_and_no_baseline_score(tmp_path):
    held_out = [triple for triple in TRIPLES if triple.part != "train"]
    senses = sorted({triple.head for triple in held_out})
    permutation = dict(zip(senses, senses[7:] + senses[:7], strict=True))
    permuted = [
        triple._replace(head=permutation[triple.head], tail=permutation[triple.tail]) if triple in held_out else triple
        for triple in TRIPLES
    ]
    results = []
    for name, triples in (("original", TRIPLES), ("permuted", permuted)):
        train_dual(tmp_path / name, triples, epochs=1)
        graph, queries = build_graph(triples), (np.arange(300), np.arange(300) % 4)
        scores = {build.__name__: build(graph)(*queries) for build in (build_graph_prior_scorer, build_inverse_scorer)}
        results.append(read_arrays(tmp_path / name / "model.safetensors")[0] | scores)
    np.testing.assert_equal(*results)


def test_sense_features_use_only_the_given_edges(monkeypatch):
    monkeypatch.setattr(pairs, "_REPRESENTATION_PAIRS", [("all", "children:all")])
    representations = {"all": np.eye(4, dtype=np.float32), "sizes": np.zeros((4, 4))}
    edges = EdgeSet(np.array([1, 2, 3]), np.array([0, 0, 0]), 4)[np.array([0, 1])]
    parents = pairs.build_sense_features(representations, edges, np.array([0, 3]), as_child=False)
    np.testing.assert_allclose(parents.vectors[0], [[0, 0.5**0.5, 0.5**0.5, 0], [0, 0, 0, 0]])
    np.testing.assert_allclose(parents.scalars[:, 4:], [[np.log(3), 1, 0, 1], [0, 0, 0, 0]])


def test_shuffled_text_scores_like_the_graph_prior(tmp_path):
    sampled = random.Random(0).sample(TEXTS, len(TEXTS))
    shuffled = [text._replace(sense_id=original.sense_id) for original, text in zip(TEXTS, sampled, strict=True)]
    mrr = train_dual(tmp_path, texts=shuffled)["reciprocal_rank"].mean()
    assert mrr == pytest.approx(compute_prior_mrr(), abs=0.04)


def test_edit_that_destroys_the_text_hurts(tmp_path):
    empty_texts = [SenseText(text.sense_id, "", [], "", "", text.headword) for text in TEXTS]
    ranks = pd.concat(
        train_dual(tmp_path / f"{setting}{seed}", texts=texts, seed=seed, epochs=3).assign(setting=setting, seed=seed)
        for setting, texts in (("A", TEXTS), ("X", empty_texts))
        for seed in range(3)
    )
    effects = build_effect_table(ranks.assign(vectors="v", split="edge"), [Step("X", "A", 300, True)], ["dual"], {})
    assert effects["verdict"].tolist() == ["hurts"]


def test_tfidf_equals_scikit_learn():
    documents = [["a", "b", "a"], [], ["c", "b"]]
    vectorizers = TfIdf(documents), TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(documents)
    matrices = (vectorizer.transform([*documents, ["z", "c"]]).toarray() for vectorizer in vectorizers)
    np.testing.assert_allclose(*matrices, 1e-6)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=requires_gpu)])
def test_dual_learns_from_the_transformer_when_the_tokens_are_uninformative(tmp_path, write, device):
    """Every sense has the same tokens, so only the transformer's vectors of the raw text identify a parent."""
    transformers = pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *PARENTS]
    directory = write("\n".join(words), "bert/vocab.txt").parent
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(directory)
    texts = [SenseText(name, "s000", [], name, parent, name) for name, parent in sorted(PARENTS.items())]
    encoder = PretrainedEncoder(directory, torch.device(device))
    vectors = encoder.encode_senses(texts)
    without_lemma = encoder.encode_senses([texts[5].remove_lemmas()])
    np.testing.assert_allclose(without_lemma[0], [np.zeros(32), vectors[5, 1]], atol=0.02)

    noise = normalize_rows(np.random.default_rng(0).normal(size=vectors.shape).astype(np.float32))
    transformer_mrr, noise_mrr = (
        train_dual(tmp_path / name, texts=texts, transformer_vectors=array, device=device)["reciprocal_rank"].mean()
        for name, array in (("real", vectors), ("noise", noise))
    )
    assert transformer_mrr > 0.9
    assert noise_mrr == pytest.approx(compute_prior_mrr(), abs=0.04)
    assert read_arrays(tmp_path / "real/model.safetensors")[0]["encoder.output.1.weight"].shape == (8, 64)
