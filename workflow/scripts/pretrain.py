"""Train fastText on the shards' tokens, or GloVe on their co-occurrences."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gogi.config.model import FastTextConfig, GloveConfig
from gogi.config.registry import PRETRAINERS, import_target
from gogi.pipeline.arguments import Input, Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(
    vectors: Wildcard[str],
    shards: Input[list[Path]],
    words: Input[Path],
    config: dict[str, Any],
    word_vectors: Output[Path],
    keep_subwords: bool = True,
    memory_mb: int | None = None,
    threads: int = 1,
) -> None:
    from gogi.embeddings.word_vectors import write_vectors

    train, directory = import_target(PRETRAINERS[vectors]), word_vectors.parent
    if vectors == "glove":
        result = train(shards, words, GloveConfig(**config), memory_mb, threads, directory)
    else:
        result = train(shards, words, FastTextConfig(**config), threads, directory / "checkpoint")
    write_vectors(word_vectors, result if keep_subwords else replace(result, subwords=None))


if __name__ == "__main__":
    run_stage(main, cache_name="pretrain_{vectors}")
