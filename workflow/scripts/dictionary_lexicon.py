"""Convert the parsed dictionary to a lexicon."""

from pathlib import Path

from gogi.dictionary.lexicon import write_lexicon
from gogi.dictionary.lexicon_sources import build_dictionary_lexicon
from gogi.dictionary.model import Dictionary
from gogi.dictionary.tables import read_edges, read_senses
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(senses: Input[Path], edges: Input[Path], lexicon: Output[Path]) -> None:
    write_lexicon(lexicon, build_dictionary_lexicon(Dictionary(read_senses(senses), read_edges(edges))))


if __name__ == "__main__":
    run_stage(main)
