"""Joint training against plain PyTorch: the same steps, and the time to the same validation MRR."""

import math
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.inputs import build_targets, build_triples
from benchmarks.measure import Comparison, Contender
from benchmarks.plain_ewise import PlainEwise
from gogi.config.model import EncoderConfig, HierarchyConfig, JointConfig, TrainingConfig
from gogi.dictionary.graph import Graph, build_graph
from gogi.dictionary.triples import read_triples
from gogi.embeddings.word_vectors import read_vectors
from gogi.evaluation.ranking import Scorer, compute_ranks
from gogi.models.conve.joint import JointConvE
from gogi.models.conve.table import TableConvE
from gogi.models.inputs import ModelData
from gogi.models.storage import read_weights
from gogi.tasks.hierarchy.baselines import build_inverse_scorer
from gogi.tasks.hierarchy.train import build_validation_metric
from gogi.training.batching import sample_batches, split_into_batches
from gogi.training.trainer import Trainer

PEER = "plain PyTorch"
_MAX_EPOCHS = 80
_PEER_LEARNING_RATES = 0.003, 5  # tuned for a random encoder: the rate, and the multiplier of the table
_TARGET_FRACTION_OF_INVERSE_MRR = 0.95


def benchmark_joint() -> Iterator[Comparison]:
    data, _ = _load_default_data()
    for hidden, batch, step_count in ((128, 128, 16), (256, 128, 8), (2048, 64, 2)):
        torch.manual_seed(0)
        config = JointConfig(batch=batch, learning_rate=3e-4, schedule="constant", group_by_head=False, table_pace=1)
        model = JointConvE(data, HierarchyConfig(encoder=EncoderConfig(hidden=hidden), joint=config))
        yield compare_equal_steps(model, config, step_count, f"{hidden} units")


def compare_equal_steps(model: TableConvE, config: TrainingConfig, step_count: int | None, size: str) -> Comparison:
    """Both sides start from equal weights, and train on the same batches."""
    trainer, peer = Trainer(model, config, 0), PlainEwise(model, config.learning_rate)
    trainer.train_epoch(1, [np.arange(8)])  # one step each, so that no run includes JIT compilation
    peer.train_epoch([np.arange(8)])

    def get_batches(run_index: int) -> list[np.ndarray]:
        return sample_batches(model, config.batch, np.random.default_rng(run_index))[:step_count]

    subject = Contender(lambda run_index: trainer.train_epoch(1, get_batches(run_index)))
    return Comparison(
        PEER, size, 1, "loss", -0.03, subject, Contender(lambda index: peer.train_epoch(get_batches(index)))
    )


def compute_mrr(scorer: Scorer, graph: Graph, partition: str = "valid") -> float:
    return float(compute_ranks(scorer, graph.partitions[partition], graph).compute_reciprocal_ranks().mean())


def benchmark_joint_to_quality() -> Iterator[Comparison]:
    data, init_path = _load_default_data()
    config, initial_weights = JointConfig(), read_weights(init_path)[0]
    target_mrr = _TARGET_FRACTION_OF_INVERSE_MRR * compute_mrr(build_inverse_scorer(data.graph), data.graph)

    def create_model(seed: int) -> JointConvE:
        torch.manual_seed(seed)
        model = JointConvE(data, HierarchyConfig())
        model.load_state_dict(model.state_dict() | initial_weights)
        return model

    def train_gogi(seed: int) -> tuple[float, float]:
        model = create_model(seed)
        model.collate_batch(np.arange(2))  # embeds the texts, which is not timed for the peer either
        start_time = time.perf_counter()
        model.prepare_training()
        fitting_seconds = time.perf_counter() - start_time
        metric = build_validation_metric(model, "paper")  # all validation queries, as for the peer
        with tempfile.TemporaryDirectory() as directory:
            history = Trainer(model, config, seed).fit(metric, Path(directory, "checkpoint"), "hierarchy.joint")
        elapsed = fitting_seconds + np.cumsum([row["seconds"] for row in history])
        results = zip(elapsed, (row["valid_mrr"] for row in history), strict=True)
        return next(((seconds, mrr) for seconds, mrr in results if mrr >= target_mrr), (math.inf, 0))

    def train_peer(seed: int) -> tuple[float, float]:
        peer, rng = PlainEwise(create_model(seed), *_PEER_LEARNING_RATES), np.random.default_rng(seed)
        start_time = time.perf_counter()
        for _ in range(_MAX_EPOCHS):
            peer.train_epoch(split_into_batches(rng.permutation(len(peer.pairs)), config.batch))
            if (mrr := compute_mrr(peer.score_candidates, data.graph)) >= target_mrr:
                break
        return time.perf_counter() - start_time, mrr

    self_timed = partial(Contender, compute_quality=lambda result: result[1], get_seconds=lambda result: result[0])
    size = f"to MRR {target_mrr:.3f}"
    yield Comparison(PEER, size, 1, "validation MRR", 0.02, self_timed(train_gogi), self_timed(train_peer))


def _load_default_data() -> tuple[ModelData, Path]:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    files = "cleaned/A/tokens.parquet", "vectors/fasttext.safetensors", "graphs/whole/triple/init-0/model.safetensors"
    tokens, vectors, init_path = build_targets(*files)
    return ModelData(
        build_graph(read_triples(build_triples("default"))), read_vectors(vectors), tokens, None
    ), init_path
