"""The reranker's kernels, solver and retrieval, each against an independent computation."""

import numpy as np
import pytest
import torch
from scipy.optimize import minimize
from scipy.sparse import csr_array, random_array
from scipy.special import log_softmax
from taxonomies import WORD_VECTORS, build_taxonomy, build_text

from gogi.io.state import flatten_state, unflatten_state
from gogi.models.features.edges import EdgeSet
from gogi.models.features.lemma_mentions import MentionExtractor
from gogi.models.reranker.retrieval import Retriever
from gogi.models.reranker.sense_index import build_sense_index
from gogi.models.scoring import kernels
from gogi.models.scoring.network import Network, compute_gradients
from gogi.models.scoring.softmax import TrainingSet, fit_softmax


def build_sparse_matrix(shape, density, seed):
    return random_array(shape, density=density, format="csr", dtype=np.float32, rng=np.random.default_rng(seed))


@pytest.mark.parametrize("is_dense", [False, True])
def test_top_k_search_equals_sorting_the_product(is_dense):
    queries, index = build_sparse_matrix((20, 30), 0.1, 0), build_sparse_matrix((30, 50), 0.05, 1)
    product = (queries @ index).toarray()
    indices, values = kernels.search_top_k(*((queries.toarray(), index.toarray()) if is_dense else (queries, index)), 6)
    np.testing.assert_allclose(values, -np.sort(-product)[:, :6], rtol=1e-5)
    np.testing.assert_array_equal(indices, np.where(values > 0, np.argsort(-product)[:, :6], -1))
    assert (indices == -1).any()


@pytest.mark.parametrize("sense_density", [0.02, 0.9, None], ids=["short rows", "long rows", "dense"])
def test_row_products_equal_the_full_product(sense_density):
    queries, senses = build_sparse_matrix((20, 200), 0.03, 0), build_sparse_matrix((50, 200), sense_density or 1, 1)
    candidates = np.random.default_rng(0).integers(-1, 50, (20, 9), np.int32)
    expected = np.take_along_axis((queries @ senses.T).toarray(), candidates, 1) * (candidates >= 0)
    operands = (queries, senses) if sense_density else (queries.toarray(), senses.toarray())
    np.testing.assert_allclose(kernels.compute_row_products(*operands, candidates), expected, rtol=1e-5)


def test_inverted_index_retains_the_largest_weights(monkeypatch):
    monkeypatch.setattr(kernels, "MAX_POSTINGS", 2)
    index = kernels.build_inverted_index(csr_array(np.array([[1, 0], [3, 5], [2, 0]], np.float32)))
    assert index.toarray().tolist() == [[0, 3, 2], [0, 5, 0]]


def test_newton_solver_finds_the_minimum_that_scipy_finds():
    rng = np.random.default_rng(0)
    features, is_candidate = rng.normal(size=(200, 7, 3)).astype(np.float32), rng.random((200, 7)) < 0.8
    is_candidate[:, 0] = True
    targets = np.where(is_candidate, features @ [2, -1, 0] + rng.gumbel(size=(200, 7)), -np.inf).argmax(axis=1)
    prior, penalties = np.array([1.0, 0, 0]), np.array([1.0, 5, 20])

    def compute_loss(weights):
        log_probabilities = log_softmax(np.where(is_candidate, features @ weights, -np.inf), axis=1)
        return penalties @ (weights - prior) ** 2 / 2 - log_probabilities[np.arange(200), targets].sum()

    weights = fit_softmax(TrainingSet(features, is_candidate, targets), prior, penalties)
    np.testing.assert_allclose(weights, minimize(compute_loss, prior).x, atol=0.01)


def test_network_gradients_equal_autograd():
    rng = np.random.default_rng(0)
    network = Network(*(rng.normal(size=shape).astype(np.float32) for shape in ((3, 5), 5, 5)))
    batch = TrainingSet(
        rng.normal(size=(6, 4, 3)).astype(np.float32), np.tile([True] * 3 + [False], (6, 1)), np.arange(6) % 3
    )
    input_weights, biases, output_weights = parameters = [torch.tensor(array, requires_grad=True) for array in network]
    units = torch.tensor(batch.features[:, :3]) @ input_weights + biases
    logits = units[..., 0] * output_weights[0] + units[..., 1:].relu() @ output_weights[1:]
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor(batch.targets), reduction="sum")
    for actual, expected in zip(compute_gradients(network, batch), torch.autograd.grad(loss, parameters), strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-4)


def test_mentions_are_weighted_by_position_and_nesting():
    texts = [
        build_text("1", "steam boat", "a small sailing boat , with engine ."),
        build_text("2", "帆船", "帆 の ある 船 。"),
    ]
    lemmas = ["boat", "sailingboat", "engine", "船", "帆"]
    matrices = MentionExtractor(lemmas, np.ones(5, np.float32)).transform(texts)
    expected = {
        "mention": [[0.5, 1, 1, 0, 0], [0, 0, 0, 1, 1]],
        "mention_at_start": [[0.5 * 0.7**3, 0.7**2, 0.7**6, 0, 0], [0, 0, 0, 0.7**3, 1]],
        "mention_at_end": [[0.5 * 0.6**3, 0.6**3, 1, 0, 0], [0, 0, 0, 1, 0.6**3]],
        "lemma_suffix": [[4 / 9, 0, 0, 0, 0], [0, 0, 0, 0.5, 0]],
    }
    for name, rows in expected.items():
        np.testing.assert_allclose(matrices[name].toarray(), rows, rtol=1e-5, err_msg=name)


def test_query_and_its_descendants_are_never_candidates():
    data = build_taxonomy(80)
    index = build_sense_index(data.texts, WORD_VECTORS, None)
    candidates = Retriever(index, data.edges).retrieve_candidates(index.get_queries(np.arange(80))).candidates
    parents = dict(zip(data.edges.children, data.edges.parents, strict=True))
    for query, row in enumerate(candidates):
        for sense in row[row >= 0]:
            while sense is not None:
                assert sense != query
                sense = parents.get(sense)
    assert (candidates[0] == -1).all()  # the root
    assert (candidates[40:] >= 0).sum(axis=1).min() > 30


def test_descendant_search_ends_on_a_cycle():
    edges, candidates = EdgeSet(np.array([0, 1, 2]), np.array([1, 2, 0]), 4), np.array([[0, 1, 2, 3]] * 2, np.int32)
    remaining = kernels.remove_subtrees(candidates, np.array([0, -1]), edges.child_matrix)
    assert remaining.tolist() == [[-1, -1, -1, 3], [0, 1, 2, 3]]


def test_state_survives_flattening_and_invalid_indices_are_rejected():
    matrix = build_sparse_matrix((4, 5), 0.5, 0)
    arrays = flatten_state({"group": {"matrix": matrix, "terms": ["語", ""]}, "empty": [], "array": np.arange(3)})
    state = unflatten_state(arrays)
    assert (state["group"]["terms"], state["empty"], state["array"].tolist()) == (["語", ""], [], [0, 1, 2])
    np.testing.assert_array_equal(state["group"]["matrix"].toarray(), matrix.toarray())
    with pytest.raises(ValueError, match="indices"):
        unflatten_state(arrays | {"group/matrix/indices": matrix.indices + 5})
