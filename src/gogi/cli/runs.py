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
    """List the saved runs, with the recommended setting and the main scores."""
    rows = [
        [
            run.name,
            f"{run.date:%Y-%m-%d}",
            run.dictionary,
            run.setting or "",
            _append_setting(_format_score(run.placement_mrr), run.placement_setting, run.setting),
            _format_score(run.hierarchy_mrr),
            _format_dataset_scores(run.similarity_pearson),
            _append_setting(_format_dataset_scores(run.wsd_f1), run.wsd_setting, run.setting),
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
    """Show what differed between two saved runs: their configs, scores, verdicts and recommendations.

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
    conclusion_rows = [
        [change.kind, change.key, "", change.first, change.second] for change in comparison.recommendations
    ]
    conclusion_rows += map(_format_verdict_row, comparison.verdicts.to_dict("records"))
    if conclusion_rows and sys.stdout.isatty():
        print_lines([""])
    _print_table(["changed", "experiment", "step", *names], conclusion_rows)
    for note in comparison.notes:
        print_notice(_escape_controls(note))


def _append_setting(scores: str, setting: str | None, recommended_setting: str | None) -> str:
    return f"{scores} (setting {setting})" if scores and setting not in (None, recommended_setting) else scores


def _join_labels(row: dict[Any, Any], *columns: str) -> str:
    return " ".join(row[column] for column in columns if isinstance(row[column], str))


def _format_verdict_row(row: dict[Any, Any]) -> list[str]:
    step = f"{row['step']} ({row['base']} → {row['setting']})".lstrip()
    experiment = _join_labels(row, "task", "dataset", "vectors", "model", "split")
    return ["verdict", experiment, step, row["first"], row["second"]]


def _format_score_row(row: dict[Any, Any]) -> list[str]:
    return [
        row["task"],
        _join_labels(row, "dataset", "setting", "vectors", "model", "split"),
        str(row["instances"]),
        _format_score(row["first"]),
        _format_score(row["second"]),
        _format_score(row["difference"], "+z.3f"),
        "" if math.isnan(row["ci_low"]) else f"[{row['ci_low']:+z.3f}, {row['ci_high']:+z.3f}]",
        row["verdict"],
    ]


def _format_dataset_scores(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{dataset} {_format_score(score) or '-'}" for dataset, score in scores.items())


def _format_score(score: float | None, format_spec: str = "z.3f") -> str:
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
