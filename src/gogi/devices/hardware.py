"""The available CPU cores, a job's threads, the torch device and its bfloat16 support."""

import os
from typing import TYPE_CHECKING

from gogi.devices.gpus import NO_GPU_MESSAGE
from gogi.errors import GogiError

if TYPE_CHECKING:
    import torch

_JOB_THREADS_VARIABLE = "GOGI_JOB_THREADS"


def configure_job_threads(thread_count: int) -> None:
    """Give this job `thread_count` threads for independent work items, and each numeric library one thread.

    A multithreaded product or reduction sums in an order that depends on its thread count, and so does its rounding.
    """
    os.environ[_JOB_THREADS_VARIABLE] = str(thread_count)
    # The libraries read these when they are first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"


def disable_thread_spinning() -> None:
    """Make the idle threads of OpenMP and OpenBLAS sleep. Call this before a numeric library is imported."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # the base-2 logarithm of the cycles; this is the minimum


def get_job_thread_count() -> int | None:
    """Return the thread count that `configure_job_threads` set, or None outside a job."""
    value = os.environ.get(_JOB_THREADS_VARIABLE)
    return int(value) if value else None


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
