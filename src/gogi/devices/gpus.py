"""Lists the GPUs and allocates a GPU slot to each job. It does not import torch, so the Snakefile can import it."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

from filelock import FileLock, Timeout

from gogi import progress
from gogi.errors import GogiError

# Set for local runs only: a cluster's scheduler allocates GPUs itself.
JOBS_PER_GPU_VARIABLE = "GOGI_JOBS_PER_GPU"
NO_GPU_MESSAGE = "`device` is cuda, but there is no usable GPU here. Set `device: auto`, or run where there is one."


def list_visible_gpus() -> list[str]:
    """Return the id of each GPU or MIG instance that CUDA can use, in the form that CUDA_VISIBLE_DEVICES accepts."""
    try:
        smi_output = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, timeout=60).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    devices: list[str] = []
    device_by_name: dict[str, str] = {}  # by index and by UUID
    for index, uuid, details in re.findall(r"^GPU (\d+):.*UUID: ([^)]+)\)((?:\n[ \t].*)*)", smi_output, re.MULTILINE):
        instances = re.findall(r"UUID: (MIG-[^)]+)\)", details)  # a GPU in MIG mode is usable only through these
        devices += instances or [index]
        device_by_name |= dict.fromkeys([index, uuid], (instances or [index])[0]) | {name: name for name in instances}
    if "CUDA_VISIBLE_DEVICES" not in os.environ:
        return devices
    selected = []
    for name in map(str.strip, os.environ["CUDA_VISIBLE_DEVICES"].split(",")):
        is_uuid = name.startswith(("GPU-", "MIG-"))  # a unique prefix is enough
        matches = [
            device for key, device in device_by_name.items() if key == name or (is_uuid and key.startswith(name))
        ]
        if len(matches) != 1:  # CUDA ignores an invalid id and all that follow it
            break
        if matches[0] in selected:  # CUDA uses no device if an id is repeated
            return []
        selected += matches
    return selected


def configure_gpu_sharing(device: str, jobs_per_gpu: int) -> None:
    """Limit this process's jobs to `jobs_per_gpu` concurrent jobs on each GPU.

    Raises a GogiError if `device` is "cuda" and no GPU is visible.
    """
    if device == "cuda" and not list_visible_gpus():
        raise GogiError(NO_GPU_MESSAGE)
    os.environ[JOBS_PER_GPU_VARIABLE] = str(jobs_per_gpu)


@contextmanager
def acquire_gpu_slot(device: str, lock_directory: Path) -> Iterator[None]:
    """Block until a GPU has a free slot, and restrict CUDA_VISIBLE_DEVICES to that GPU.

    A slot is a file lock in `lock_directory`. Nothing is acquired if `device` is "cpu", no GPU is visible, or
    `configure_gpu_sharing` was not called.
    """
    slots_per_gpu = int(os.environ.get(JOBS_PER_GPU_VARIABLE, 0))
    gpus = list_visible_gpus() if slots_per_gpu and device != "cpu" else []
    if not gpus:
        yield
        return
    lock_directory.mkdir(parents=True, exist_ok=True)
    while True:
        for slot_index, gpu in product(range(slots_per_gpu), gpus):  # every GPU gets one job before any gets two
            lock = FileLock(lock_directory / f"{socket.gethostname()}-{gpu.replace('/', '-')}-{slot_index}.lock")
            with suppress(Timeout):
                lock.acquire(blocking=False)
            if lock.is_locked:
                try:
                    os.environ["CUDA_VISIBLE_DEVICES"] = gpu
                    yield
                    return
                finally:
                    lock.release()
        progress.update("waiting for a free GPU")
        time.sleep(0.2)
