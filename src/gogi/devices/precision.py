"""Transfers to a device, and the precision of a training step on it."""

from contextlib import AbstractContextManager
from typing import Any

import numpy.typing as npt
import torch
from torch import Tensor

from gogi.devices.hardware import has_bfloat16


def move_to_device(array: npt.NDArray[Any], device: torch.device) -> Tensor:
    """Return `array` as a tensor on `device`. A copy to a GPU goes through pinned memory, so it is asynchronous."""
    tensor = torch.from_numpy(array)
    return tensor if device.type == "cpu" else tensor.pin_memory().to(device, non_blocking=True)


def use_mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """Compute products in bfloat16 if `device` supports it. Weights, the optimizer and ranking stay in float32."""
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))
