"""Linear layers in 8-bit integers, which an x86 CPU multiplies about twice as fast as float32.

Each token has its own scale, so a text's vector does not depend on the other texts of its batch.
"""

from collections.abc import Callable

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor, nn

from gogi.arrays import FloatArray
from gogi.devices.jit import compile_kernel

_MAX_WEIGHT = 63  # AVX2 sums two products in 16 bits, which larger weights would overflow
_ZERO_POINT = 128
_MIN_LAYER_SIZE = 128  # the conversion outweighs the product in a smaller layer
# The squared error that quantization may add to the vectors, as a fraction of their variance between texts.
_MAX_RELATIVE_ERROR = 0.02


def quantize_linear_layers(model: nn.Module, encode_probes: Callable[[], FloatArray]) -> bool:
    """Replace the linear layers of `model`, unless that changes the result of `encode_probes` too much.

    Returns whether they were replaced. Some models have outliers in their activations, which 8 bits cannot represent.
    """
    layers = [
        (parent, name, layer)
        for parent in model.modules()
        for name, layer in parent.named_children()
        if type(layer) is nn.Linear and layer.weight.dtype == torch.float32 and layer.in_features >= _MIN_LAYER_SIZE
    ]
    if not layers or torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    expected = encode_probes()
    for parent, name, layer in layers:
        setattr(parent, name, _QuantizedLinear(layer))
    if np.square(encode_probes() - expected).mean() <= _MAX_RELATIVE_ERROR * expected.var(axis=0).mean():
        return True
    for parent, name, layer in layers:
        setattr(parent, name, layer)
    return False


class _QuantizedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = weights = layer.weight.detach()  # some architectures read its type
        self.bias = torch.zeros(len(weights)) if layer.bias is None else layer.bias.detach()
        self.scales = weights.abs().amax(dim=1).clamp_min(1e-12) / _MAX_WEIGHT
        self.zero_points = torch.zeros(len(weights), dtype=torch.int64)
        self.packed = torch.ops.onednn.qlinear_prepack((weights / self.scales[:, None]).round().to(torch.int8), None)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.detach().reshape(-1, inputs.shape[-1]).contiguous().numpy()
        integers, row_scales = map(torch.from_numpy, _quantize_rows(rows))
        products = torch.ops.onednn.qlinear_pointwise(
            *(integers, 1.0, _ZERO_POINT),
            *(self.packed, self.scales, self.zero_points, None),  # no bias
            *(1.0, 0, torch.float32),  # the output's scale, zero point and type
            *("none", [], ""),  # no activation function
        )
        return torch.addcmul(self.bias, products, row_scales, out=products).view(*inputs.shape[:-1], -1)


@compile_kernel
def _quantize_rows(rows: FloatArray) -> tuple[npt.NDArray[np.uint8], FloatArray]:
    """Return `rows` as multiples of (rows, 1) scales, plus _ZERO_POINT."""
    integers, scales = np.empty(rows.shape, np.uint8), np.empty((len(rows), 1), np.float32)
    bits = rows.view(np.int32)  # magnitudes have the order of their bits, and an integer maximum is vectorized
    for row in range(len(rows)):
        maximum = np.int32(1 << 28)  # about 1e-29, so that a row of zeros has a scale
        for column in range(rows.shape[1]):
            maximum = max(maximum, np.int32(bits[row, column] & 0x7FFFFFFF))
        scales[row, 0] = np.int32(maximum).view(np.float32) / 127
        factor = np.float32(1) / scales[row, 0]
        for column in range(rows.shape[1]):
            integers[row, column] = np.int32(rows[row, column] * factor + np.float32(_ZERO_POINT + 0.5))
    return integers, scales
