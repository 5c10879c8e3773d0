"""Prepares a process for training."""

import logging

import torch

from gogi.devices.hardware import resolve_device

logger = logging.getLogger(__name__)


def configure_training_device(device_name: str, seed: int) -> torch.device:
    """Seed torch, and return the device that `device_name` (auto, cpu or cuda) selects."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # the gradients are tiny, and denormal arithmetic is slow
    device = resolve_device(device_name)
    description = f"cuda ({torch.cuda.get_device_name()})" if device.type == "cuda" else "cpu"
    logger.info("device %s, threads %d", description, torch.get_num_threads())
    return device
