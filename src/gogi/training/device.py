"""Prepares a process for training."""

import logging
import os

import torch

from gogi.devices.hardware import get_job_thread_count, resolve_device

logger = logging.getLogger(__name__)


def configure_training_device(device_name: str, seed: int, thread_count: int | None = None) -> torch.device:
    """Seed torch, and return the device that `device_name` (auto, cpu or cuda) selects.

    torch uses `thread_count` threads, by default those of the job. The count affects rounding, so a stage whose rule
    requests several threads passes a constant.
    """
    if thread_count := thread_count or get_job_thread_count():
        torch.set_num_threads(thread_count)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # the gradients are tiny, and denormal arithmetic is slow
    device = resolve_device(device_name)
    if device.type == "cuda":
        _prefer_deterministic_cuda()
    description = f"cuda ({torch.cuda.get_device_name()})" if device.type == "cuda" else "cpu"
    logger.info("device %s, threads %d", description, torch.get_num_threads())
    return device


def _prefer_deterministic_cuda() -> None:
    """Avoid kernels that sum with atomic additions, whose order varies. An operation that has no other one warns."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # cuBLAS and cuDNN's LSTM read it when they start
    torch.use_deterministic_algorithms(True, warn_only=True)
    # A debugging aid of the deterministic mode, which slows every allocation.
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
