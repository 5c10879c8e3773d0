"""Index the dictionary's senses by lemma and part of speech."""

from pathlib import Path

from gogi.cache.downloads.nltk_data import get_nltk_directory
from gogi.dictionary.inventory import write_inventory
from gogi.dictionary.inventory_sources import build_dictionary_inventory, build_wordnet_inventory
from gogi.dictionary.sources import attach_sources
from gogi.dictionary.tables import read_edges, read_senses
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    senses: Input[Path],
    sources: Input[Path],
    edges: Input[Path],
    is_wordnet: bool,
    nltk_data: Path | None,
    inventory: Output[Path],
) -> None:
    if is_wordnet:
        write_inventory(inventory, build_wordnet_inventory(read_senses(senses), get_nltk_directory(nltk_data)))
    else:
        sourced_senses = attach_sources(read_senses(senses), sources)
        write_inventory(inventory, build_dictionary_inventory(sourced_senses, read_edges(edges)))


if __name__ == "__main__":
    run_stage(main)
