"""Write the HTML report, its tables and plots as files, and the closing message."""

from pathlib import Path

from gogi.config.model import Config
from gogi.io.formats import read_table
from gogi.pipeline.arguments import Input, Output
from gogi.pipeline.stage import run_stage
from gogi.report.page import write_report
from gogi.report.task_report import ReportInputs


def main(
    tables: Input[list[Path]],
    tokens: dict[str, Path],
    placement_texts: dict[str, Path],
    model_directory: Path,
    timing_list: Path,
    config: Config,
    page: Output[Path],
    summary: Output[Path],
    table_directory: Output[Path],
    plot_directory: Output[Path],
) -> None:
    tables_by_name = {path.stem: read_table(path) for path in tables}
    timing_files = list(map(Path, timing_list.read_text("utf-8").splitlines())) if timing_list.exists() else []
    inputs = ReportInputs(tables_by_name, config, tokens, placement_texts, model_directory)
    write_report(inputs, timing_files, page, summary, table_directory, plot_directory)


if __name__ == "__main__":
    run_stage(main)
