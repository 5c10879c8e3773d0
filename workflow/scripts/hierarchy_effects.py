"""Compare each setting with its base, and evaluate the control."""

from pathlib import Path

from gogi.evaluation.steps import list_steps
from gogi.io.formats import read_table, write_table
from gogi.io.labeled_tables import LabeledPath
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.hierarchy.scores import build_effect_table, build_hierarchy_controls
from gogi.text.token_tables import read_token_lines


def main(
    ranks: Input[Path],
    scores: Input[Path],
    control_files: tuple[LabeledPath, ...],
    common_ranks: dict[str, Path],
    tokens: dict[str, Path],
    bases: dict[str, str | None],
    control_base: str,
    models: list[str],
    effects: Output[Path],
    controls: Output[Path],
) -> None:
    steps = list_steps(bases, {setting: read_token_lines(path) for setting, path in tokens.items()})
    reranked = {step.setting: read_table(common_ranks[step.setting]) for step in steps if not step.same_graph}
    write_table(effects, build_effect_table(read_table(ranks), steps, models, reranked))
    write_table(controls, build_hierarchy_controls(read_table(scores), control_files, control_base, models))


if __name__ == "__main__":
    run_stage(main)
