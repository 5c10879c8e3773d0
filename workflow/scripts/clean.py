"""Apply one setting's edits to the whole dictionary."""

from pathlib import Path

from gogi.cleaning.clean import apply_edits
from gogi.cleaning.file_access import require_declared_reads
from gogi.cleaning.lookup import build_lookup
from gogi.cleaning.settings import EditPipeline
from gogi.cleaning.tables import write_cleaning_result
from gogi.dictionary.tables import read_edges, read_senses
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    senses: Input[Path],
    unsampled_senses: Input[Path | None],
    edges: Input[Path],
    edit_pipeline: EditPipeline,
    cleaned_senses: Output[Path],
    edit_counts: Output[Path],
) -> None:
    parsed_senses = read_senses(senses)
    lookup = build_lookup(parsed_senses, unsampled_senses)
    with require_declared_reads(edit_pipeline):
        result = apply_edits(parsed_senses, edit_pipeline, lookup=lookup)
    write_cleaning_result(cleaned_senses, edit_counts, result, read_edges(edges))


if __name__ == "__main__":
    run_stage(main)
