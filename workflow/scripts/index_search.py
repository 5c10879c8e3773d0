"""Index every sense for `gogi search`, `gogi audit` and `gogi serve`."""

from pathlib import Path

from gogi.pipeline.arguments import EncoderManifest, Input, Output
from gogi.pipeline.stage import run_stage


def main(
    senses: Input[Path],
    inventory: Input[Path],
    vectors: Input[Path],
    encoder: Input[EncoderManifest[Path | None]],
    transformer_name: list[str],
    index: Output[Path],
    device: str = "cpu",
    threads: int = 1,
) -> None:
    from gogi.embeddings.transformer.cached_encoder import load_run_transformer
    from gogi.inference.search_indexing import write_search_index

    write_search_index(senses, inventory, vectors, load_run_transformer(encoder, transformer_name, device), index)


if __name__ == "__main__":
    run_stage(main, cache_name="index_search")
