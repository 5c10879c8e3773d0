"""Makes the fitted reranker a self-contained model directory."""

from pathlib import Path

from gogi.config.model import Config
from gogi.inference.model_completion import build_model_manifest
from gogi.inference.model_directory import RERANKER, SENSES_FILE, WEIGHTS_FILE, write_model_directory
from gogi.tasks.placement.selection import SelectedExperiment


def complete_reranker_directory(
    selected: SelectedExperiment,
    weights: Path,
    candidates: Path,
    senses: Path,
    has_encoder_model: bool,
    config: Config,
    directory: Path,
) -> None:
    """With `has_encoder_model`, `directory` holds the best hierarchy model already, in its subdirectory `encoder`."""
    manifest = build_model_manifest(selected.labels | {"model": RERANKER}, weights, selected.mrr, senses, config)
    manifest.headwords_in_text, manifest.encoder_directory = True, "encoder" if has_encoder_model else None
    write_model_directory(directory, {WEIGHTS_FILE: weights, SENSES_FILE: candidates}, manifest)
