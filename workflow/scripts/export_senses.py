"""Write lexeme and synset vectors in word2vec's binary format, which gensim opens."""

from pathlib import Path

from gogi.embeddings.export import export_sense_vectors
from gogi.embeddings.sense_vectors import read_sense_vectors
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(senses: Input[Path], lexemes: Output[Path], synsets: Output[Path]) -> None:
    export_sense_vectors(read_sense_vectors(senses), lexemes, synsets)


if __name__ == "__main__":
    run_stage(main)
