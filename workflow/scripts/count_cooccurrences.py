"""Count the word co-occurrences in one shard of the corpus."""

from pathlib import Path

from gogi.embeddings.glove.cooccurrence import count_shard
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    tokens: Input[Path], words: Input[Path], min_count: int, window: int, memory_mb: int, counts: Output[Path]
) -> None:
    count_shard(tokens, words, min_count, window, memory_mb, counts)


if __name__ == "__main__":
    run_stage(main)
