"""Score the disambiguation task, compare each setting with its base, and evaluate the control."""

from pathlib import Path

from gogi.io.labeled_tables import LabeledPath
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.wsd.files import TaskFiles
from gogi.tasks.wsd.tables import write_wsd_tables


def main(
    files: TaskFiles,
    prediction_files: tuple[LabeledPath, ...],
    senses_by_setting: dict[str, list[Path]],
    bases: dict[str, str | None],
    control_base: str,
    fold_seed: int,
    is_stochastic: bool,
    scores: Output[Path],
    predictions: Output[Path],
    datasets: Output[Path],
    effects: Output[Path],
    controls: Output[Path],
) -> None:
    outputs = {
        "scores": scores,
        "predictions": predictions,
        "datasets": datasets,
        "effects": effects,
        "controls": controls,
    }
    write_wsd_tables(files, prediction_files, senses_by_setting, bases, control_base, fold_seed, is_stochastic, outputs)


if __name__ == "__main__":
    run_stage(main)
