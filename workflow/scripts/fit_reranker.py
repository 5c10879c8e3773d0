"""Fit the reranker to the whole dictionary, under the selected setting."""

from pathlib import Path
from typing import Annotated

from gogi.config.model import TransformerConfig
from gogi.embeddings.transformer.source import read_encoder_manifest
from gogi.pipeline.arguments import CacheKey, EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.placement.selection import read_selection


def describe_selection(path: Path) -> object:
    """Without the score, so that a change to another setting refits nothing."""
    selected = read_selection(path)
    return selected.texts, selected.vectors, selected.transformer_vectors, selected.labels["seed"]


def main(
    selection: Input[Annotated[Path, CacheKey(describe_selection)]],
    edges: Input[Path],
    encoder: Input[EncoderManifest[Path | None]],
    transformer: TransformerConfig,
    weights: Output[Path],
    senses: Output[Path],
    device: str = "cpu",
    threads: int = 1,
) -> None:
    from gogi.tasks.placement.dataset import read_placement_data
    from gogi.tasks.placement.final_model import write_final_model
    from gogi.tasks.placement.setup import load_preparer

    selected, record = read_selection(selection), None
    if encoder:
        record = {"name": transformer.name} | read_encoder_manifest(encoder).model_dump(exclude={"directory"})
    data = read_placement_data(selected.texts, edges, selected.transformer_vectors)
    fine_tuned_encoder, seed = encoder if transformer.fine_tune else None, int(selected.labels["seed"])
    preparer = load_preparer(data, selected.vectors, fine_tuned_encoder, seed, device, weights.parent)
    write_final_model(preparer, record, weights, senses)


if __name__ == "__main__":
    run_stage(main, cache_name="fit_reranker")
