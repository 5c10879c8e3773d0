"""Concatenate the verdicts of all tasks."""

from pathlib import Path

from gogi.io.formats import write_table
from gogi.io.labeled_tables import LabeledPath, concatenate_tables
from gogi.pipeline.arguments import Output
from gogi.pipeline.stage import run_stage


def main(effect_files: tuple[LabeledPath, ...], effects: Output[Path]) -> None:
    write_table(effects, concatenate_tables(effect_files, ["setting", "base", "vectors", "model", "split"]))


if __name__ == "__main__":
    run_stage(main)
