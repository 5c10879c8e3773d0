"""Read WordNet again with all its edges, which `dictionary.graph` limits only for the hierarchy task."""

from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary, select_sample
from gogi.dictionary.tables import write_edges, write_senses
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(config: DictionaryConfig, senses: Output[Path], edges: Output[Path]) -> None:
    sample = select_sample(read_dictionary(config), config)
    write_senses(senses, sample)
    write_edges(edges, sample.edges)


if __name__ == "__main__":
    run_stage(main)
