"""Write the edges between the senses that the edits retain."""

from pathlib import Path

from gogi.cleaning.clean import apply_edits, filter_edges
from gogi.cleaning.file_access import require_declared_reads
from gogi.cleaning.lookup import build_lookup
from gogi.cleaning.settings import EditPipeline
from gogi.dictionary.tables import read_edges, read_senses, write_edges
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage


def main(
    senses: Input[Path],
    unsampled_senses: Input[Path | None],
    edges: Input[Path],
    edit_pipeline: EditPipeline,
    retained_edges: Output[Path],
) -> None:
    parsed_senses = read_senses(senses)
    lookup = build_lookup(parsed_senses, unsampled_senses)
    with require_declared_reads(edit_pipeline):
        retained_senses = apply_edits(parsed_senses, edit_pipeline, lookup=lookup).senses
    write_edges(retained_edges, sorted(filter_edges(retained_senses, read_edges(edges))))


if __name__ == "__main__":
    run_stage(main)
