"""Assembles the report from the reports of the run's tasks, and writes its files."""

import base64
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import jinja2
import yaml

from gogi.config.model import Config
from gogi.report.blocks import Block, Plot, Section, Table
from gogi.report.controls import build_control_section, format_control_message
from gogi.report.headline.render import Headline
from gogi.report.provenance import build_provenance_section
from gogi.report.table_files import render_csv, render_latex
from gogi.report.task_report import ReportInputs, TaskReport, load_task_reports


def write_report(
    inputs: ReportInputs,
    timing_files: Sequence[Path],
    page: Path,
    summary: Path,
    table_directory: Path,
    plot_directory: Path,
) -> None:
    """Write the report of every registered task whose tables are in `inputs`.

    Args:
        inputs: Its tables are `inputs`, and those of at least one task.
        timing_files: The Snakemake benchmark files of the run's jobs. Missing files are skipped.
        page: The output path of the HTML page.
        summary: The output path of the closing message.
        table_directory: The output directory of the CSV and LaTeX tables.
        plot_directory: The output directory of the SVG, PDF and PNG plots.

    Raises:
        GogiError: The manifest in `inputs.model_directory` is required, and is missing or invalid.
    """
    task_reports = load_task_reports(inputs)
    answer: list[Block] = []
    sections: list[Section] = []
    messages: list[str] = []
    if tasks := [verdicts for report in task_reports if (verdicts := report.get_verdicts())]:
        headline = Headline(inputs, tasks)
        answer = headline.build_blocks()
        sections.append(build_control_section(inputs, tasks))
        messages += [headline.format_text(), format_control_message(inputs, tasks)]
    for report in task_reports:
        sections += report.build_sections()
        messages.append(report.format_closing_message())
    sections = [section for section in sections if section.blocks]
    sections.append(build_provenance_section(task_reports, inputs.tables["inputs"], timing_files))
    page.write_text(_render_page(task_reports, answer, sections, inputs.config), "utf-8")
    blocks = [*answer, *(block for section in sections for block in section.blocks)]
    _write_block_files(blocks, table_directory, plot_directory)
    summary.write_text("\n".join(filter(None, messages)), "utf-8")


def _render_page(
    task_reports: Sequence[TaskReport], answer: Sequence[Block], sections: Sequence[Section], config: Config
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gogi.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "get_type_name": lambda value: type(value).__name__,
        "encode_run_lengths": lambda values: [(value, len(list(run))) for value, run in groupby(values)],
        "encode_base64": lambda text: base64.b64encode(text.encode()).decode(),
        "render_csv": render_csv,
        "render_latex": render_latex,
    }
    return environment.get_template("report.html").render(
        title=task_reports[0].title,
        summary=[item for report in task_reports for item in report.build_summary()],
        answer=answer,
        sections=sections,
        language=config.dictionary.language,
        config_text=yaml.safe_dump(config.model_dump(mode="json"), allow_unicode=True, sort_keys=False),
    )


def _write_block_files(blocks: Sequence[Block], table_directory: Path, plot_directory: Path) -> None:
    for directory in (table_directory, plot_directory):
        directory.mkdir(parents=True, exist_ok=True)
    for block in blocks:
        if isinstance(block, Table):
            (table_directory / f"{block.name}.csv").write_text(render_csv(block), "utf-8", newline="")
            (table_directory / f"{block.name}.tex").write_text(render_latex(block), "utf-8")
        elif isinstance(block, Plot):
            (plot_directory / f"{block.name}.svg").write_text(block.figure.svg, "utf-8")
            (plot_directory / f"{block.name}.pdf").write_bytes(block.figure.pdf)
            (plot_directory / f"{block.name}.png").write_bytes(block.figure.png)
