"""Convert pretrained word vectors to gogi's format."""

from pathlib import Path

from gogi.config.model import VectorSet
from gogi.embeddings.pretrained import read_pretrained
from gogi.embeddings.word_vectors import write_vectors
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(config: VectorSet, vectors: Output[Path], nltk_data: Path | None = None) -> None:
    write_vectors(vectors, read_pretrained(config, nltk_data))


if __name__ == "__main__":
    run_stage(main)
