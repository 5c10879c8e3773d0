"""Score the placement task, compare each setting with its base, and evaluate the control."""

from pathlib import Path

from gogi.io.labeled_tables import LabeledPath
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.placement.tables import write_placement_tables


def main(
    rank_files: tuple[LabeledPath, ...],
    layout_ranks: Input[Path],
    layout_candidates: Input[Path],
    texts: dict[str, Path],
    bases: dict[str, str | None],
    control_base: str,
    is_stochastic: bool,
    scores: Output[Path],
    ranks: Output[Path],
    effects: Output[Path],
    controls: Output[Path],
) -> None:
    outputs = {"scores": scores, "ranks": ranks, "effects": effects, "controls": controls}
    write_placement_tables(
        rank_files, layout_ranks, layout_candidates, texts, bases, control_base, is_stochastic, outputs
    )


if __name__ == "__main__":
    run_stage(main)
