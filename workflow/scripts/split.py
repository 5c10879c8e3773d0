"""Split a graph's triples into training, validation and test partitions."""

from pathlib import Path

from gogi.dictionary.tables import read_edges
from gogi.dictionary.triples import write_triples
from gogi.io.formats import read_columns
from gogi.pipeline.arguments import Input, Output, Wildcard
from gogi.pipeline.stage import run_stage
from gogi.tasks.hierarchy.split import split_edges


def main(senses: Input[Path], edges: Input[Path], split: Wildcard[str], seed: int, triples: Output[Path]) -> None:
    headwords = dict(zip(*read_columns(senses, "sense_id", "headword"), strict=True))
    write_triples(triples, split_edges(read_edges(edges), split, seed, headwords))


if __name__ == "__main__":
    run_stage(main)
