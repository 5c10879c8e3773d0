"""Trains ConvE without text. Separate from `train`, so that ConvE's code is in no other model's cache key."""

from pathlib import Path

from gogi.config.model import HierarchyConfig
from gogi.dictionary.graph import build_graph
from gogi.dictionary.triples import read_triples
from gogi.models.conve.table import TableConvE
from gogi.tasks.hierarchy.train import train_link_predictor
from gogi.training.device import configure_training_device


def train_init(triples: Path, config: HierarchyConfig, seed: int, device_name: str, output_directory: Path) -> None:
    device = configure_training_device(device_name, seed)
    model = TableConvE(build_graph(read_triples(triples)), config).to(device)
    train_link_predictor(model, "conve-init", "init", seed, output_directory)
