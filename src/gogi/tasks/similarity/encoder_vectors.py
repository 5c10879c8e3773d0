"""Sense vectors from definitions: by a trained model, and by two controls."""

from collections.abc import Sequence

import numpy as np
import torch

from gogi.embeddings.transformer.encoder import PretrainedEncoder
from gogi.embeddings.transformer.source import EncoderSource
from gogi.embeddings.word_vectors import WordVectors
from gogi.models.encoders.base import create_text_encoder
from gogi.models.inputs import build_model_inputs
from gogi.models.model_files import ModelFiles
from gogi.models.storage import load_model
from gogi.text.token_tables import SenseText


def compute_encoder_vectors(
    texts: Sequence[SenseText], files: ModelFiles, include_controls: bool, transformer: EncoderSource | None
) -> dict[str, WordVectors]:
    """Return the vectors of `texts` by the name of their model.

    The controls are an untrained text encoder, initialized with the model's seed, and the mean word vector.
    """
    model = load_model(files)
    names = [files.model_type, *(["untrained", "mean-vector"] if include_controls else [])]
    if not texts:
        return dict.fromkeys(names, WordVectors([], np.empty((0, model.dimensions), np.float32)))
    transformer_vectors = None
    if transformer:
        transformer_vectors = PretrainedEncoder(transformer.directory, torch.device("cpu")).encode_senses(texts)
    inputs = build_model_inputs(texts, model.data.word_vectors, model.config.encoder, transformer_vectors)
    matrices = [model.encode_senses(inputs).numpy()]
    if include_controls:
        torch.manual_seed(int(files.labels["seed"]))
        untrained_encoder = create_text_encoder(model.data, model.dimensions, model.config.encoder)
        matrices += [untrained_encoder.encode_texts(inputs).numpy(), inputs.words.compute_mean_vectors()]
    sense_ids = [text.sense_id for text in texts]
    return {name: WordVectors(sense_ids, matrix) for name, matrix in zip(names, matrices, strict=True)}
