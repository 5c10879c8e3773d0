"""The provenance section: citations, input hashes, library versions, seeds, time and memory."""

import platform
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import pandas as pd

from gogi.cache.downloads.sources import list_credits
from gogi.report.blocks import Block, BulletList, Cell, Number, Section, Table, build_count_cell
from gogi.report.task_report import TaskReport
from gogi.version import VERSION

_LIBRARIES = ["snakemake", "torch", "numpy", "numba", "scikit-learn", "nltk", "fugashi", "ipadic", "janome"]
_URL_PATTERNS_BY_SOURCE = {"wikipedia": "dumps.wikimedia.org", "fasttext": "fbaipublicfiles.com/fasttext"}


def build_provenance_section(
    task_reports: Sequence[TaskReport], input_table: pd.DataFrame, timing_files: Sequence[Path]
) -> Section:
    """Return the section for `task_reports`, the run's `input_table` and its Snakemake benchmark `timing_files`."""
    input_rows = [list(row) for row in input_table.itertuples(index=False)]
    caption = "A directory's hash covers the names and hashes of its files."
    blocks: list[Block] = [
        BulletList("Methods, data and licences", _list_citations(task_reports, input_table)),
        Table("inputs", "Inputs", caption, ["Input", "From", "SHA-256"], input_rows, wraps_text=True),
        BulletList("Versions and seeds", [_describe_versions(), _describe_seeds(task_reports)]),
    ]
    stage_table = _build_stage_table(timing_files)
    if stage_table.rows:
        blocks.append(stage_table)
    return Section("provenance", "Provenance", blocks)


def _list_citations(task_reports: Sequence[TaskReport], input_table: pd.DataFrame) -> list[str]:
    citations: list[str] = []
    sources = [name for name, url in _URL_PATTERNS_BY_SOURCE.items() if input_table["source"].str.contains(url).any()]
    for report in task_reports:
        citations += report.citations
        sources += report.list_data_sources()
    for credit in list_credits(sources):
        citations.append(f"{credit['title']}. {credit['makers'].removesuffix('.')}. Licence: {credit['licence']}.")
    return citations


def _describe_versions() -> str:
    libraries = []
    for name in _LIBRARIES:
        if distribution := next(iter(metadata.distributions(name=name)), None):
            libraries.append(f"{name} {distribution.version}")
    return f"This report was made by gogi {VERSION} on Python {platform.python_version()}, with {', '.join(libraries)}."


def _describe_seeds(task_reports: Sequence[TaskReport]) -> str:
    seeds = {purpose: seed for report in task_reports for purpose, seed in report.get_seeds().items()}
    return f"Seeds: {'; '.join(map(' '.join, seeds.items())) or 'none'}."


def _build_stage_table(timing_files: Sequence[Path]) -> Table:
    jobs = []
    for file in sorted(filter(Path.is_file, timing_files), key=lambda file: file.stat().st_mtime):
        stage = file.parts[file.parts.index("timings") + 1].removesuffix(".tsv")
        jobs.append((stage, *_read_timing_file(file)))
    rows: list[list[Cell]] = []
    for stage, stage_jobs in pd.DataFrame(jobs, columns=["stage", "seconds", "megabytes"]).groupby("stage", sort=False):
        seconds, peak_megabytes = stage_jobs["seconds"].sum(), stage_jobs["megabytes"].max()
        rows.append(
            [stage, build_count_cell(len(stage_jobs)), Number(seconds, ",.1f"), build_count_cell(peak_megabytes)]
        )
    caption = (
        "Each job is measured as it last ran. A job whose result was cached in results/store took little time, "
        "and the shortest jobs have no memory measurement."
    )
    columns = ["Stage", "Jobs", "Seconds in all", "Peak MB"]
    return Table("stages", "Time and memory", caption, columns, rows, is_collapsed=True)


def _read_timing_file(file: Path) -> tuple[float, float]:
    """Return a job's wall time in seconds, and its peak memory in MB or NaN."""
    names, values = (line.split("\t") for line in file.read_text().splitlines()[:2])
    measurements = dict(zip(names, values, strict=True))
    return float(measurements["s"]), float(pd.to_numeric(measurements["max_rss"], errors="coerce"))
