"""`gogi prune`."""

from typing import Annotated

import typer

from gogi.cli.options import RESULTS_DIRECTORY, ResultsOption
from gogi.cli.output import print_lines


def prune_artifact_cache(
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="List the entries, and delete nothing.")] = False,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Also delete checkpoints and cached text vectors.")
    ] = False,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Delete the cache entries that no result uses."""
    from gogi.cache.prune import prune_cache

    total_bytes = 0
    for entry, byte_count in prune_cache(results, unfinished, dry_run):
        print_lines([str(entry)])
        total_bytes += byte_count
    print_lines([f"{'Would free' if dry_run else 'Freed'} {total_bytes / 1e6:,.1f} MB."])
