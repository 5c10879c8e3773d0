"""Read a sense-annotated corpus: the user's .data.xml file, or else SemCor."""

from pathlib import Path

from gogi.cache.downloads.sources import fetch_package, get_source
from gogi.dictionary.inventory import read_inventory
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.wsd.corpora import read_labeled_targets, read_semcor, write_corpus


def main(inventory: Input[Path], corpus: Path | None, nltk_data: Path | None, instances: Output[Path]) -> None:
    sense_inventory = read_inventory(inventory)
    if corpus:
        targets = read_labeled_targets(corpus, sense_inventory.conventions.language)
    else:
        targets = read_semcor(nltk_data or fetch_package(get_source("semcor")))
    write_corpus(instances, targets, sense_inventory, corpus or "SemCor")


if __name__ == "__main__":
    run_stage(main)
