"""Encode the lemmas and definitions of one setting's graph with the frozen transformer."""

from pathlib import Path

from gogi.pipeline.arguments import EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage


def main(
    tokens: Input[Path],
    encoder: Input[EncoderManifest[Path]],
    vectors: Output[Path],
    device: str = "auto",
    threads: int = 1,
) -> None:
    from gogi.embeddings.transformer.record import write_transformer_vectors
    from gogi.embeddings.transformer.source import read_encoder_manifest
    from gogi.text.token_tables import read_texts
    from gogi.training.device import configure_training_device

    source = read_encoder_manifest(encoder)
    write_transformer_vectors(vectors, read_texts(tokens), source, configure_training_device(device, 0))


if __name__ == "__main__":
    run_stage(main, cache_name="run_transformer")
