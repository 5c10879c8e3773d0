"""Rank the validation and test queries with the baselines, which need no training."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    triples: Input[Path], tokens: Input[Path], vectors: Input[list[Path]], subwords: bool, ranks: Output[list[Path]]
) -> None:
    from gogi.tasks.hierarchy.baselines import rank_baselines

    for vectors_file, ranks_file in zip(vectors, ranks, strict=True):
        rank_baselines(triples, tokens, vectors_file, subwords, ranks_file)


if __name__ == "__main__":
    run_stage(main, cache_name="baselines")
