"""Score the placement task, compare each setting with its base, and select a setting."""

from pathlib import Path

from gogi.io.labeled_tables import LabeledPath
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.placement.selection import SelectedExperiment
from gogi.tasks.placement.tables import write_placement_tables


def main(
    rank_files: tuple[LabeledPath, ...],
    experiments: tuple[SelectedExperiment, ...],
    bases: dict[str, str | None],
    is_stochastic: bool,
    scores: Output[Path],
    ranks: Output[Path],
    effects: Output[Path],
    selection: Output[Path],
) -> None:
    write_placement_tables(rank_files, experiments, bases, is_stochastic, scores, ranks, effects, selection)


if __name__ == "__main__":
    run_stage(main)
