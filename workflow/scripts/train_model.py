"""Train a registered model on one setting's text, and rank the validation and test queries."""

from pathlib import Path
from typing import Any

from gogi.config.model import HierarchyConfig
from gogi.pipeline.arguments import Input, Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(
    triples: Input[Path],
    tokens: Input[Path],
    vectors: Input[Path],
    transformer_vectors: Input[Path | None],
    initial_weights: Input[Path | None],
    model_type: str,
    section: str,
    config: dict[str, Any],
    seed: Wildcard[int],
    outputs: Output[list[Path]],
    device: str = "auto",
    threads: int = 1,
) -> None:
    from gogi.dictionary.graph import build_graph
    from gogi.dictionary.triples import read_triples
    from gogi.embeddings.word_vectors import read_vectors
    from gogi.models.inputs import ModelData
    from gogi.tasks.hierarchy.train import train_sense_model

    data = ModelData(build_graph(read_triples(triples)), read_vectors(vectors), tokens, transformer_vectors)
    train_sense_model(model_type, data, HierarchyConfig(**config), initial_weights, seed, device, outputs[0].parent)


if __name__ == "__main__":
    run_stage(main, cache_name="train_{section}")
