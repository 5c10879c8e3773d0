"""`gogi audit`, `gogi decisions` and `gogi correct`."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from gogi import api
from gogi.cli.options import RESULTS_DIRECTORY, DecisionsOption, OutputOption, ResultsOption
from gogi.cli.output import emit_rows, format_examples, print_notice, print_rows
from gogi.pipeline.output_guard import check_output_path

_TOP_HELP = "The number of findings of each kind. Default: 10, or all with --output."
_OUTPUT_HELP = "A new file. The source's suffix gives a copy of it; .csv, .xlsx, .parquet, .jsonl or .xml converts it."


def print_findings(
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help=_TOP_HELP)] = None,
    output: OutputOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Find misplaced and duplicate senses, and write results/tables/audit.parquet.

    When piped, each line is kind, sense_id, other_id, score and parent_id, and then the headword and the definition
    of each of the three senses, separated by tabs. other_id is the suggested parent, or the duplicated sense.
    """
    from gogi.cache.run_manifest import AUDIT_TABLE
    from gogi.inference.audit import FINDING_COLUMNS, TEXT_COLUMNS, list_finding_texts
    from gogi.inference.catalog import Catalog

    check_output_path(output, results)
    findings, catalog = api.audit_dictionary(results), Catalog(results)
    misplaced, duplicates = ([item for item in findings if item.kind == kind] for kind in ("misplaced", "duplicate"))
    top = top or (None if output else 10)
    selected = [*islice(misplaced, top), *islice(duplicates, top)]

    def format_sense(sense_id: str) -> str:
        return "{1} [{0}]\n{2:.80}".format(*catalog.summarize_sense(sense_id))

    if output or not sys.stdout.isatty():
        rows = (
            item + tuple(list_finding_texts(item.sense_id, item.other_id, item.parent_id, catalog)) for item in selected
        )
        emit_rows(FINDING_COLUMNS | TEXT_COLUMNS, rows, output)
    else:
        for header, items in (
            (["misplaced sense", "parent", "suggested parent"], misplaced),
            (["duplicate", "of"], duplicates),
        ):
            if items:
                ids = (
                    (item.score, filter(None, [item.sense_id, item.parent_id, item.other_id])) for item in items[:top]
                )
                print_rows(["score", *header], ([f"{score:.3f}", *map(format_sense, keys)] for score, keys in ids))
    counts = f"{len(misplaced):,} suspect parents and {len(duplicates):,} duplicates"
    subject = results / AUDIT_TABLE if (results / AUDIT_TABLE).exists() else "the audit"
    print_notice(f"{subject} has {counts}. Review them with `gogi serve`.")


def print_decisions(
    output: OutputOption = None, decisions: DecisionsOption = None, results: ResultsOption = RESULTS_DIRECTORY
) -> None:
    """Print the decisions that were made on the audit in `gogi serve`, or write them as a spreadsheet."""
    from gogi.review.decisions import resolve_decisions_path
    from gogi.review.session import DECISION_COLUMNS

    review = api.load_review(results, decisions=resolve_decisions_path(results, decisions, must_exist=True))
    check_output_path(output, results, review.path)
    rows = review.list_decision_rows()
    if output or not sys.stdout.isatty():
        emit_rows(DECISION_COLUMNS, rows, output)
    elif rows:
        names = ["verdict", "outcome", "kind", "sense_id", "headword", "other_id", "other_headword"]
        print_rows(names, ([dict(zip(DECISION_COLUMNS, row, strict=True))[name] for name in names] for row in rows))
    if not rows:
        print_notice(f"there are no decisions in {review.path}. Make them in `gogi serve`.")


def write_corrected_dictionary(
    output: Annotated[Path, typer.Argument(metavar="FILE", help=_OUTPUT_HELP)],
    forces_lmf: Annotated[bool, typer.Option("--wn-lmf", help="Convert a TEI source to WN-LMF.")] = False,
    decisions: DecisionsOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Write the dictionary with the accepted changes to a new file, and a change log. The source is not changed."""
    summary, change_log, notices = api.export_corrections(output, results, decisions, forces_lmf)
    print(f"Wrote {output} and {change_log}. Accepted changes applied: {summary.applied_count:,}.")
    if summary.skipped:
        examples = format_examples([f"{sense_id} ({reason})" for sense_id, reason in summary.skipped])
        print_notice(f"{len(summary.skipped):,} accepted changes no longer apply: {examples}.")
    for notice in notices:
        print_notice(notice)
