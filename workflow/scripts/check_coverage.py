"""Fail if pretrained vectors cover no word of the definitions, or no word of their lexicon."""

from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.embeddings.coverage_check import check_definition_coverage, check_lexicon_coverage
from gogi.embeddings.word_vectors import read_words
from gogi.pipeline.arguments import Input
from gogi.pipeline.stage import run_stage


def main(
    vectors: Input[Path],
    senses: Input[Path | None],
    lexicon: Input[Path | None],
    source: str,
    tokenizer: TokenizerConfig,
) -> None:
    words = read_words(vectors)
    if senses:
        check_definition_coverage(words, source, senses, tokenizer)
    if lexicon:
        check_lexicon_coverage(words, source, lexicon)


if __name__ == "__main__":
    run_stage(main)
