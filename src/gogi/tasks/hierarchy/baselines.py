"""Scorers without trained parameters. They show how much of a model's score requires no model."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gogi.arrays import IntArray, ScoreMatrix
from gogi.dictionary.graph import Graph, build_graph
from gogi.dictionary.triples import read_triples
from gogi.embeddings.word_vectors import EmbeddedTexts, embed_texts, read_vectors
from gogi.evaluation.ranking import Scorer
from gogi.tasks.hierarchy.rank_tables import write_ranks
from gogi.text.tfidf import TfIdf
from gogi.text.token_tables import read_texts, split_tokens

_SELF_SCORE = -2  # below any cosine similarity
_MIN_SAME_HEADWORD_FRACTION = 0.5  # of training edges; above it, the graph consists of per-headword trees


def rank_baselines(triples: Path, tokens: Path, vectors: Path, subwords: bool, ranks: Path) -> None:
    """Write each baseline's ranks of the validation and test queries to `ranks`."""
    graph = build_graph(read_triples(triples))
    texts = read_texts(tokens, graph.entities)
    token_lists = split_tokens(texts)
    scorers = {
        "inverse": build_inverse_scorer(graph),
        "tfidf": build_tfidf_scorer(token_lists),
        "mean-vector": build_mean_vector_scorer(embed_texts(token_lists, read_vectors(vectors), subwords, True)),
        "graph-prior": build_graph_prior_scorer(graph),
    }
    headword_indices = np.unique([text.headword for text in texts], return_inverse=True)[1]
    train = graph.partitions["train"]
    if np.mean(headword_indices[train.heads] == headword_indices[train.targets]) > _MIN_SAME_HEADWORD_FRACTION:
        scorers["same-headword"] = build_same_headword_scorer(headword_indices)
    write_ranks(ranks, scorers, graph)


def build_inverse_scorer(graph: Graph) -> Scorer:
    """Score 1 where the inverse triple is in the training set, and 0 elsewhere."""

    def score_candidates(heads: IntArray, relations: IntArray) -> ScoreMatrix:
        scores = np.zeros((len(heads), len(graph.entities)), np.float32)
        scores[graph.find_leaked_targets(heads, relations)] = 1
        return scores

    return score_candidates


def build_graph_prior_scorer(graph: Graph) -> Scorer:
    """Ignore the head. A parent scores its number of training children, and a child minus its number of parents."""
    train = graph.partitions["train"]
    upward = train[graph.points_to_parent(train.relations)]
    edge_types, children, parents = np.unique(
        [graph.edge_types[upward.relations], upward.heads, upward.targets], axis=1
    )
    priors = np.zeros((graph.edge_type_count, 2, len(graph.entities)), np.float32)
    np.subtract.at(priors[:, 0], (edge_types, children), 1)
    np.add.at(priors[:, 1], (edge_types, parents), 1)
    return lambda heads, relations: priors[graph.edge_types[relations], graph.points_to_parent(relations).astype(int)]


def build_tfidf_scorer(token_lists: Sequence[Sequence[str]]) -> Scorer:
    matrix = TfIdf(token_lists).transform(token_lists)
    transposed = matrix.T.tocsr()
    return _build_similarity_scorer(lambda heads: (matrix[heads] @ transposed).toarray())


def build_mean_vector_scorer(texts: EmbeddedTexts) -> Scorer:
    means = texts.compute_mean_vectors()
    return _build_similarity_scorer(lambda heads: means[heads] @ means.T)


def build_same_headword_scorer(headword_indices: IntArray) -> Scorer:
    """Score 1 for the other senses of the head's headword. `headword_indices` has an element per sense."""
    return _build_similarity_scorer(
        lambda heads: (headword_indices[heads, None] == headword_indices).astype(np.float32)
    )


def _build_similarity_scorer(compute_similarities: Callable[[IntArray], ScoreMatrix]) -> Scorer:
    def score_candidates(heads: IntArray, relations: IntArray) -> ScoreMatrix:
        scores = compute_similarities(heads)
        scores[np.arange(len(heads)), heads] = _SELF_SCORE
        return scores

    return score_candidates
