"""GPU benchmarks. They need no Snakemake and no download, and each limits itself to about four minutes."""

import argparse
import logging
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np
import torch
import yaml

from benchmarks.plain_ewise import PlainEwise
from gogi.config.model import HierarchyConfig, TrainingConfig
from gogi.dictionary.graph import build_graph
from gogi.dictionary.model import Edge
from gogi.dictionary.readers.pre_split_graph import read_pre_split_graph
from gogi.dictionary.triples import Triple
from gogi.embeddings.word_vectors import WordVectors
from gogi.errors import report_user_errors
from gogi.evaluation.ranking import compute_ranks
from gogi.installation import WORKFLOW_ROOT
from gogi.models.conve.joint import JointConvE
from gogi.models.conve.table import TableConvE
from gogi.models.inputs import ModelData
from gogi.progress import configure_logging
from gogi.tasks.hierarchy.split import split_edges
from gogi.tasks.hierarchy.train import build_validation_metric
from gogi.text.token_tables import SenseText, write_texts
from gogi.training.batching import sample_batches
from gogi.training.device import configure_training_device
from gogi.training.trainer import Trainer

# From Table 1 of Ishii and Sasaki: each graph's number of edges, and the number of experiments that use it.
_EXPERIMENT_COUNTS = {12_020: 2, 5_421: 14}
_WORD_COUNT, _WORD_DIMENSIONS, _MEDIAN_TEXT_LENGTH = 20_000, 300, 25
_SECONDS_PER_MEASUREMENT, _TRAINING_SECONDS = 20, 220
logger = logging.getLogger("gogi.benchmarks")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("epoch", help="time the paper's training on generated text, beside plain PyTorch")
    commands.add_parser("graph", help="train ConvE on a pre-split graph").add_argument("directory", type=Path)
    arguments = parser.parse_args()
    configure_logging()
    config = HierarchyConfig(**yaml.safe_load((WORKFLOW_ROOT / "presets/paper.yaml").read_text("utf-8"))["hierarchy"])
    with report_user_errors():
        device = configure_training_device(arguments.device, 0)
        if arguments.command == "graph":
            print(f"test MRR {train_on_graph(arguments.directory, config, device, _TRAINING_SECONDS):.3f}")
            return
        total_seconds = 0.0
        for edge_count, experiment_count in _EXPERIMENT_COUNTS.items():
            init, joint, peer = time_epochs(edge_count, config, device, _SECONDS_PER_MEASUREMENT)
            print(f"{edge_count:,} edges: an epoch takes {joint:.2f} s against {peer:.2f} s, ratio {peer / joint:.1f}")
            total_seconds += config.init.epochs * init + experiment_count * config.joint.epochs * joint
        print(f"the paper's trainings extrapolate to {total_seconds / 60:.0f} minutes, without validation")


def time_epochs(edge_count: int, config: HierarchyConfig, device: torch.device, seconds: float) -> list[float]:
    """Return the seconds of an epoch of the init, of joint training, and of joint training in plain PyTorch.

    Each is extrapolated from the steps that fit in `seconds`, if the epoch is longer.
    """
    with tempfile.TemporaryDirectory() as directory:
        data = _generate_data(edge_count, Path(directory, "tokens.parquet"))
        init, joint = TableConvE(data.graph, config).to(device), JointConvE(data, config).to(device)
        peer = PlainEwise(joint, config.joint.learning_rate)
    init_trainer, joint_trainer = Trainer(init, config.init, 0), Trainer(joint, config.joint, 0)

    def time_epoch(train: Callable[[list[np.ndarray]], float], batch_size: int) -> float:
        batches, step_count = sample_batches(joint, batch_size, np.random.default_rng(0)), 0
        train(batches[:2])  # warm-up. Returning the loss waits for the GPU
        start_time = time.perf_counter()
        while step_count < len(batches) and time.perf_counter() - start_time < seconds:
            train(chunk := batches[step_count : 2 * step_count + 1])
            step_count += len(chunk)
        return (time.perf_counter() - start_time) * len(batches) / step_count

    return [
        time_epoch(lambda batches: init_trainer.train_epoch(1, batches), config.init.batch),
        time_epoch(lambda batches: joint_trainer.train_epoch(1, batches), config.joint.batch),
        time_epoch(peer.train_epoch, config.joint.batch),
    ]


def train_on_graph(directory: Path, config: HierarchyConfig, device: torch.device, seconds: float) -> float:
    """Train ConvE for `seconds`, and return the test MRR of the epoch with the best validation MRR."""
    links = read_pre_split_graph(directory, "en").edges
    graph = build_graph([Triple(link.child, link.relation, link.parent, link.part) for link in links])
    config = config.model_copy(update={"conve": config.conve.model_copy(update={"bias_start": "prior"})})
    model = TableConvE(graph, config).to(device)
    trainer = Trainer(model, TrainingConfig(epochs=10_000, batch=512, learning_rate=0.003, schedule="constant"), 0)
    metric, best_mrr, best_weights = build_validation_metric(model, "paper"), -1.0, {}
    deadline = time.monotonic() + seconds
    for epoch in count(1):
        loss, mrr = trainer.train_epoch(epoch), metric.compute()
        logger.info("epoch %d, loss %.5f, validation MRR %.3f", epoch, loss, mrr)
        if mrr > best_mrr:
            best_mrr, best_weights = mrr, {name: tensor.clone() for name, tensor in model.state_dict().items()}
        if time.monotonic() > deadline:
            break
    model.load_state_dict(best_weights)
    return float(
        compute_ranks(model.score_candidates, graph.partitions["test"], graph).compute_reciprocal_ranks().mean()
    )


def _generate_data(edge_count: int, tokens_path: Path) -> ModelData:
    """Return a forest with three children per tree, and texts of log-normal length with Zipf-distributed words."""
    rng, words = np.random.default_rng(0), [f"w{index}" for index in range(_WORD_COUNT)]
    edges = [Edge(f"child{index}", f"parent{index // 3}") for index in range(edge_count)]
    graph = build_graph(split_edges(edges, "triple", 0))
    lengths = np.ceil(_MEDIAN_TEXT_LENGTH * rng.lognormal(0, 0.6, len(graph.entities))).astype(int)
    texts = (" ".join(words[rank % _WORD_COUNT] for rank in rng.zipf(1.2, length)) for length in lengths)
    write_texts(
        tokens_path,
        (SenseText(name, text, [], "", text, name) for name, text in zip(graph.entities, texts, strict=True)),
    )
    matrix = rng.normal(0, 0.3, (_WORD_COUNT, _WORD_DIMENSIONS)).astype(np.float32)
    return ModelData(graph, WordVectors(words, matrix), tokens_path, None)


if __name__ == "__main__":
    main()
