"""Find the recurring patterns in the dictionary's definitions, which an edit could remove."""

from pathlib import Path

from gogi.cleaning.lookup import build_lookup
from gogi.cleaning.patterns.table import find_patterns, write_patterns
from gogi.dictionary.tables import read_senses
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(senses: Input[Path], unsampled_senses: Input[Path], patterns: Output[Path]) -> None:
    sampled = read_senses(senses)
    write_patterns(patterns, find_patterns(sampled, build_lookup(sampled, unsampled_senses)))


if __name__ == "__main__":
    run_stage(main)
