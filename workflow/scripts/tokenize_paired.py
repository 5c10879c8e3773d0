"""Tokenize one setting's definitions of the senses of the data sets' words."""

from pathlib import Path

from gogi.config.model import TokenizerConfig
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.similarity.pairs import read_pairs
from gogi.text.definitions import build_sense_texts, read_cleaned_senses
from gogi.text.token_tables import write_texts


def main(
    senses: Input[Path],
    cleaned_senses: Input[Path],
    pairs: Input[list[Path]],
    tokenizer: TokenizerConfig,
    include_headwords: bool,
    tokens: Output[Path],
) -> None:
    sense_ids = {sense for path in pairs for pair in read_pairs(path) for side in pair[:2] for sense in side.senses}
    paired_senses = read_cleaned_senses(senses, cleaned_senses, sense_ids)
    write_texts(tokens, build_sense_texts(paired_senses, tokenizer, include_headwords))


if __name__ == "__main__":
    run_stage(main)
