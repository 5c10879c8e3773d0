"""`gogi clean`."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gogi import api
from gogi.cli.options import CONFIG_FILE, check_choice, list_config_files
from gogi.cli.output import print_lines
from gogi.config.registry import READERS, ReaderEntry
from gogi.dictionary.model import Dictionary
from gogi.errors import GogiError
from gogi.installation import WORKFLOW_ROOT

if TYPE_CHECKING:
    from gogi.config.model import Config, DictionaryConfig

# The formats whose registry entry names a language. The others take the config's.
_LANGUAGE_BY_FORMAT = {
    name: entry.default_language
    for name, entry in READERS.items()
    if entry.default_language != ReaderEntry._field_defaults["default_language"]
}
_FORMAT_HELP = f"One of {', '.join(READERS)}. Default: dictionary.format."
_LANGUAGE_HELP = "A code such as ja or en. Default: dictionary.language" + "".join(
    f"; {language} for {name}" for name, language in _LANGUAGE_BY_FORMAT.items()
)


def print_cleaned_dictionary(
    path: Annotated[Path | None, typer.Argument(metavar="FILE", help="Default: dictionary.path.")] = None,
    format_name: Annotated[str | None, typer.Option("--format", metavar="NAME", help=_FORMAT_HELP)] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help=f"{_LANGUAGE_HELP}.")] = None,
    setting: Annotated[str, typer.Option(metavar="NAME", help="A setting, such as B12. A applies no edit.")] = "A",
    edits: Annotated[str | None, typer.Option(metavar="E,E", help="Apply these edits instead of the setting.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Print only the changes: before (-) and after (+).")] = False,
    edges: Annotated[bool, typer.Option("--edges", help="Print child<TAB>parent.")] = False,
) -> None:
    """Print a dictionary's cleaned definitions.

    Each line is sense_id<TAB>definition. ./config.yaml supplies settings, and the default dictionary, format,
    language and columns.
    """
    from gogi.cleaning.diff import format_diff_lines
    from gogi.config.load import load_config
    from gogi.config.model import LANGUAGE_PATTERN
    from gogi.dictionary.load import read_dictionary

    check_choice("--format", format_name, READERS)
    if language is not None and not re.match(LANGUAGE_PATTERN, language):
        raise typer.BadParameter(f"{language!r} is not a code such as ja, en or fr.", param_hint="--language")
    if diff and edges:
        raise typer.BadParameter("--diff and --edges are mutually exclusive.")
    config = load_config(config_files := list_config_files())
    edit_names = None if edits is None else edits.replace(",", " ").split()
    clean_dictionary = partial(api.clean, setting=setting, edits=edit_names, configs=config_files)
    clean_dictionary(Dictionary([], []))  # reports an unknown setting or edit before the slow read
    dictionary = read_dictionary(_resolve_dictionary_config(config, path, format_name, language))
    cleaned = clean_dictionary(dictionary)
    if edges:
        print_lines("\t".join(edge) for edge in cleaned.edges)
    elif diff:
        print_lines(format_diff_lines(dictionary.senses, cleaned.senses))
    else:
        print_lines(f"{sense.sense_id}\t{sense.definition}" for sense in cleaned.senses)


def _resolve_dictionary_config(
    config: "Config", path: Path | None, requested_format: str | None, language: str | None
) -> "DictionaryConfig":
    """Override the config's dictionary with the arguments of `gogi clean`, which reads the whole dictionary."""
    from gogi.cache.downloads.urls import get_local_path

    defaults = config.dictionary
    format_name = requested_format or defaults.format
    if path is None and format_name == defaults.format and defaults.path:
        path = get_local_path(defaults.path).expanduser()
        if isinstance(defaults.path, str) and not path.exists():
            raise GogiError("`dictionary.path` is a URL that is not downloaded yet. Run: gogi run check", CONFIG_FILE)
        if not path.exists() and (WORKFLOW_ROOT / path).exists():  # the sample preset names a file of the package
            path = WORKFLOW_ROOT / path
    if path is None and format_name != "wordnet":
        raise GogiError(f"name the file to clean: gogi clean FILE --format {format_name}")
    if requested_format is None and format_name == "wordnet" and path and path.is_file():
        raise GogiError("the format of this file is unknown. Pass --format, or set `dictionary.format`.", path)
    path = path or config.nltk_data
    if format_name != defaults.format or format_name in ("gcide", "semeval-verb"):
        language = language or _LANGUAGE_BY_FORMAT.get(format_name)
    language = language or defaults.language
    overrides = {"format": format_name, "path": path and path.expanduser(), "language": language}
    return defaults.model_copy(update=overrides | {"graph": [], "headwords": None})
