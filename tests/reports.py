"""Builds the tables of a report, and renders it."""

import csv
import subprocess

import pandas as pd

from gogi.report.page import write_report

VALID_CONTROL = {
    "dataset": None,
    "vectors": "fasttext",
    "model": "reranker",
    "split": "folds",
    "setting": "A",
    "score": 0.5,
    "no_words": 0.15,
    "baseline": "graph-prior",
    "baseline_score": 0.125,
    "layout": 0.1,
    "layout_hidden": False,
    "valid": True,
}


def build_conclusion_tables(task, setting, **control):
    """Return `recommendation` and `controls` for a run of `task` alone. `control` overrides VALID_CONTROL."""
    return {
        "recommendation": pd.DataFrame({"task": ["all", task], "setting": setting}),
        "controls": pd.DataFrame([VALID_CONTROL | {"task": task} | control]),
    }


def render_report(inputs, directory):
    """Write the report of `inputs` to `directory`, and return its HTML and its closing message."""
    page = directory / "report.html"
    summary = directory / "summary.txt"
    write_report(inputs, [], page, summary, directory / "tables", directory / "plots")
    return page.read_text("utf-8"), summary.read_text("utf-8")


def read_csv_rows(directory, name):
    with (directory / "tables" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def compile_latex(tables, directory):
    """Assert that pdflatex typesets the LaTeX source `tables` within the page."""
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (directory / "a.tex").write_text(rf"{preamble}\begin{{document}}{tables}\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "a.tex"]
    process = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout
    assert "Overfull" not in process.stdout


def open_in_chromium(page, profile_directory, *extra_options):
    """Return the DOM and console messages of `page`. DNS is disabled, and the page's CSP logs any request."""
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-proxy-server"]
    options += [
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--enable-logging=stderr",
        f"--user-data-dir={profile_directory}",
    ]
    process = subprocess.run(
        ["chromium", *options, *extra_options, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=90
    )
    return process.stdout, [line for line in process.stderr.splitlines() if ":CONSOLE" in line]
