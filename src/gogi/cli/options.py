"""The options that several subcommands share."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gogi import api
from gogi.errors import GogiError

if TYPE_CHECKING:
    from gogi.inference.trained_model import TrainedModel

CONFIG_FILE = Path("config.yaml")
RESULTS_DIRECTORY = Path("results")

ResultsOption = Annotated[Path, typer.Option("--results", metavar="DIR", help="The results directory of a run.")]
ModelOption = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="A model directory. Default: the run's best model.")
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", metavar="FILE", help="Write to a .csv, .xlsx, .parquet, .jsonl or text file."),
]
DecisionsOption = Annotated[
    Path | None,
    typer.Option("--decisions", metavar="FILE", help="Default: decisions.json, beside the results directory."),
]
ConfigFileOption = Annotated[
    Path | None, typer.Option("--configfile", metavar="FILE", help="The config that defines the model's Python edits.")
]


def check_choice(option: str, value: str | None, choices: Collection[str]) -> None:
    """Raise a usage error unless `value`, the argument of `option`, is None or one of `choices`."""
    if value is not None and value not in choices:
        raise typer.BadParameter(f"{value!r} is not one of {', '.join(choices)}.", param_hint=option)


def list_config_files(config_file: Path | None = None, model_directory: Path | None = None) -> list[Path]:
    """List ./config.yaml if it exists, and then `config_file`, which overrides it.

    A `model_directory` needs no project, so beside it a config.yaml that is not valid for gogi is skipped.
    """
    paths = [CONFIG_FILE] if CONFIG_FILE.is_file() else []
    if paths and model_directory:
        from gogi.config.load import load_config

        try:
            load_config(paths)
        except GogiError:
            paths = []
    return [*paths, config_file] if config_file else paths


def load_selected_model(model_directory: Path | None, results: Path, config_file: Path | None) -> "TrainedModel":
    """Load the model that --model, --results and --configfile select."""
    return api.load_model(model_directory or results / "model", configs=list_config_files(config_file, model_directory))
