"""Count what each setting changed in the dictionary, and check that its graph is large enough."""

import logging
from pathlib import Path

from gogi.dictionary.tables import read_edges
from gogi.io.formats import read_metadata, write_table
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.report.data_warnings import list_data_warnings, read_retained_edges
from gogi.report.overview import SettingFiles, build_edits_table, build_settings_table
from gogi.tasks.hierarchy.split import check_edge_counts

logger = logging.getLogger("gogi")


def main(
    senses: Input[Path],
    edges: Input[Path],
    placement_edges: Input[list[Path]],
    setting_files: tuple[SettingFiles, ...],
    bases: dict[str, str | None],
    hierarchy_splits: list[str],
    settings: Output[Path],
    edits: Output[Path],
) -> None:
    """`placement_edges` and `hierarchy_splits` are empty unless that task runs."""
    if hierarchy_splits:
        edge_counts = {files.name: read_metadata(files.edits)["edges"] for files in setting_files}
        check_edge_counts(edge_counts, len(read_edges(edges)))
    warnings = []
    if placement_edges or hierarchy_splits:
        task_edges = read_edges(placement_edges[0] if placement_edges else edges)
        edges_by_setting = {files.name: read_retained_edges(task_edges, files.senses) for files in setting_files}
        warnings = list_data_warnings(edges_by_setting, bases, () if placement_edges else hierarchy_splits)
    for warning in warnings:
        logger.warning(warning)
    write_table(settings, build_settings_table(setting_files), warnings=warnings, **read_metadata(senses))
    write_table(edits, build_edits_table(setting_files))


if __name__ == "__main__":
    run_stage(main)
