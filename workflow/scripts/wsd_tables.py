"""Score the disambiguation task, compare each setting with its base, and select a setting."""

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
    is_stochastic: bool,
    scores: Output[Path],
    predictions: Output[Path],
    datasets: Output[Path],
    effects: Output[Path],
    selection: Output[Path],
) -> None:
    outputs = {
        "scores": scores,
        "predictions": predictions,
        "datasets": datasets,
        "effects": effects,
        "selection": selection,
    }
    write_wsd_tables(files, prediction_files, senses_by_setting, bases, is_stochastic, outputs)


if __name__ == "__main__":
    run_stage(main)
