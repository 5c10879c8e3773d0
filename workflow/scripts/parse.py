"""Read the dictionary into its tables of senses and edges, and record where it came from and what was unreadable."""

from pathlib import Path

from gogi.config.model import DictionaryConfig
from gogi.dictionary.load import read_dictionary, select_sample
from gogi.dictionary.model import Dictionary
from gogi.dictionary.sources import write_sources
from gogi.dictionary.tables import write_edges, write_senses
from gogi.dictionary.unread import find_unclosed_brackets, write_unread_items
from gogi.io.atomic import atomic_write
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(
    config: DictionaryConfig,
    senses: Output[Path],
    edges: Output[Path],
    unsampled_senses: Output[Path],
    sources: Output[Path],
    unread: Output[Path],
    source_config: Output[Path],
) -> None:
    """`senses`, `sources` and `edges` get the sample of `config.headwords`. `unread` covers the whole source."""
    dictionary = read_dictionary(config)
    sample = select_sample(dictionary, config)
    sampled_ids = {sense.sense_id for sense in sample.senses}
    remainder = [sense for sense in dictionary.senses if sense.sense_id not in sampled_ids]
    unclosed_brackets = find_unclosed_brackets(dictionary.senses)
    write_senses(senses, sample, unclosed_brackets=len(unclosed_brackets), unsampled_senses=len(remainder))
    write_sources(sources, sample.senses)
    write_edges(edges, sample.edges)
    write_senses(unsampled_senses, Dictionary(remainder, []))
    write_unread_items(unread, [*dictionary.unread_items, *unclosed_brackets])
    with atomic_write(source_config) as temporary_path:
        temporary_path.write_text(config.model_dump_json(indent=1), "utf-8")


if __name__ == "__main__":
    run_stage(main)
