"""Apply the controls to the verdicts of all tasks, and recommend a setting."""

from pathlib import Path

from gogi.evaluation.conclusions import TaskResults, write_conclusions
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(
    tasks: tuple[TaskResults, ...],
    bases: dict[str, str | None],
    leak_files: dict[str, Path],
    effects: Output[Path],
    controls: Output[Path],
    recommendation: Output[Path],
) -> None:
    write_conclusions(tasks, bases, leak_files, effects, controls, recommendation)


if __name__ == "__main__":
    run_stage(main)
