"""Makes the fitted reranker a self-contained model directory."""

from pathlib import Path

from gogi.config.model import Config
from gogi.dictionary.sources import SOURCES_FILE
from gogi.inference.model_directory import RERANKER, SENSES_FILE, WEIGHTS_FILE, write_model_directory
from gogi.inference.model_manifest import build_model_manifest, name_lookup_files
from gogi.tasks.placement.selection import SelectedExperiment


def complete_reranker_directory(
    selected: SelectedExperiment,
    weights: Path,
    candidates: Path,
    senses: Path,
    unsampled_senses: Path,
    source_texts: Path,
    has_encoder_model: bool,
    config: Config,
    directory: Path,
) -> list[Path]:
    """With `has_encoder_model`, `directory` holds the best hierarchy model already, in its subdirectory `encoder`."""
    labels = selected.labels | {"model": RERANKER}
    lookup_files = name_lookup_files(str(labels["setting"]), config, senses, unsampled_senses)
    manifest = build_model_manifest(labels, weights, selected.mrr, senses, lookup_files, config)
    manifest.headwords_in_text, manifest.encoder_directory = True, "encoder" if has_encoder_model else None
    sources = {WEIGHTS_FILE: weights, SENSES_FILE: candidates, SOURCES_FILE: source_texts, **lookup_files}
    return write_model_directory(directory, sources, manifest)
