"""Read the dictionary into its tables of senses and edges, and record where it came from."""

from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary
from gogi.dictionary.tables import write_edges, write_senses
from gogi.io.atomic import atomic_write
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(config: DictionaryConfig, senses: Output[Path], edges: Output[Path], source_config: Output[Path]) -> None:
    dictionary = read_dictionary(config)
    write_senses(senses, dictionary)
    write_edges(edges, dictionary.edges)
    with atomic_write(source_config) as temporary_path:
        temporary_path.write_text(config.model_dump_json(indent=1), "utf-8")


if __name__ == "__main__":
    run_stage(main)
