"""AutoExtend against the same steps in scipy.sparse."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.sparse import csr_array

from benchmarks.inputs import THREAD_COUNT, build_targets
from benchmarks.measure import Comparison, Contender
from gogi.arrays import FloatArray
from gogi.config.model import AutoExtendConfig
from gogi.dictionary.lexicon import read_lexicon
from gogi.embeddings.autoextend.problem import build_problem
from gogi.embeddings.autoextend.solver import (
    INITIAL_STEP_SIZE,
    MIN_STEP_SIZE,
    LexemeGraph,
    compute_term_weights,
    run_autoextend,
)
from gogi.embeddings.word_vectors import WordVectors, read_vectors

_CONFIG = AutoExtendConfig(steps=100)


def benchmark_autoextend() -> Iterator[Comparison]:
    """Yield a comparison on one eighth of the word vectors, and one on all of them."""
    vectors_path, lexicon_path = build_targets("vectors/googlenews.safetensors", "lexicons/wordnet-en.parquet")
    words, lexicon = read_vectors(vectors_path), read_lexicon(lexicon_path, "pointers")
    for stride in (8, 1):
        problem = build_problem(WordVectors(words.words[::stride], words.matrix[::stride]), lexicon, _CONFIG)
        yield _build_comparison(problem.word_matrix, problem.graph)


def _build_comparison(word_matrix: FloatArray, graph: LexemeGraph) -> Comparison:
    def run_gogi(run_index: int) -> FloatArray:
        return run_autoextend(word_matrix, graph, _CONFIG, THREAD_COUNT)[1]

    def run_peer(run_index: int) -> FloatArray:
        with ThreadPoolExecutor(THREAD_COUNT) as pool:
            blocks = map(np.ascontiguousarray, np.array_split(word_matrix, THREAD_COUNT, axis=1))
            return np.hstack(list(pool.map(lambda block: _solve_with_scipy(block, graph), blocks)))

    def compute_mean_distance(synsets: FloatArray) -> float:
        return float(np.square(np.subtract(*synsets[graph.relations.T])).sum(axis=1).mean())

    size, measure = f"{len(graph.word_indices):,} lexemes", "gap between related synsets"
    run_gogi(0)  # triggers JIT compilation
    return Comparison(
        "scipy.sparse",
        size,
        THREAD_COUNT,
        measure,
        -0.01,
        Contender(run_gogi, compute_mean_distance),
        Contender(run_peer, compute_mean_distance),
    )


def _solve_with_scipy(w: FloatArray, graph: LexemeGraph) -> FloatArray:
    word_indices, lexeme_offsets, relations = graph
    a, b, c = compute_term_weights(len(w), graph, _CONFIG)
    synset_count = len(lexeme_offsets) - 1
    synset_indices = np.repeat(np.arange(synset_count), np.diff(lexeme_offsets))

    def build_selection_matrix(columns: np.ndarray, column_count: int) -> csr_array:
        rows = np.arange(len(columns))
        return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(rows), column_count))

    sum_by_word = build_selection_matrix(word_indices, len(w)).T.tocsr()
    sum_by_synset = build_selection_matrix(synset_indices, synset_count).T.tocsr()
    difference_matrix = build_selection_matrix(relations[:, 0], synset_count)
    difference_matrix -= build_selection_matrix(relations[:, 1], synset_count)
    lexeme_word_vectors = w[word_indices]

    def evaluate_point(point: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        encoded = point[0] * lexeme_word_vectors
        s = sum_by_synset @ encoded
        lexeme_synset_vectors = s[synset_indices]
        decoded = point[1] * lexeme_synset_vectors
        x, t, differences = sum_by_word @ decoded - w, encoded - decoded, difference_matrix @ s
        loss = sum(weight * np.einsum("ij,ij->j", term, term) for weight, term in ((a, x), (b, t), (c, differences)))
        residual_term = a * x[word_indices] - b * t
        g = sum_by_synset @ (point[1] * residual_term) + c * (difference_matrix.T @ differences)
        return (
            loss,
            2 * np.stack([lexeme_word_vectors * (g[synset_indices] + b * t), lexeme_synset_vectors * residual_term]),
            s,
        )

    initial_weights = np.array(
        [1 / np.bincount(word_indices)[word_indices], 1 / np.diff(lexeme_offsets)[synset_indices]], np.float32
    )
    best = np.repeat(initial_weights[:, :, None], w.shape[1], axis=2)
    step_sizes = np.full(w.shape[1], INITIAL_STEP_SIZE, np.float32)
    loss, gradient, _ = evaluate_point(best)
    for _ in range(_CONFIG.steps):
        active = step_sizes >= MIN_STEP_SIZE
        trial = best - step_sizes * active * gradient
        trial_loss, trial_gradient, _ = evaluate_point(trial)
        rejected = trial_loss > loss
        trial[:, :, rejected], trial_gradient[:, :, rejected] = best[:, :, rejected], gradient[:, :, rejected]
        best, gradient, loss = trial, trial_gradient, np.where(rejected, loss, trial_loss)
        step_sizes = np.where(~rejected & active, step_sizes * 1.1, step_sizes / 3)
    return evaluate_point(best)[2]
