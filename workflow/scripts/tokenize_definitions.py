"""Tokenize one setting's definitions."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.pipeline.tokenizer_argument import TokenizerArgument


def main(
    senses: Input[Path],
    cleaned_senses: Input[Path],
    edges: Input[Path],
    tokenizer: TokenizerArgument,
    include_headwords: bool,
    tokens: Output[Path],
    vocabulary: Output[Path],
) -> None:
    from gogi.text.definitions import tokenize_definitions

    tokenize_definitions(senses, cleaned_senses, edges, tokenizer, include_headwords, tokens, vocabulary)


if __name__ == "__main__":
    run_stage(main, cache_name="tokenize_definitions")
