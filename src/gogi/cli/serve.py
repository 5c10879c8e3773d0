"""`gogi serve`."""

from typing import Annotated

import typer

from gogi.cli.options import RESULTS_DIRECTORY, ConfigFileOption, DecisionsOption, ResultsOption, list_config_files


def serve_workbench(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    decisions: DecisionsOption = None,
    config_file: ConfigFileOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Open the run in a web app on 127.0.0.1: search, place, disambiguate, try edits and review the audit."""
    from gogi.web.server import run_server

    run_server(results, list_config_files(config_file), decisions, port)
