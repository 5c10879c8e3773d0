"""Similarities of each query with a bounded number of senses. The index -1 is padding."""

from typing import Any

import numpy as np
import numpy.typing as npt
from scipy.sparse import issparse

from gogi.arrays import FloatArray, IntArray, Matrix
from gogi.devices.jit import FLOATS_PER_CACHE_LINE, compile_kernel, prefetch

IndexMatrix = npt.NDArray[np.int32]  # (queries, k)
CsrArrays = tuple[npt.NDArray[np.uint32], npt.NDArray[np.uint32], FloatArray]
MAX_POSTINGS = 200
_MAX_SCORES_PER_CHUNK = 1 << 24


def build_inverted_index(matrix: Matrix) -> Matrix:
    """Transpose (senses, terms), retaining each term's MAX_POSTINGS largest weights, so a query has a bounded cost."""
    index = matrix.T.tocsr()
    for term in np.flatnonzero(np.diff(index.indptr) > MAX_POSTINGS):
        weights = index.data[index.indptr[term] : index.indptr[term + 1]]
        weights[np.argsort(-weights, kind="stable")[MAX_POSTINGS:]] = 0
    index.eliminate_zeros()
    return index


def search_top_k(queries: Matrix, index: Matrix, k: int) -> tuple[IndexMatrix, FloatArray]:
    """Return the indices and values of the `k` largest positive elements in each row of `queries @ index`."""
    _check_dimensions(queries.shape[1], index.shape[0])
    indices, values = np.full((queries.shape[0], k), -1, np.int32), np.zeros((queries.shape[0], k), np.float32)
    if issparse(queries):
        _search_sparse(_get_csr_arrays(queries), _get_csr_arrays(index), index.shape[1], indices, values)
        return indices, values
    chunk_size = max(1, _MAX_SCORES_PER_CHUNK // index.shape[1])
    for start in range(0, len(queries), chunk_size):
        rows = slice(start, start + chunk_size)
        _select_dense(queries[rows] @ index, indices[rows], values[rows])
    return indices, values


def compute_row_products(queries: Matrix, senses: Matrix, candidates: IndexMatrix) -> FloatArray:
    """Return the dot product of each row of `queries` with the rows of `senses` that its `candidates` name."""
    _check_dimensions(queries.shape[1], senses.shape[1])
    _check_dimensions(max(int(candidates.max(initial=-1)) + 1, senses.shape[0]), senses.shape[0])
    products = np.zeros(candidates.shape, np.float32)
    if issparse(queries):
        senses.sort_indices()
        _multiply_sparse(_get_csr_arrays(queries), _get_csr_arrays(senses), senses.shape[1], candidates, products)
    else:
        _multiply_dense(np.ascontiguousarray(queries), senses, candidates, products)
    return products


def remove_subtrees(candidates: IndexMatrix, roots: IntArray, child_matrix: Matrix) -> IndexMatrix:
    """Return `candidates` with -1 for each one that is its row's element of `roots`, or a descendant of it."""
    result = candidates.copy()
    _mask_subtrees(_get_csr_arrays(child_matrix), np.ascontiguousarray(roots, np.int64), result)
    return result


def _check_dimensions(actual: int, expected: int) -> None:
    """The kernels check no bounds."""
    if actual != expected:
        raise ValueError(f"a matrix has the dimension {actual}, expected {expected}")


def _get_csr_arrays(matrix: Matrix) -> Any:
    """One signature, so that each kernel is compiled once. numba checks a signed index for wraparound."""
    return (
        np.asarray(matrix.indptr, np.int32).view(np.uint32),
        np.asarray(matrix.indices, np.int32).view(np.uint32),
        np.asarray(matrix.data, np.float32),
    )


@compile_kernel
def _insert_sorted(indices: IndexMatrix, values: FloatArray, row: int, index: int, value: float) -> None:
    position = values.shape[1] - 1
    while position > 0 and values[row, position - 1] < value:
        indices[row, position], values[row, position] = indices[row, position - 1], values[row, position - 1]
        position -= 1
    indices[row, position], values[row, position] = index, value


@compile_kernel
def _estimate_threshold(totals: FloatArray, senses: npt.NDArray[np.uint32], count: int) -> float:
    """Return a lower bound on the `count` largest positive `totals` of `senses`, so that few others are inserted."""
    if len(senses) < 2 * count:
        return 0
    # The bits of positive floats have the order of their values. A bin spans an eighth of a power of two.
    bins, histogram, last_bin = totals.view(np.uint32), np.zeros(1 << 11, np.int32), 0
    for sense in senses:
        histogram[bins[sense] >> 20] += 1
        last_bin = max(last_bin, int(np.int64(bins[sense] >> 20)))
    while histogram[last_bin] < count:
        count -= histogram[last_bin]
        last_bin -= 1
    return float(np.uint32(last_bin << 20).view(np.float32))


@compile_kernel
def _search_sparse(
    queries: CsrArrays, index: CsrArrays, sense_count: int, indices: IndexMatrix, values: FloatArray
) -> None:
    (query_offsets, terms, term_weights), (posting_offsets, postings, posting_weights) = queries, index
    totals, visited = np.zeros(sense_count, np.float32), np.empty(sense_count + 1, np.uint32)
    for row in range(len(indices)):
        visited_count = 0
        for entry in range(query_offsets[row], query_offsets[row + 1]):
            for posting in range(posting_offsets[terms[entry]], posting_offsets[terms[entry] + 1]):
                sense, product = postings[posting], term_weights[entry] * posting_weights[posting]
                if product > 0:
                    visited[visited_count] = sense
                    visited_count += totals[sense] == 0
                    totals[sense] += product
        threshold = _estimate_threshold(totals, visited[:visited_count], values.shape[1])
        for sense in visited[:visited_count]:
            if totals[sense] >= threshold and totals[sense] > values[row, -1]:
                _insert_sorted(indices, values, row, sense, totals[sense])
            totals[sense] = 0


@compile_kernel
def _select_dense(scores: FloatArray, indices: IndexMatrix, values: FloatArray) -> None:
    for row in range(len(scores)):
        for sense in range(scores.shape[1]):
            if scores[row, sense] > values[row, -1]:
                _insert_sorted(indices, values, row, sense, scores[row, sense])


@compile_kernel
def _multiply_sparse(
    queries: CsrArrays, senses: CsrArrays, term_count: int, candidates: IndexMatrix, products: FloatArray
) -> None:
    (query_offsets, query_terms, query_weights), (offsets, terms, weights) = queries, senses
    dense_query = np.zeros(term_count, np.float32)
    for row in range(len(candidates)):
        first, last = query_offsets[row], query_offsets[row + 1]
        if first == last:
            continue
        for entry in range(first, last):
            dense_query[query_terms[entry]] += query_weights[entry]
        for sense in candidates[row]:  # most of the time is otherwise spent on cache misses
            if sense >= 0:
                prefetch(terms, offsets[sense])
                prefetch(weights, offsets[sense])
        for column in range(candidates.shape[1]):
            sense = candidates[row, column]
            if sense < 0:
                continue
            start, stop = offsets[sense], offsets[sense + 1]
            total = np.float32(0)
            if stop - start <= 8 * (last - first):
                for entry in range(start, stop):
                    total += dense_query[terms[entry]] * weights[entry]
            else:  # a long row, such as the sum over a hub's children
                for entry in range(first, last):
                    position, length = np.uint64(start), np.uint64(stop - start)
                    while length > 1:  # a binary search without unpredictable branches
                        half = length >> np.uint64(1)
                        position += half * np.uint64(terms[position + half] <= query_terms[entry])
                        length -= half
                    total += query_weights[entry] * weights[position] * (terms[position] == query_terms[entry])
            products[row, column] = total
        for entry in range(first, last):
            dense_query[query_terms[entry]] = 0


@compile_kernel
def _multiply_dense(queries: FloatArray, senses: FloatArray, candidates: IndexMatrix, products: FloatArray) -> None:
    elements, size = senses.ravel(), senses.shape[1]
    for row in range(len(candidates)):
        for column in range(candidates.shape[1]):
            sense, upcoming = candidates[row, column], candidates[row, min(column + 4, candidates.shape[1] - 1)]
            for dimension in range(0, size, FLOATS_PER_CACHE_LINE):
                prefetch(elements, max(upcoming, 0) * size + dimension)
            if sense >= 0:
                total = np.float32(0)
                for dimension in range(queries.shape[1]):
                    total += queries[row, dimension] * senses[sense, dimension]
                products[row, column] = total


@compile_kernel
def _mask_subtrees(child_matrix: CsrArrays, roots: IntArray, candidates: IndexMatrix) -> None:
    offsets, children, _ = child_matrix
    last_visits, stack = np.full(len(offsets), -1, np.int32), np.empty(len(offsets), np.int64)
    for row in range(len(roots)):
        if roots[row] < 0:
            continue
        stack[0], last_visits[roots[row]], stack_size = roots[row], row, 1
        while stack_size:
            stack_size -= 1
            parent = stack[stack_size]
            for child in children[offsets[parent] : offsets[parent + 1]]:
                if last_visits[child] != row:
                    last_visits[child], stack[stack_size] = row, child
                    stack_size += 1
        for column in range(candidates.shape[1]):
            if last_visits[candidates[row, column]] == row:
                candidates[row, column] = -1
