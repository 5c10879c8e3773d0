"""Rank the parent of every edge of the unedited dictionary by its layout alone, by cross-validation."""

from pathlib import Path

from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    senses: Input[Path],
    edges: Input[Path],
    linked_only: bool,
    fold_count: int,
    fold_seed: int,
    ranks: Output[Path],
    candidates: Output[Path],
) -> None:
    from gogi.dictionary.tables import read_edges, read_senses
    from gogi.io.formats import write_table
    from gogi.tasks.placement.layout import rank_by_layout
    from gogi.tasks.placement.masking import has_nested_senses
    from gogi.tasks.placement.texts import select_candidates

    all_edges = read_edges(edges)
    selected = select_candidates(read_senses(senses), all_edges, linked_only)
    table = rank_by_layout(selected, all_edges, fold_count, fold_seed)
    write_table(ranks, table, is_hidden=has_nested_senses(selected, all_edges))
    write_table(candidates, {"sense_id": [sense.sense_id for sense in selected]})


if __name__ == "__main__":
    run_stage(main, cache_name="rank_by_layout")
