"""`gogi runs` and `gogi compare`."""

import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import typer

from gogi import api
from gogi.cli.options import RESULTS_DIRECTORY, ResultsOption
from gogi.cli.output import print_lines, print_notice, print_rows

_HASH_DIGITS = 12
_RUNS_HELP = "Two runs, each a name from `gogi runs` or the path of a saved run's directory."


def print_runs(results: ResultsOption = RESULTS_DIRECTORY) -> None:
    """List the saved runs and their headline scores."""
    rows = [
        [
            run.name,
            f"{run.date:%Y-%m-%d}",
            run.dictionary,
            run.setting or "",
            _format_score(run.placement_mrr),
            _format_score(run.hierarchy_mrr),
            _format_dataset_scores(run.similarity_pearson),
            _format_dataset_scores(run.wsd_f1)
            + (f" (setting {run.wsd_setting})" if run.wsd_f1 and run.wsd_setting != run.setting else ""),
        ]
        for run in api.list_runs(results)
    ]
    if not rows:
        print_notice(f"{results} has no saved runs. Each full `gogi run` saves one.")
    _print_table(["name", "date", "dictionary", "setting", "placement", "hierarchy", "similarity", "wsd"], rows)


def print_comparison(
    runs: Annotated[tuple[str, str], typer.Argument(metavar="RUN RUN", help=_RUNS_HELP)],
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Show what differed between two saved runs, and their paired score differences.

    A difference is the second run's score minus the first's, so "helps" means that the second run is better.
    """
    comparison = api.compare_runs(*runs, results=results)
    names = [comparison.first, comparison.second]
    change_rows = [
        [change.kind, change.key, *(_format_value(change.kind, value) for value in (change.first, change.second))]
        for change in comparison.changes
    ]
    _print_table(["changed", "key", *names], change_rows)
    if not change_rows:
        print_notice("the runs have the same config, inputs and gogi version.")
    elif sys.stdout.isatty():
        print_lines([""])
    score_rows = map(_format_score_row, comparison.scores.to_dict("records"))
    _print_table(["task", "experiment", "n", *names, "difference", "interval", "verdict"], list(score_rows))
    for note in comparison.notes:
        print_notice(_escape_controls(note))


def _format_score_row(row: dict[Any, Any]) -> list[str]:
    labels = (row[column] for column in ("dataset", "setting", "vectors", "model", "split"))
    return [
        row["task"],
        " ".join(label for label in labels if isinstance(label, str)),
        str(row["instances"]),
        _format_score(row["first"]),
        _format_score(row["second"]),
        _format_score(row["difference"], "+z.3f"),
        "" if math.isnan(row["ci_low"]) else f"[{row['ci_low']:+z.3f}, {row['ci_high']:+z.3f}]",
        row["verdict"],
    ]


def _format_dataset_scores(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{dataset} {_format_score(score) or '-'}" for dataset, score in scores.items())


def _format_score(score: float | None, format_spec: str = ".3f") -> str:
    return "" if score is None or math.isnan(score) else format(score, format_spec)


def _format_value(kind: str, value: object) -> str:
    if isinstance(value, str):
        return value[:_HASH_DIGITS] if kind == "input" else value
    return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)


def _print_table(header: Sequence[str], rows: Sequence[Iterable[str]]) -> None:
    if rows:
        print_rows([*map(_escape_controls, header)], ([*map(_escape_controls, row)] for row in rows))


def _escape_controls(text: str) -> str:
    """Escape tabs, line breaks and terminal control sequences, which someone else's run can contain."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
