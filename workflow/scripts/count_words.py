"""Sum the shards' word counts."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.text.corpus import merge_word_counts


def main(shards: Input[list[Path]], words: Output[Path]) -> None:
    merge_word_counts(shards, words)


if __name__ == "__main__":
    run_stage(main)
