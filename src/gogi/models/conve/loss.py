"""ConvE's loss: equation 4 of Ishii and Sasaki."""

from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gogi.arrays import FloatArray
from gogi.devices.activations import compute_sigmoid
from gogi.devices.jit import compile_kernel

_FACTORS_PER_LOGARITHM = 96  # a product of this many factors of at least 1/2 does not underflow in float32


def compute_smoothed_cross_entropy(logits: Tensor, rows: Tensor, columns: Tensor, smoothing: float) -> Tensor:
    """Return the mean binary cross-entropy against  (1 - smoothing) y + 1/N,  with no label matrix.

    The loss of a logit x is  softplus(x) - target x,  and y is one only at (`rows`, `columns`).
    """
    return cast(Tensor, _SmoothedCrossEntropy.apply(logits, rows, columns, smoothing))


class _SmoothedCrossEntropy(torch.autograd.Function):
    """The gradient is  sigmoid(x) - target.  Autograd would build it from three (batch, entities) matrices."""

    @staticmethod
    def forward(context: Any, logits: Tensor, rows: Tensor, columns: Tensor, smoothing: float) -> Tensor:
        negative_target = min(1 / logits.shape[1], smoothing)  # keeps every target at most one in a tiny graph
        loss: Tensor | float  # as if every entity were a negative
        if logits.is_cpu:
            gradient = logits.new_empty(logits.shape)
            loss = _sum_losses(logits.detach().numpy().ravel(), negative_target, gradient.numpy().ravel())
        else:
            gradient = logits.sigmoid().sub_(negative_target)
            loss = functional.softplus(logits).sum() - negative_target * logits.sum()
        gradient[rows, columns] -= 1 - smoothing
        context.save_for_backward(gradient)
        return (loss - (1 - smoothing) * logits[rows, columns].sum()) / logits.numel()

    @staticmethod
    def backward(context: Any, grad_output: Tensor) -> tuple[Tensor, None, None, None]:
        (gradient,) = context.saved_tensors
        return gradient.mul_(grad_output / gradient.numel()), None, None, None


@compile_kernel
def _sum_losses(logits: FloatArray, target: float, gradient: FloatArray) -> float:
    """Return the summed loss against a constant `target`, and fill `gradient`, in one pass over the memory.

    softplus(x) = max(x, 0) - log sigmoid(|x|),  and a sum of logarithms is the logarithm of a product.
    """
    total, float32_target = 0.0, np.float32(target)
    for start in range(0, len(logits), _FACTORS_PER_LOGARITHM):
        block, results = logits[start : start + _FACTORS_PER_LOGARITHM], gradient[start:]
        linear_sum, product = np.float32(0), np.float32(1)
        for index in range(len(block)):
            probability = compute_sigmoid(block[index])
            results[index] = probability - float32_target
            linear_sum += max(block[index], np.float32(0)) - float32_target * block[index]
            product *= max(probability, np.float32(1) - probability)
        total += linear_sum - np.log(product)
    return total
