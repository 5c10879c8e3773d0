"""Make test instances of the dictionary's example sentences, and remove those from the definitions."""

from pathlib import Path

from gogi.dictionary.inventory import read_inventory
from gogi.dictionary.tables import read_senses
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.wsd.examples import write_examples_dataset


def main(
    senses: Input[Path],
    inventory: Input[Path],
    shards: Input[list[Path]],
    dataset: Output[Path],
    remainder: Output[Path],
) -> None:
    write_examples_dataset(read_senses(senses), read_inventory(inventory), shards, dataset, remainder)


if __name__ == "__main__":
    run_stage(main)
