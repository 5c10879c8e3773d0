import os
import threading
import time

import pytest

from gogi.devices.gpus import JOBS_PER_GPU_VARIABLE, acquire_gpu_slot, list_visible_gpus


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (None, ["0", "1"]),
        ("1", ["1"]),
        ("", []),
        ("1,-1,0", ["1"]),
        ("0,7,1", ["0"]),
        ("GPU-b,0", ["1", "0"]),
        ("GPU-,0", []),
        ("0,0", []),
    ],
)
def test_visible_gpus_follow_cuda_visible_devices(two_gpus, monkeypatch, selection, expected):
    if selection is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", selection)
    assert list_visible_gpus() == expected


def test_each_mig_instance_is_a_device(two_gpus, write, monkeypatch):
    instances = [f"  MIG 2g.20gb Device {index}: (UUID: MIG-x{index})" for index in range(2)]
    lines = ["GPU 0: Toy (UUID: GPU-a)", *instances, "GPU 1: Toy (UUID: GPU-b)"]
    write("#!/bin/sh\n" + "".join(f"echo '{line}'\n" for line in lines), "bin/nvidia-smi")
    assert list_visible_gpus() == ["MIG-x0", "MIG-x1", "1"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "MIG-x1,MIG-absent,1")
    assert list_visible_gpus() == ["MIG-x1"]


def test_jobs_are_distributed_over_gpus_and_block_when_no_slot_is_free(tmp_path, monkeypatch):
    monkeypatch.setattr("gogi.devices.gpus.list_visible_gpus", lambda: ["0", "1"])
    monkeypatch.setenv(JOBS_PER_GPU_VARIABLE, "2")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1")
    slots, assigned_gpus = [acquire_gpu_slot("auto", tmp_path) for _ in range(4)], []
    for slot in slots:
        slot.__enter__()
        assigned_gpus.append(os.environ["CUDA_VISIBLE_DEVICES"])

    def run_fifth_job():
        with acquire_gpu_slot("auto", tmp_path):
            assigned_gpus.append(os.environ["CUDA_VISIBLE_DEVICES"])

    blocked_job = threading.Thread(target=run_fifth_job)
    blocked_job.start()
    time.sleep(0.3)
    assert assigned_gpus == ["0", "1", "0", "1"]
    slots.pop(2).__exit__(None, None, None)
    blocked_job.join()
    assert assigned_gpus[4:] == ["0"]
    for slot in slots:
        slot.__exit__(None, None, None)
