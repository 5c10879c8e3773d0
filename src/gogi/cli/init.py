"""`gogi init`."""

from typing import Annotated

import typer

from gogi.cli.options import CONFIG_FILE, check_choice
from gogi.errors import GogiError
from gogi.installation import WORKFLOW_ROOT

_PRESET_FILES = {path.stem: path for path in sorted((WORKFLOW_ROOT / "presets").glob("*.yaml"))}
_PRESET_HELP = f"One of {', '.join(_PRESET_FILES)}. Default: the experiment on Japanese WordNet."
_HEADER = """\
# This file overrides gogi's defaults, so it needs only the keys that differ.
# `gogi run check` reads and counts the dictionary, and `gogi run` runs the experiment.
"""


def write_starter_config(
    preset: Annotated[str | None, typer.Option(metavar="NAME", help=_PRESET_HELP)] = None,
) -> None:
    """Write a starter config.yaml in this directory.

    The file holds the preset, and below it every default as a comment.
    """
    check_choice("--preset", preset, _PRESET_FILES)
    preset_text = _PRESET_FILES[preset].read_text("utf-8") + "\n" if preset else ""
    defaults = (WORKFLOW_ROOT / CONFIG_FILE).read_text("utf-8").partition("\n\n")[2]
    comments = "".join(f"# {line}".rstrip() + "\n" for line in defaults.splitlines())
    try:
        with CONFIG_FILE.open("x", encoding="utf-8") as file:
            file.write(f"{_HEADER}\n{preset_text}# The defaults:\n#\n{comments}")
    except FileExistsError:
        raise GogiError("this file already exists. Edit it, or rename it and try again.", CONFIG_FILE) from None
    print(f"Wrote {CONFIG_FILE}. Edit it if you like, then: gogi run")
