"""Creates, saves and loads models by their registered type."""

from pathlib import Path

import torch
from torch import Tensor

from gogi.config.model import HierarchyConfig
from gogi.config.registry import MODELS, import_target
from gogi.dictionary.graph import build_graph
from gogi.dictionary.triples import read_triples
from gogi.embeddings.word_vectors import WordVectors, read_vectors
from gogi.errors import GogiError
from gogi.io.formats import read_arrays, write_arrays
from gogi.models.base import LinkPredictor, SenseModel
from gogi.models.inputs import ModelData
from gogi.models.model_files import ModelFiles


def create_model(model_type: str, data: ModelData, config: HierarchyConfig) -> SenseModel:
    """Return an untrained model. Raises GogiError if `model_type` is not registered."""
    if model_type not in MODELS:
        raise GogiError(f"this version of gogi has no model type `{model_type}`. Upgrade gogi.")
    model: SenseModel = import_target(MODELS[model_type].target)(data, config)
    return model


def save_model(path: Path, model: LinkPredictor) -> None:
    """Write the weights of `model`, and as metadata the config sections that were given for it."""
    config_sections = model.config.model_dump(include=model.config.model_fields_set)
    weights = {name: tensor.cpu().numpy() for name, tensor in model.state_dict().items()}
    write_arrays(path, weights, entities=model.graph.entities, relations=model.graph.relations, **config_sections)


def read_weights(path: Path) -> tuple[dict[str, Tensor], HierarchyConfig]:
    """Return the weights and the config that `save_model` wrote."""
    arrays, metadata = read_arrays(path)
    config = HierarchyConfig(**{key: value for key, value in metadata.items() if key in HierarchyConfig.model_fields})
    return {name: torch.from_numpy(array) for name, array in arrays.items()}, config


def load_model(files: ModelFiles, word_vectors: WordVectors | None = None) -> SenseModel:
    """Restore a model on the CPU, in evaluation mode. Pass `word_vectors` if `files.vectors` is loaded already."""
    weights, config = read_weights(files.weights)
    if config.encoder.transformer and not files.transformer_vectors:
        raise GogiError("transformer.safetensors is missing. Copy the model directory again.", files.weights.parent)
    graph = build_graph(read_triples(files.triples))
    data = ModelData(graph, word_vectors or read_vectors(files.vectors), files.tokens, files.transformer_vectors)
    model = create_model(files.model_type, data, config)
    model.load_state_dict(weights)
    return model.eval()
