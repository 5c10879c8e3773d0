"""`gogi search`."""

from pathlib import Path
from typing import Annotated

import typer

from gogi import api
from gogi.cli.options import RESULTS_DIRECTORY, OutputOption, ResultsOption, list_config_files
from gogi.cli.output import SENSE_COLUMNS, emit_rows, format_examples, print_notice
from gogi.pipeline.output_guard import check_output_path

_FILE_HELP = "A table with a description or definition column, or one description per line. - is standard input."
_LIKE_HELP = "Print the nearest neighbors of this sense."


def print_matches(
    description: Annotated[str | None, typer.Argument(metavar="DESCRIPTION", help="A meaning, or a headword.")] = None,
    like: Annotated[str | None, typer.Option(metavar="SENSE_ID", help=_LIKE_HELP)] = None,
    path: Annotated[Path | None, typer.Option("--file", metavar="FILE", help=_FILE_HELP)] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="The number of senses.")] = 10,
    output: OutputOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Find senses from a description, as in a reverse dictionary.

    When piped, each line is score<TAB>sense_id<TAB>headword<TAB>definition. With --file, it starts with the line
    number of the description.
    """
    from gogi.config.load import load_config
    from gogi.inference.place_queries import read_query_rows

    if [description, like, path].count(None) != 2:
        raise typer.BadParameter("pass exactly one of DESCRIPTION, --like and --file.")
    check_output_path(output, results, path)
    rows = read_query_rows(description or "", path, load_config(list_config_files()).dictionary) if like is None else []
    searcher = api.load_searcher(results, configs=list_config_files())
    if like is not None:
        emit_rows(SENSE_COLUMNS, searcher.find_neighbors(like, top), output)
        return
    rankings = list(zip(rows, searcher.search_descriptions((row.definition for row in rows), top), strict=True))
    matches = ((row.line, *match) if path else match for row, ranking in rankings for match in ranking)
    emit_rows(({"line": int} if path else {}) | SENSE_COLUMNS, matches, output)
    if lines := [str(row.line) for row, ranking in rankings if not ranking]:
        subject = f"the description on line {format_examples(lines)}" if path else "this description"
        print_notice(f"no word of {subject} is in the dictionary. Check its language and spelling.")
