"""Detects the available CPU cores, the torch device and its bfloat16 support."""

import os
from typing import TYPE_CHECKING

from gogi.devices.gpus import NO_GPU_MESSAGE
from gogi.errors import GogiError

if TYPE_CHECKING:
    import torch


def count_usable_cores() -> int:
    """Return the number of cores in this process's CPU affinity, which a container or a Slurm job can restrict."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def resolve_device(device: str) -> "torch.device":
    """Return the torch device for `device` (auto, cpu or cuda). Raises a GogiError for cuda without a GPU."""
    import torch

    if device != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if device == "cuda":
        raise GogiError(NO_GPU_MESSAGE)
    return torch.device("cpu")


def has_bfloat16(device: "torch.device") -> bool:
    """Return whether `device` supports bfloat16 in hardware. Emulated bfloat16 is slower than float32."""
    import torch

    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
