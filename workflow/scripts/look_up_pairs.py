"""Read a data set, and look up its words in a lexicon."""

from pathlib import Path

from gogi.config.model import Dataset
from gogi.dictionary.lexicon import read_lexicon
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.similarity.datasets import read_records
from gogi.tasks.similarity.look_up import resolve_pairs
from gogi.tasks.similarity.pairs import write_pairs


def main(lexicon: Input[Path], dataset: Dataset, pairs: Output[Path]) -> None:
    records = read_records(dataset)
    write_pairs(pairs, resolve_pairs(records, read_lexicon(lexicon, "keys", "lexfiles")), records[0].file.name)


if __name__ == "__main__":
    run_stage(main)
