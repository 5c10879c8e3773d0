"""`gogi place`."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gogi.cli.options import (
    RESULTS_DIRECTORY,
    ConfigFileOption,
    ModelOption,
    OutputOption,
    ResultsOption,
    list_config_files,
    load_selected_model,
)
from gogi.cli.output import SENSE_COLUMNS, emit_rows, format_examples, print_notice
from gogi.errors import GogiError
from gogi.pipeline.output_guard import check_output_path

if TYPE_CHECKING:
    from gogi.inference.predictor import Parent

_FILE_HELP = "A table with a definition column, or lines of [headword<TAB>]definition. - is standard input."


def print_parents(
    definition: Annotated[str | None, typer.Argument(metavar="DEFINITION", help="The text of the sense.")] = None,
    path: Annotated[Path | None, typer.Option("--file", metavar="FILE", help=_FILE_HELP)] = None,
    headword: Annotated[str, typer.Option(metavar="WORD", help="The word that DEFINITION defines.")] = "",
    top: Annotated[int, typer.Option(metavar="N", help="The number of parents.")] = 5,
    relation: Annotated[str, typer.Option(metavar="NAME", help="For a pre-split graph, the relation.")] = "hypernym",
    output: OutputOption = None,
    model_directory: ModelOption = None,
    config_file: ConfigFileOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Print the most likely parents of a new sense.

    When piped, each line is score<TAB>sense_id<TAB>headword<TAB>definition. With --file, it starts with the line
    number of the definition.
    """
    from gogi.config.load import load_config
    from gogi.inference.place_queries import format_query, read_query_rows
    from gogi.inference.preprocessing import HeadwordIgnoredWarning

    if (definition is None) == (path is None):
        raise typer.BadParameter("pass exactly one of DEFINITION and --file.")
    if top < 1:
        raise GogiError(f"the number of parents must be at least 1, not {top}.", "--top")
    check_output_path(output, results, path, config_file)
    config = load_config(list_config_files(config_file, model_directory))
    query_rows = read_query_rows(definition or "", path, config.dictionary)
    queries = {row.line: format_query(row, headword) for row in query_rows}
    model = load_selected_model(model_directory, results, config_file)
    with warnings.catch_warnings(record=True) as caught_warnings:
        warnings.simplefilter("always", HeadwordIgnoredWarning)
        rankings = model.place(list(queries.values()), top, relation)
    for message in dict.fromkeys(str(warning.message) for warning in caught_warnings):
        print_notice(message)
    if model.is_calibrated:
        _report_uncertain_queries(dict(zip(queries, rankings, strict=True)), bool(path))

    rows = (
        (line, *parent) if path else parent
        for line, parents in zip(queries, rankings, strict=True)
        for parent in parents
    )
    emit_rows(({"line": int} if path else {}) | SENSE_COLUMNS, rows, output)


def _report_uncertain_queries(rankings: Mapping[int, Sequence["Parent"]], has_line_numbers: bool) -> None:
    from gogi.inference.place_queries import MIN_CONFIDENT_SCORE, is_uncertain

    lines = [str(line) for line, parents in rankings.items() if is_uncertain(parents)]
    if not lines:
        return
    location = ""
    if has_line_numbers:
        location = f" for {len(lines):,} of {len(rankings):,} definitions (line {format_examples(lines)})"
    print_notice(
        f"low confidence{location}: no parent has a probability of {MIN_CONFIDENT_SCORE}. "
        "A headword, or a definition that names the broader term, usually raises it."
    )
