"""Encode one setting's definitions as sense vectors, and predict the data sets' scores from them."""

from pathlib import Path
from typing import Annotated

from gogi.models.model_files import ModelFiles
from gogi.pipeline.arguments import CacheKey, EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage


def describe_model(files: ModelFiles) -> object:
    """Without the other labels, so that settings with equal text share a cache entry."""
    return files.model_type, int(files.labels["seed"]), files.weights, files.vectors


def main(
    tokens: Input[Path],
    encoder: Input[EncoderManifest[Path | None]],
    pairs: dict[str, Path],
    model: Annotated[ModelFiles, CacheKey(describe_model)],
    include_controls: bool,
    fold_seed: int,
    predictions: Output[Path],
) -> None:
    from gogi.embeddings.transformer.source import read_encoder_manifest
    from gogi.io.formats import write_table
    from gogi.tasks.similarity.encoder_vectors import compute_encoder_vectors
    from gogi.tasks.similarity.pairs import read_pairs
    from gogi.tasks.similarity.predictions import build_encoder_predictions
    from gogi.text.token_tables import read_texts

    datasets = {name: read_pairs(path) for name, path in pairs.items()}
    source = read_encoder_manifest(encoder) if encoder else None
    sense_vectors = compute_encoder_vectors(read_texts(tokens), model, include_controls, source)
    write_table(predictions, build_encoder_predictions(datasets, sense_vectors, fold_seed))


if __name__ == "__main__":
    run_stage(main, cache_name="score_encoder")
