"""AutoExtend (Rothe and Schütze 2015): lexeme and synset vectors in the space of fixed word vectors.

A lexeme l joins word i and synset j, and has an encoding weight e and a decoding weight d. In each dimension:

    synset           s_j = Σ_{l in j} e_l w_i
    word residual    x_i = Σ_{l of i} d_l s_j − w_i
    lexeme residual  t_l = e_l w_i − d_l s_j
    loss             J = a Σ x_i² + b Σ t_l² + c Σ_{(p, q) related} (s_p − s_q)²
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from gogi import progress
from gogi.arrays import DoubleArray, FloatArray, IntArray
from gogi.config.model import AutoExtendConfig
from gogi.devices.jit import compile_kernel
from gogi.devices.simd import SIMD_WIDTH, accumulate_float64, load_vector, store_vector

IndexArray = npt.NDArray[np.int32]

INITIAL_STEP_SIZE = 5e-5
MIN_STEP_SIZE = 1e-6
_SYNSETS_PER_WINDOW = 1024


class LexemeGraph(NamedTuple):
    """The links between words, lexemes and synsets. Lexemes are sorted by synset."""

    word_indices: IndexArray  # (lexemes,) the word of each lexeme
    lexeme_offsets: IndexArray  # (synsets + 1,) the index of each synset's first lexeme
    relations: IndexArray  # (relations, 2) synset indices


class SolverState(NamedTuple):
    """The variables of the module's equations, for a block of SIMD_WIDTH dimensions.

    Dimensions are independent problems. A block fills a vector register, and its arrays fit in the CPU cache.
    """

    w: FloatArray  # (words, SIMD_WIDTH)
    weights: FloatArray  # (3, SIMD_WIDTH): a, b and c
    e: FloatArray  # (lexemes, SIMD_WIDTH)
    d: FloatArray
    e_gradient: FloatArray  # ∂J/∂e
    d_gradient: FloatArray  # ∂J/∂d
    # These three hold their values at the latest trial point.
    s: FloatArray  # (synsets, SIMD_WIDTH)
    g: FloatArray  # (synsets, SIMD_WIDTH): c Σ_{q related to j} (s_j − s_q)
    x: FloatArray  # (words, SIMD_WIDTH)
    next_x: FloatArray  # the sums for the next x; zero between steps


def run_autoextend(
    word_matrix: FloatArray, graph: LexemeGraph, config: AutoExtendConfig, thread_count: int
) -> tuple[FloatArray, FloatArray]:
    """Return the lexeme vectors and the synset vectors that minimize J for `word_matrix` and `graph`.

    `config` gives the term weights and the step count. The result does not depend on `thread_count`.
    """
    graph, lexeme_order, synset_order = _sort_synsets(graph)
    (word_indices, lexeme_offsets, _), dimensions = graph, word_matrix.shape[1]
    weights, synset_sizes = compute_term_weights(len(word_matrix), graph, config), np.diff(lexeme_offsets)
    # Each word's e, and each synset's d, are initialized uniformly and sum to one.
    e, d = 1 / np.bincount(word_indices)[word_indices, None], 1 / np.repeat(synset_sizes, synset_sizes)[:, None]
    lexemes = np.empty((len(word_indices), dimensions), np.float32)
    synsets = np.empty((len(synset_sizes), dimensions), np.float32)

    def solve_block(start: int) -> None:
        block = np.s_[:, start : start + SIMD_WIDTH]
        width = word_matrix[block].shape[1]
        state = initialize_state(
            e, d, np.pad(word_matrix[block], ((0, 0), (0, SIMD_WIDTH - width))), weights, len(synsets)
        )
        _run_gradient_descent(state, graph, config.steps)
        decoded = state.d * np.repeat(state.s, synset_sizes, axis=0)
        lexemes[block][lexeme_order] = (state.e * state.w[word_indices] + decoded)[:, :width] / 2
        synsets[block][synset_order] = state.s[:, :width]

    block_starts = range(0, dimensions, SIMD_WIDTH)
    progress.update("running AutoExtend", 0, len(block_starts))
    with ThreadPoolExecutor(thread_count) as pool:
        for solved_count, _ in enumerate(pool.map(solve_block, block_starts), 1):
            progress.update("running AutoExtend", solved_count, len(block_starts))
    return lexemes, synsets


def _sort_synsets(graph: LexemeGraph) -> tuple[LexemeGraph, IntArray, IntArray]:
    """Return an equivalent graph, and the original index of each of its lexemes and synsets.

    Sorting by size makes the kernels' branches predictable. It is within windows, so related synsets stay near.
    """
    word_indices, lexeme_offsets, relations = graph
    sizes = np.diff(lexeme_offsets)
    synset_order = np.lexsort((sizes, np.arange(len(sizes)) // _SYNSETS_PER_WINDOW))
    new_indices = synset_order.argsort()
    lexeme_order, relations = np.repeat(new_indices, sizes).argsort(kind="stable"), np.sort(new_indices[relations])
    arrays = word_indices[lexeme_order], np.r_[0, sizes[synset_order].cumsum()], relations[relations[:, 0].argsort()]
    return LexemeGraph(*(array.astype(np.int32) for array in arrays)), lexeme_order, synset_order


def compute_term_weights(word_count: int, graph: LexemeGraph, config: AutoExtendConfig) -> FloatArray:
    """Return a, b and c: each weight in `config` divided by its number of terms, normalized to sum to one."""
    term_counts = np.array([word_count, len(graph.word_indices), max(1, len(graph.relations))])
    weights = np.array([config.word_weight, config.lexeme_weight, config.relation_weight]) / term_counts
    return np.asarray(weights / weights.sum(), np.float32)


def initialize_state(
    e: npt.ArrayLike, d: npt.ArrayLike, w: FloatArray, weights: FloatArray, synset_count: int
) -> SolverState:
    """Return a state with copies of `e`, `d`, `w` and the term `weights`, and zero in all other arrays."""
    lexeme_count = np.shape(e)[0]
    return SolverState(
        w=_allocate_aligned_rows(len(w), w),
        weights=_allocate_aligned_rows(3, weights[:, None]),
        e=_allocate_aligned_rows(lexeme_count, e),
        d=_allocate_aligned_rows(lexeme_count, d),
        e_gradient=_allocate_aligned_rows(lexeme_count),
        d_gradient=_allocate_aligned_rows(lexeme_count),
        s=_allocate_aligned_rows(synset_count),
        g=_allocate_aligned_rows(synset_count),
        x=_allocate_aligned_rows(len(w)),
        next_x=_allocate_aligned_rows(len(w)),
    )


def _allocate_aligned_rows(row_count: int, values: npt.ArrayLike = 0) -> FloatArray:
    """Return (row_count, SIMD_WIDTH) filled with `values`, with each row aligned to a cache line."""
    buffer = np.empty((row_count + 1) * SIMD_WIDTH, np.float32)
    start = -buffer.ctypes.data % (4 * SIMD_WIDTH) // 4
    aligned = buffer[start : start + row_count * SIMD_WIDTH].reshape(row_count, SIMD_WIDTH)
    aligned[:] = values
    return aligned


def _run_gradient_descent(state: SolverState, graph: LexemeGraph, max_steps: int) -> None:
    """Run full-batch descent. A dimension's step size grows after an accepted step, and otherwise shrinks."""
    step_sizes, zeros = np.full(SIMD_WIDTH, INITIAL_STEP_SIZE, np.float32), np.zeros(SIMD_WIDTH, np.float32)
    loss, trial_sizes, accepted = advance_state(state, graph, zeros, zeros, zeros), zeros, np.ones(SIMD_WIDTH, bool)
    for _ in range(max_steps):
        if not (active := step_sizes >= MIN_STEP_SIZE).any():
            break
        previous_sizes, trial_sizes = trial_sizes, step_sizes * active
        trial_loss = advance_state(state, graph, previous_sizes, zeros + accepted, trial_sizes)
        accepted = trial_loss <= loss
        loss = np.where(accepted, trial_loss, loss)
        step_sizes = np.where(accepted & active, step_sizes * 1.1, step_sizes / 3)
    advance_state(state, graph, trial_sizes, zeros + accepted, zeros)


