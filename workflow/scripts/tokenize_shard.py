"""Extract and tokenize one shard of the corpus, and count its words."""

from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.text.corpus import write_tokens
from gogi.text.shards import read_shard_texts


def main(shard: Input[Path], tokenizer: TokenizerConfig, tokens: Output[Path], words: Output[Path]) -> None:
    write_tokens(read_shard_texts(shard), tokenizer, tokens, words)


if __name__ == "__main__":
    run_stage(main)
