"""Trains any link predictor on a graph's training partition, and ranks the validation and test queries."""

import math
from pathlib import Path

import numpy as np

from gogi.config.model import HierarchyConfig
from gogi.config.registry import MODELS
from gogi.evaluation.ranking import compute_ranks
from gogi.io.formats import write_table
from gogi.models.base import LinkPredictor
from gogi.models.inputs import ModelData
from gogi.models.storage import create_model, read_weights, save_model
from gogi.tasks.hierarchy.rank_tables import write_ranks
from gogi.tasks.hierarchy.validation import get_selection_queries
from gogi.training.device import configure_training_device
from gogi.training.trainer import Metric, Trainer


def train_sense_model(
    model_type: str,
    data: ModelData,
    config: HierarchyConfig,
    initial_weights: Path | None,
    seed: int,
    device_name: str,
    output_directory: Path,
) -> None:
    """Create and train a registered model. `initial_weights` may cover only some of its parameters."""
    device = configure_training_device(device_name, seed)
    model = create_model(model_type, data, config).to(device)
    if initial_weights:
        model.load_state_dict(model.state_dict() | read_weights(initial_weights)[0])
    model.prepare_training()
    train_link_predictor(model, model_type, MODELS[model_type].section, seed, output_directory)


def train_link_predictor(model: LinkPredictor, name: str, section: str, seed: int, output_directory: Path) -> None:
    """Train `model` with the config `hierarchy.{section}`, and write its weights, ranks and history.

    `name` labels the ranks.
    """
    config = model.config
    trainer = Trainer(model, getattr(config, section), seed)
    metric = build_validation_metric(model, config.selection)
    history = trainer.fit(metric, output_directory / "checkpoint", f"hierarchy.{section}")
    save_model(output_directory / "model.safetensors", model)
    write_ranks(output_directory / "ranks.parquet", {name: model.score_candidates}, model.graph)
    write_table(output_directory / "curve.parquet", {key: [row[key] for row in history] for key in history[0]})


def build_validation_metric(model: LinkPredictor, selection: str) -> Metric:
    """Return the MRR of `model` on the validation queries that `selection` retains."""
    graph, weights = model.graph, None
    queries = get_selection_queries(graph, selection)
    if model.ties_inverse_relations:  # under the edge split, both triples of an edge give the same two queries
        directions = graph.edge_types[queries.relations], graph.points_to_parent(queries.relations)
        keys = np.c_[*directions, queries.heads, queries.targets]
        _, distinct_indices, weights = np.unique(keys, axis=0, return_index=True, return_counts=True)
        queries = queries[distinct_indices]

    def compute_mrr() -> float:
        model.prepare_scoring()  # also without validation queries, as the test ranks depend on it
        if not len(queries):
            return math.nan
        ranks = compute_ranks(model.score_candidates, queries, graph)
        return float(np.average(ranks.compute_reciprocal_ranks(), weights=weights))

    return Metric("valid_mrr", compute_mrr)
