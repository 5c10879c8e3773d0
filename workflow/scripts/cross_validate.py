"""Rank the parent of every edge with the reranker and the baselines, by cross-validation."""

from pathlib import Path

from gogi.pipeline.arguments import EncoderManifest, Input, Output, Wildcard
from gogi.pipeline.stage import run_stage


def main(
    texts: Input[Path],
    queries: Input[Path],
    edges: Input[Path],
    vectors: Input[list[Path]],
    transformer_vectors: Input[Path | None],
    query_vectors: Input[Path | None],
    fine_tuned_encoder: Input[EncoderManifest[Path | None]],
    fold_count: int,
    fold_seed: int,
    seed: Wildcard[int],
    ranks: Output[Path],
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """`vectors` has the word vectors of each replicate, or one file for all."""
    from gogi.embeddings.word_vectors import read_vectors
    from gogi.io.formats import write_table
    from gogi.tasks.placement.cross_validation import cross_validate
    from gogi.tasks.placement.dataset import add_masked_queries, read_placement_data
    from gogi.tasks.placement.setup import load_preparer

    data = add_masked_queries(read_placement_data(texts, edges, transformer_vectors, fold_seed), queries, query_vectors)
    preparer = load_preparer(data, vectors[0], fine_tuned_encoder, seed, device, ranks.parent)
    load_vectors = (lambda replicate: read_vectors(vectors[replicate])) if len(vectors) > 1 else None
    write_table(ranks, cross_validate(preparer, fold_count, load_vectors))


if __name__ == "__main__":
    run_stage(main, cache_name="cross_validate")
