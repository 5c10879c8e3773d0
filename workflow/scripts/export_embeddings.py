"""Encode every sense of the dictionary with one model."""

from pathlib import Path
from typing import Annotated

from gogi.cleaning.load_edit import compute_edit_digest
from gogi.config.model import Config
from gogi.embeddings.transformer.source import read_encoder_manifest
from gogi.inference.model_directory import VECTORS_FILE, read_model_manifest
from gogi.pipeline.arguments import CacheKey, EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage
from gogi.pipeline.tokenizer_argument import describe_tokenizer


def describe_model(manifest: Path) -> object:
    """The manifest holds the hash of the weights."""
    return manifest, manifest.with_name(VECTORS_FILE), compute_edit_digest(read_model_manifest(manifest.parent).edits)


def main(
    manifest: Input[Annotated[Path, CacheKey(describe_model)]],
    senses: Input[Path],
    encoder: Input[EncoderManifest[Path | None]],
    config: Annotated[Config, CacheKey(lambda config: describe_tokenizer(config.tokenizer))],
    outputs: Output[list[Path]],
    threads: int = 1,
) -> None:
    from gogi.inference.export import export_embeddings
    from gogi.inference.trained_model import TrainedModel

    source = read_encoder_manifest(encoder) if encoder else None
    export_embeddings(TrainedModel(manifest.parent, config, source), senses, outputs[0].parent)


if __name__ == "__main__":
    run_stage(main, cache_name="export_embeddings")