@compile_kernel
def advance_state(
    state: SolverState, graph: LexemeGraph, previous_sizes: FloatArray, accepted: FloatArray, trial_sizes: FloatArray
) -> DoubleArray:
    """Complete the previous step, and return each dimension's J at `trial_sizes` along the negative gradient.

    Where `accepted` is one, `state` moves to the previous trial point, which is at `previous_sizes`, and its gradient
    is recomputed. Memory traffic dominates the cost, so both share one pass and the trial e and d are not stored.
    """
    w, weights, e, d, e_gradient, d_gradient, s, g, x, next_x = state
    word_indices, lexeme_offsets, relations = graph
    a = load_vector(weights, 0)
    b = load_vector(weights, 1)
    c = load_vector(weights, 2)
    mask = load_vector(accepted, 0)
    step, trial_step = mask * load_vector(previous_sizes, 0), load_vector(trial_sizes, 0)
    loss, zero = np.zeros(SIMD_WIDTH), a - a
    for j in range(len(s)):
        start, stop = lexeme_offsets[j], lexeme_offsets[j + 1]
        # g_total = Σ_{l in j} d_l (a x_i − b t_l) + c Σ_{q related to j} (s_j − s_q)
        synset, g_total = load_vector(s, j), load_vector(g, j)
        trial_synset = squared_residuals = zero
        for lexeme in range(start, stop):
            i, old_gradient = word_indices[lexeme], load_vector(d_gradient, lexeme)
            e_l = load_vector(e, lexeme) - step * load_vector(e_gradient, lexeme)
            d_l = load_vector(d, lexeme) - step * old_gradient
            residual_term = a * load_vector(x, i) - b * (e_l * load_vector(w, i) - d_l * synset)
            g_total = g_total + d_l * residual_term
            store_vector(e, lexeme, e_l)
            store_vector(d, lexeme, d_l)
            store_vector(d_gradient, lexeme, old_gradient + mask * ((synset + synset) * residual_term - old_gradient))
        for lexeme in range(start, stop):
            word, old_gradient = load_vector(w, word_indices[lexeme]), load_vector(e_gradient, lexeme)
            t = load_vector(e, lexeme) * word - load_vector(d, lexeme) * synset
            gradient = old_gradient + mask * ((word + word) * (g_total + b * t) - old_gradient)
            store_vector(e_gradient, lexeme, gradient)
            trial_synset = trial_synset + (load_vector(e, lexeme) - trial_step * gradient) * word
        for lexeme in range(start, stop):
            i = word_indices[lexeme]
            decoded = (load_vector(d, lexeme) - trial_step * load_vector(d_gradient, lexeme)) * trial_synset
            t = (load_vector(e, lexeme) - trial_step * load_vector(e_gradient, lexeme)) * load_vector(w, i) - decoded
            store_vector(next_x, i, load_vector(next_x, i) + decoded)
            squared_residuals = squared_residuals + t * t
        store_vector(s, j, trial_synset)
        store_vector(g, j, zero)
        accumulate_float64(loss, 0, b * squared_residuals)
    for i in range(len(w)):
        residual = load_vector(next_x, i) - load_vector(w, i)
        store_vector(x, i, residual)
        store_vector(next_x, i, zero)
        accumulate_float64(loss, 0, a * residual * residual)
    for relation in range(len(relations)):
        p, q = relations[relation, 0], relations[relation, 1]
        difference = load_vector(s, p) - load_vector(s, q)
        store_vector(g, p, load_vector(g, p) + c * difference)
        store_vector(g, q, load_vector(g, q) - c * difference)
        accumulate_float64(loss, 0, c * difference * difference)
    return loss
