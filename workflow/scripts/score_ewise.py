"""Disambiguate with the sense vectors of each of one setting's trained definition encoders."""

from pathlib import Path
from typing import Annotated

from gogi.models.model_files import ModelFiles
from gogi.pipeline.arguments import CacheKey, EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage
from gogi.pipeline.tokenizer_argument import TokenizerArgument
from gogi.tasks.wsd.files import TaskFiles


def describe_models(models: list[ModelFiles]) -> object:
    """Without the setting's name, so that settings with equal text share a cache entry."""
    return [(files.model_type, files.labels["vectors"], files.weights, files.vectors) for files in models]


def main(
    files: TaskFiles,
    senses: Input[Path],
    cleaned_senses: Input[Path],
    encoder: Input[EncoderManifest[Path | None]],
    models: Annotated[list[ModelFiles], CacheKey(describe_models)],
    tokenizer: TokenizerArgument,
    include_headwords: bool,
    predictions: Output[Path],
) -> None:
    import pandas as pd

    from gogi.embeddings.transformer.source import read_encoder_manifest
    from gogi.io.formats import write_table
    from gogi.tasks.wsd.ewise import EwiseExperiment

    experiment = EwiseExperiment(files, senses, cleaned_senses, tokenizer, include_headwords)
    source = read_encoder_manifest(encoder) if encoder else None
    tables = (experiment.score_model(model, source).assign(vectors=model.labels["vectors"]) for model in models)
    write_table(predictions, pd.concat(tables, ignore_index=True))


if __name__ == "__main__":
    run_stage(main, cache_name="score_ewise")
