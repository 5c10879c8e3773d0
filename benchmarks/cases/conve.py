"""ConvE without text, and its filtered ranks, against PyKEEN and the plain version."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch

from benchmarks.cases.joint import compare_equal_steps, compute_mrr
from benchmarks.inputs import build_triples
from benchmarks.measure import Comparison, Contender, Skipped
from gogi.config.model import ConvEConfig, HierarchyConfig, TrainingConfig
from gogi.dictionary.graph import Graph, Queries, build_graph
from gogi.dictionary.triples import read_triples
from gogi.models.conve.table import TableConvE
from gogi.training.trainer import Trainer

_NO_PYKEEN = Skipped("PyKEEN", "it isn't installed")
_CONFIG = TrainingConfig(schedule="constant")


def benchmark_init() -> Iterator[Comparison | Skipped]:
    for graph, size in _load_graphs():
        yield compare_equal_steps(TableConvE(graph, HierarchyConfig()), _CONFIG, None, size)
        yield _compare_training(graph, size) if find_spec("pykeen") else _NO_PYKEEN


def benchmark_ranking() -> Iterator[Comparison | Skipped]:
    if not find_spec("pykeen"):
        yield _NO_PYKEEN
        return
    for graph, size in _load_graphs():
        yield _compare_ranking(graph, size)


def _load_graphs() -> Iterator[tuple[Graph, str]]:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    for name in ("default", "verbs"):
        torch.manual_seed(0)
        graph = build_graph(read_triples(build_triples(name)))
        yield graph, f"{len(graph.entities):,} senses"


def _compare_training(graph: Graph, size: str) -> Comparison:
    """Each run is one more epoch of 1-N training."""
    from pykeen.training import LCWATrainingLoop

    model = TableConvE(graph, HierarchyConfig())
    factory, peer = _build_pykeen_model(graph, model)
    trainer = Trainer(model, _CONFIG, 0)
    adam = torch.optim.Adam(peer.parameters(), _CONFIG.learning_rate)
    loop = LCWATrainingLoop(model=peer, triples_factory=factory, optimizer=adam, automatic_memory_optimization=False)

    def train_peer(epochs: int) -> float:
        options = {
            "label_smoothing": model.config.conve.label_smoothing,
            "use_tqdm": False,
            "pin_memory": False,
            "drop_last": True,
        }
        return loop.train(factory, epochs, _CONFIG.batch, continue_training=epochs > 1, **options)[-1]

    train_peer(1)  # its first call draws new weights
    _copy_weights(model, peer)

    def build_quality_function(scorer: Any) -> Any:
        return lambda _: compute_mrr(scorer, graph)

    @torch.no_grad()
    def score_with_peer(heads: np.ndarray, relations: np.ndarray) -> np.ndarray:
        return peer.eval().score_t(torch.from_numpy(np.c_[heads, relations])).numpy()

    subject = Contender(lambda run: trainer.train_epoch(run + 1), build_quality_function(model.score_candidates))
    return Comparison(
        "PyKEEN",
        size,
        1,
        "validation MRR",
        0.03,
        subject,
        Contender(lambda run: train_peer(run + 2), build_quality_function(score_with_peer)),
    )


def _compare_ranking(graph: Graph, size: str) -> Comparison:
    from pykeen.evaluation import RankBasedEvaluator

    model = TableConvE(graph, HierarchyConfig())
    trainer = Trainer(model, _CONFIG, 0)
    for epoch in range(1, 6):
        trainer.train_epoch(epoch)
    peer, (train, valid, test) = _build_pykeen_model(graph, model)[1], map(_stack_triples, graph.partitions.values())

    def evaluate_peer(run: int) -> float:
        options = {"additional_filter_triples": [train, valid], "targets": ["tail"], "use_tqdm": False}
        return RankBasedEvaluator().evaluate(peer, test, batch_size=128, **options).get_metric("tail.realistic.mrr")

    subject = Contender(lambda run: compute_mrr(model.score_candidates, graph, "test"))
    return Comparison("PyKEEN", size, 1, "test MRR", 0.002, subject, Contender(evaluate_peer))


def _stack_triples(queries: Queries) -> torch.Tensor:
    return torch.from_numpy(np.c_[queries.heads, queries.relations, queries.targets])


def _build_pykeen_model(graph: Graph, model: TableConvE) -> tuple[Any, Any]:
    """PyKEEN's ConvE with the sizes and weights of gogi's. The reverse relations are among its triples."""
    from pykeen.models import ConvE
    from pykeen.triples import CoreTriplesFactory

    config = ConvEConfig()
    factory = CoreTriplesFactory(_stack_triples(graph.partitions["train"]), len(graph.entities), len(graph.relations))
    peer = ConvE(
        triples_factory=factory,
        embedding_dim=config.dimensions,
        input_channels=1,
        embedding_width=10,
        output_channels=config.filters,
        input_dropout=config.input_dropout,
        feature_map_dropout=config.channel_dropout,
        output_dropout=config.hidden_dropout,
        loss="BCEWithLogitsLoss",
        random_seed=0,
    )
    _copy_weights(model, peer)
    return factory, peer


def _copy_weights(model: TableConvE, peer: Any) -> None:
    network, tables = model.conve, [*peer.entity_representations, *peer.relation_representations]
    with torch.no_grad():
        for table, weights in zip(tables, (network.entities, network.bias, network.relations), strict=True):
            (target := next(table.parameters())).copy_(weights.view_as(target))
    layers = (
        [module for module in root.modules() if list(module.parameters(False))]
        for root in (peer.interaction, network.layers)
    )
    for peer_layer, layer in zip(*layers, strict=True):
        peer_layer.load_state_dict(
            {name: weights * 0 for name, weights in peer_layer.state_dict().items()} | layer.state_dict()
        )
