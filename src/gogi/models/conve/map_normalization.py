"""Batch normalization of a few long rows. torch's CPU kernel, which is not vectorized for them, takes twice as long."""

from typing import Any, cast

import torch
from torch import Tensor, nn


def normalize_maps(maps: Tensor, layer: nn.BatchNorm2d) -> Tensor:
    """Apply `layer` to (channels, values) `maps`."""
    if not (layer.training and maps.is_cpu and maps.dtype == layer.weight.dtype):
        return cast(Tensor, layer(maps[None, :, :, None]).view_as(maps))
    with torch.autocast("cpu", enabled=False):
        return cast(Tensor, _BatchNormalization.apply(maps, layer.weight, layer.bias, layer))


class _BatchNormalization(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, maps: Tensor, weights: Tensor, biases: Tensor, layer: Any) -> Tensor:
        means, count = maps.mean(dim=1), maps.shape[1]
        centered = maps - means[:, None]
        variances = _multiply_rows(centered, centered) / count
        layer.running_mean.lerp_(means, layer.momentum)
        layer.running_var.lerp_(variances * count / (count - 1), layer.momentum)
        layer.num_batches_tracked += 1
        inverse_deviations = (variances + layer.eps).rsqrt()
        context.save_for_backward(centered, inverse_deviations, weights)
        return torch.mul(centered, (weights * inverse_deviations)[:, None]).add_(biases[:, None])

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        (centered, inverse_deviations, weights), count = context.saved_tensors, gradient.shape[1]
        weight_gradient, bias_gradient = _multiply_rows(gradient, centered) * inverse_deviations, gradient.sum(dim=1)
        result = torch.addcmul(gradient, centered, (weight_gradient * inverse_deviations / -count)[:, None])
        result.sub_(bias_gradient[:, None] / count).mul_((weights * inverse_deviations)[:, None])
        return result, weight_gradient, bias_gradient, None


def _multiply_rows(first: Tensor, second: Tensor) -> Tensor:
    return torch.stack(list(map(torch.dot, first, second)))
