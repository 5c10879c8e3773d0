"""Predict a data set's scores from one set of vectors, with every method of the paper."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(pairs: Input[Path], vectors: Input[Path], senses: Input[Path], seed: int, outputs: Output[list[Path]]) -> None:
    from gogi.tasks.similarity.score import score_vectors

    score_vectors(pairs, vectors, senses, seed, outputs[0].parent)


if __name__ == "__main__":
    run_stage(main, cache_name="score_vectors")
