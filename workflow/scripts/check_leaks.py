"""List the edits of one setting that reveal the answer of a task, or that fail on a new sense."""

from pathlib import Path

from gogi.cleaning.lookup import build_lookup
from gogi.cleaning.settings import EditPipeline
from gogi.dictionary.tables import read_edges, read_senses
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.tasks.leaks.check import find_example_leaks, find_leaks, write_leaks


def main(
    senses: Input[Path],
    unsampled_senses: Input[Path | None],
    edges: Input[Path],
    wsd_senses: Input[Path | None],
    edit_pipeline: EditPipeline,
    table: Output[Path],
) -> None:
    parsed_senses = read_senses(senses)
    leaks = find_leaks(parsed_senses, read_edges(edges), edit_pipeline, build_lookup(parsed_senses, unsampled_senses))
    if wsd_senses:
        reduced_senses = read_senses(wsd_senses)
        lookup = build_lookup(reduced_senses, unsampled_senses)
        leaks += find_example_leaks(parsed_senses, reduced_senses, edit_pipeline, lookup)
    write_leaks(table, leaks)


if __name__ == "__main__":
    run_stage(main)
