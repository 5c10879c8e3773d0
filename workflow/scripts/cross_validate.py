"""Rank the parent of every edge with the reranker and the baselines, by cross-validation."""

from pathlib import Path

from gogi.pipeline.arguments import EncoderManifest, Input, Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(
    texts: Input[Path],
    edges: Input[Path],
    vectors: Input[Path],
    transformer_vectors: Input[Path | None],
    fine_tuned_encoder: Input[EncoderManifest[Path | None]],
    fold_count: int,
    seed: Wildcard[int],
    ranks: Output[Path],
    device: str = "cpu",
    threads: int = 1,
) -> None:
    from gogi.io.formats import write_table
    from gogi.tasks.placement.cross_validation import cross_validate
    from gogi.tasks.placement.setup import load_preparer

    preparer = load_preparer(texts, edges, vectors, transformer_vectors, fine_tuned_encoder, seed, device, ranks.parent)
    write_table(ranks, cross_validate(preparer, fold_count))


if __name__ == "__main__":
    run_stage(main, cache_name="cross_validate")
