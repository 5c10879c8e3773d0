"""An LSTM with max pooling over time, on packed sequences of fixed word vectors, for the CPU.

It equals `torch.nn.LSTM` and is faster on this input for three reasons. It computes no padding. It projects each
distinct word once. It computes each weight gradient in one matrix product, rather than in one per time step.
"""

from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn

from gogi.arrays import FloatArray, IntArray
from gogi.devices.activations import compute_sigmoid, compute_tanh
from gogi.devices.jit import compile_kernel

_ONE = np.float32(1)


class PackedTexts(NamedTuple):
    """A row is one token. Rows are ordered by time step and then by text, and the longest text is first."""

    word_indices: IntArray  # (rows,) indices into the word vectors
    offsets: IntArray  # (time steps + 2,) the first row of each time step; the last step is empty


def compute_pooled_states(lstm: nn.Module, words: Tensor, texts: PackedTexts) -> Tensor:
    """Return (texts, hidden): the maximum of each hidden unit over time. `words` receives no gradient."""
    input_weights, recurrent_weights, input_biases, recurrent_biases = lstm.parameters()
    with torch.autocast("cpu", enabled=False):
        projections = torch.addmm(input_biases + recurrent_biases, words, input_weights.T)  # (words, 4 hidden)
        return cast(Tensor, _PooledRecurrence.apply(projections, recurrent_weights, texts))


class _PooledRecurrence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, projections: Tensor, weights: Tensor, texts: PackedTexts) -> Tensor:
        row_count, text_count, size = len(texts.word_indices), int(texts.offsets[1]), weights.shape[1]
        gates = torch.empty(row_count, 4 * size)  # input, forget, cell and output gate, as in torch
        cells, previous_states = torch.empty(row_count, size), torch.empty(row_count, size)
        pooled, best_steps = torch.full((text_count, size), -torch.inf), np.zeros((text_count, size), np.int32)
        arrays = [tensor.detach().numpy() for tensor in (projections, gates, cells, previous_states, pooled)]
        gates[:text_count], transposed = 0, weights.T
        for step, (start, stop) in enumerate(pairwise(texts.offsets[:-1].tolist())):
            if step:
                torch.mm(previous_states[start:stop], transposed, out=gates[start:stop])
            _run_forward_step(step, texts.word_indices, texts.offsets, best_steps, *arrays)
        context.save_for_backward(weights)
        context.state = texts, gates, cells, previous_states, best_steps, len(projections)
        return pooled

    @staticmethod
    def backward(context: Any, pooled_gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        (weights,), (texts, gates, cells, previous_states, best_steps, word_count) = (
            context.saved_tensors,
            context.state,
        )
        del context.state  # the gates are overwritten by their gradients, so a second call must fail
        state_gradient, cell_gradient = torch.zeros(2, *pooled_gradient.shape)
        projection_gradient = torch.zeros(word_count, gates.shape[1])
        tensors = pooled_gradient.contiguous(), gates, cells, state_gradient, cell_gradient, projection_gradient
        arrays = [tensor.numpy() for tensor in tensors]
        for step, (start, stop) in reversed(list(enumerate(pairwise(texts.offsets[:-1].tolist())))):
            _run_backward_step(step, texts.word_indices, texts.offsets, best_steps, *arrays)
            if step:
                torch.mm(gates[start:stop], weights, out=state_gradient[: stop - start])
        text_count = len(pooled_gradient)
        return projection_gradient, gates[text_count:].T @ previous_states[text_count:], None


@compile_kernel
def _run_forward_step(
    step: int,
    word_indices: IntArray,
    offsets: IntArray,
    best_steps: npt.NDArray[np.int32],
    projections: FloatArray,
    gates: FloatArray,
    cells: FloatArray,
    previous_states: FloatArray,
    pooled: FloatArray,
) -> None:
    """Replace the recurrent terms in `gates` by the activations, and update the other arrays, for one time step."""
    size = cells.shape[1]
    zeros, state = np.zeros(size, np.float32), np.empty(size, np.float32)
    for text in range(offsets[step + 1] - offsets[step]):
        row = offsets[step] + text
        gate, projection, cell = gates[row], projections[word_indices[row]], cells[row]
        previous_cell = cells[offsets[step - 1] + text] if step else zeros
        i, f, g, o = gate[:size], gate[size:], gate[2 * size :], gate[3 * size :]
        for unit in range(4 * size):
            gate[unit] += projection[unit]
        for unit in range(2 * size):
            gate[unit] = compute_sigmoid(gate[unit])
        for unit in range(size):
            g[unit] = compute_tanh(g[unit])
        for unit in range(size):
            o[unit] = compute_sigmoid(o[unit])
        for unit in range(size):
            cell[unit] = f[unit] * previous_cell[unit] + i[unit] * g[unit]
        is_last = text >= offsets[step + 2] - offsets[step + 1]
        output = state if is_last else previous_states[offsets[step + 1] + text]
        for unit in range(size):
            output[unit] = o[unit] * compute_tanh(cell[unit])
        maximum, best_step = pooled[text], best_steps[text]
        for unit in range(size):
            best_step[unit] = max(best_step[unit], np.int32(step * (output[unit] > maximum[unit])))
        for unit in range(size):
            maximum[unit] = max(maximum[unit], output[unit])


@compile_kernel
def _run_backward_step(
    step: int,
    word_indices: IntArray,
    offsets: IntArray,
    best_steps: npt.NDArray[np.int32],
    pooled_gradient: FloatArray,
    gates: FloatArray,
    cells: FloatArray,
    state_gradient: FloatArray,
    cell_gradient: FloatArray,
    projection_gradient: FloatArray,
) -> None:
    """Replace the activations in `gates` by the gradients of their inputs, for one time step."""
    size = cells.shape[1]
    zeros, cell_tanh = np.zeros(size, np.float32), np.empty(size, np.float32)
    for text in range(offsets[step + 1] - offsets[step]):
        row = offsets[step] + text
        gate, cell, dh, dc = gates[row], cells[row], state_gradient[text], cell_gradient[text]
        previous_cell = cells[offsets[step - 1] + text] if step else zeros
        i, f, g, o = gate[:size], gate[size:], gate[2 * size :], gate[3 * size :]
        best_step, pooled = best_steps[text], pooled_gradient[text]
        for unit in range(size):
            dh[unit] += pooled[unit] * np.float32(best_step[unit] == step)
        for unit in range(size):
            cell_tanh[unit] = compute_tanh(cell[unit])
        for unit in range(size):
            dc[unit] += dh[unit] * o[unit] * (_ONE - cell_tanh[unit] * cell_tanh[unit])
            o[unit] *= dh[unit] * cell_tanh[unit] * (_ONE - o[unit])
        for unit in range(size):
            term = dc[unit] * i[unit]
            i[unit], g[unit] = term * g[unit] * (_ONE - i[unit]), term * (_ONE - g[unit] * g[unit])
        for unit in range(size):
            dc[unit] *= f[unit]
            f[unit] = dc[unit] * previous_cell[unit] * (_ONE - f[unit])
        total = projection_gradient[word_indices[row]]
        for unit in range(4 * size):
            total[unit] += gate[unit]
