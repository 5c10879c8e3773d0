"""Encode the lemmas and definitions of one setting's placement senses, reusing the vectors of unchanged texts."""

from pathlib import Path

from gogi.cache.artifact_cache import CACHE_DIRECTORY
from gogi.devices.gpus import acquire_gpu_slot
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    texts: Input[Path], encoder: Input[Path], vectors: Output[Path], device: str = "auto", threads: int = 1
) -> None:
    from gogi.embeddings.transformer.cached_encoder import CachedEncoder
    from gogi.embeddings.transformer.source import read_encoder_manifest
    from gogi.io.formats import write_arrays
    from gogi.text.token_tables import read_texts

    cached_encoder = CachedEncoder(read_encoder_manifest(encoder), device, CACHE_DIRECTORY)
    # Before any lock of the text cache: a job that held one while it waited for a GPU could deadlock.
    with acquire_gpu_slot(device, CACHE_DIRECTORY / "gpus"):
        write_arrays(vectors, {"vectors": cached_encoder.encode_senses(read_texts(texts))})


if __name__ == "__main__":
    run_stage(main)
