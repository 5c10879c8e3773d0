"""The GPU benchmarks, at a tiny size."""

import pytest
import torch

from benchmarks import gpu
from gogi.config.model import ConvEConfig, EncoderConfig, HierarchyConfig

CONFIG = HierarchyConfig(conve=ConvEConfig(dimensions=20, filters=2), encoder=EncoderConfig(hidden=4))
requires_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
pytestmark = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=requires_gpu)])


def test_epoch_benchmark_times_both_trainings_and_the_peer(device):
    assert [seconds > 0 for seconds in gpu.time_epochs(60, CONFIG, torch.device(device), 0.1)] == [True] * 3


def test_graph_benchmark_returns_a_filtered_test_mrr(device, tmp_path):
    for partition, triple in {"train": "a\tr\ta\nb\tr\tb", "valid": "a\tr\tb", "test": "b\tr\ta"}.items():
        (tmp_path / f"{partition}.txt").write_text(triple)
    assert gpu.train_on_graph(tmp_path, CONFIG, torch.device(device), 0) == 1  # each other candidate is filtered
