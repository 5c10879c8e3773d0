"""The `gogi` command: its list of subcommands, and its exit statuses.

Each subcommand imports its dependencies when it is called, so that the others start quickly.
"""

import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from gogi import progress
from gogi.cli import (
    audit,
    clean,
    disambiguate,
    export,
    init,
    install_gensim,
    place,
    prune,
    run,
    runs,
    search,
    serve,
    similar,
)
from gogi.devices.garbage_collector import configure_garbage_collector
from gogi.devices.hardware import disable_thread_spinning
from gogi.errors import report_user_errors
from gogi.version import VERSION

_HELP_OPTIONS = ["-h", "--help"]
_COMMANDS: dict[str, tuple[Callable[..., None], str]] = {
    "init": (init.write_starter_config, "gogi init --preset sample"),
    "run": (run.run_workflow, "gogi run --cores 8"),
    "runs": (runs.print_runs, "gogi runs"),
    "compare": (runs.print_comparison, "gogi compare baseline no-examples"),
    "clean": (clean.print_cleaned_dictionary, "gogi clean dictionary.txt --format iwanami --setting B12 --diff"),
    "place": (place.print_parents, 'gogi place "液体を加熱して沸騰させる" --top 10'),
    "disambiguate": (disambiguate.print_senses, 'gogi disambiguate "銀行にお金を預ける" --word 預ける'),
    "search": (search.print_matches, 'gogi search "髪の毛を切ってくれる店"'),
    "audit": (audit.print_findings, "gogi audit --top 20"),
    "serve": (serve.serve_workbench, "gogi serve --port 8000"),
    "decisions": (audit.print_decisions, "gogi decisions --output decisions.xlsx"),
    "correct": (audit.write_corrected_dictionary, "gogi correct corrected.xlsx"),
    "export": (export.export_sense_vectors, "gogi export my_vectors --model results/model"),
    "similar": (similar.print_similarity, "gogi similar bank shore"),
    "prune": (prune.prune_artifact_cache, "gogi prune --dry-run"),
    "install-gensim": (install_gensim.install_gensim, "gogi install-gensim"),
}


class _CommandGroup(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # as after `| head`, which is a success; typer would exit with status 1
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        finally:
            progress.clear()


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"gogi {VERSION}")
        raise typer.Exit


def _declare_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Turn a dictionary into sense vectors, and measure which cleaning of its definitions helps."""


def _format_example(command_line: str) -> str:
    return f"\b\nExample:\n  {command_line}"  # \b keeps typer from rewrapping the paragraph


def _build_app() -> typer.Typer:
    app = typer.Typer(
        cls=_CommandGroup,
        callback=_declare_global_options,
        epilog=_format_example("gogi init --preset sample && gogi run"),
        context_settings={"help_option_names": _HELP_OPTIONS, "max_content_width": 120},
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
    )
    for name, (function, example) in _COMMANDS.items():
        app.command(name, epilog=_format_example(example))(function)
    return app


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line `argv`, by default the process's. Return on success, and raise SystemExit otherwise."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments[:1] == ["run"] and not (len(arguments) == 2 and arguments[1] in _HELP_OPTIONS):
        arguments.insert(1, "--")  # the options that follow are Snakemake's
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # regardless of the locale
    configure_garbage_collector()
    disable_thread_spinning()
    progress.configure_logging()
    with report_user_errors():
        try:
            typer.main.get_command(_build_app()).main(arguments, prog_name="gogi")
        except SystemExit as system_exit:
            if system_exit.code:
                raise
