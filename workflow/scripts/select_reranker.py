"""Name the files of the setting that is best for placement, from which results/model is built."""

from pathlib import Path

from gogi.evaluation.conclusions import read_task_setting
from gogi.io.atomic import atomic_write
from gogi.io.formats import read_metadata
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.placement.selection import SelectedExperiment


def main(
    recommendation: Input[Path],
    effects: Input[Path],
    experiments: tuple[SelectedExperiment, ...],
    selection: Output[Path],
) -> None:
    """`experiments` holds each setting's candidate, with no `mrr`."""
    setting = read_task_setting(recommendation, "placement")
    (experiment,) = (item for item in experiments if item.labels["setting"] == setting)
    selected = experiment.model_copy(update={"mrr": read_metadata(effects)["mrrs"].get(setting)})
    with atomic_write(selection) as temporary_path:
        temporary_path.write_text(selected.model_dump_json(indent=1), "utf-8")


if __name__ == "__main__":
    run_stage(main)
