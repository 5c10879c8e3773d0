"""Concatenate every experiment's ranks and training histories, and score them."""

from pathlib import Path

from gogi.io.formats import write_table
from gogi.io.labeled_tables import LabeledPath, concatenate_tables
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.hierarchy.scores import KEY_COLUMNS, build_hierarchy_table


def main(
    rank_files: tuple[LabeledPath, ...],
    history_files: tuple[LabeledPath, ...],
    selection: str,
    ranks: Output[Path],
    curves: Output[Path],
    hierarchy: Output[Path],
) -> None:
    rank_table = concatenate_tables(rank_files, KEY_COLUMNS)
    write_table(ranks, rank_table)
    write_table(curves, concatenate_tables(history_files, KEY_COLUMNS))
    write_table(hierarchy, build_hierarchy_table(rank_table, selection))


if __name__ == "__main__":
    run_stage(main)
