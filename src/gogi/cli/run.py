"""`gogi run`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from gogi.cache.user_cache import create_cache_directory
from gogi.installation import WORKFLOW_ROOT

_CORE_OPTIONS = ("-c", "--cores", "-j", "--jobs", "--profile")


def run_workflow(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="ARGS", help="Passed to Snakemake.")] = None,
) -> None:
    """Run the workflow in this directory, with its config.yaml.

    Useful ARGS are --cores 8, -n for a dry run, check to count without training, and --profile profiles/slurm.
    The default is --cores all.
    """
    import platformdirs

    create_cache_directory(platformdirs.user_cache_path("snakemake"))  # Snakemake would fail with a traceback
    arguments = [_resolve_path_argument(argument) for argument in arguments or []]
    if not any(argument.startswith(_CORE_OPTIONS) for argument in arguments):
        arguments = ["--cores", "all", *arguments]
    # -P keeps a subdirectory named gogi or snakemake from being imported.
    snakemake = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(WORKFLOW_ROOT / "Snakefile")]
    os.execv(sys.executable, [*snakemake, *arguments])


def _resolve_path_argument(argument: str) -> str:
    """Resolve a path under presets/ or profiles/ to gogi's own, unless it exists in the working directory."""
    option, separator, value = argument.rpartition("=")
    if value.endswith((".yaml", ".yml")) and Path(value).is_file():
        return f"{option}{separator}{_convert_to_utf8(Path(value))}"
    if value.startswith(("presets/", "profiles/")) and not Path(value).exists() and (WORKFLOW_ROOT / value).exists():
        return f"{option}{separator}{WORKFLOW_ROOT / value}"
    return argument


def _convert_to_utf8(config_file: Path) -> Path:
    """Return `config_file`, or a UTF-8 copy of it, because Snakemake reads no other encoding."""
    from gogi.cache.fingerprint import compute_digest
    from gogi.io.atomic import atomic_write
    from gogi.io.encodings import detect_encoding
    from gogi.io.text_files import read_numbered_lines

    if detect_encoding(config_file.read_bytes(), name=config_file) == "utf-8":
        return config_file
    copy = Path(".snakemake", "utf-8", compute_digest(config_file)[:8], config_file.name)
    with atomic_write(copy) as temporary_path:
        temporary_path.write_text("".join(f"{line}\n" for _, line in read_numbered_lines(config_file)), "utf-8")
    return copy
