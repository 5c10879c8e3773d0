"""Tokenize one setting's text of every sense that the placement task uses."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.pipeline.tokenizer_argument import TokenizerArgument


def main(
    senses: Input[Path],
    cleaned_senses: Input[Path],
    edges: Input[Path],
    tokenizer: TokenizerArgument,
    linked_only: bool,
    texts: Output[Path],
    queries: Output[Path],
) -> None:
    from gogi.tasks.placement.texts import tokenize_candidates

    tokenize_candidates(senses, cleaned_senses, edges, tokenizer, linked_only, texts, queries)


if __name__ == "__main__":
    run_stage(main, cache_name="tokenize_placement")
