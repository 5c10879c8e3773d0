"""`gogi disambiguate`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gogi import api
from gogi.cli.options import (
    RESULTS_DIRECTORY,
    ModelOption,
    OutputOption,
    ResultsOption,
    list_config_files,
)
from gogi.cli.output import SENSE_COLUMNS, emit_rows, print_notice
from gogi.errors import GogiError
from gogi.pipeline.output_guard import check_output_path

if TYPE_CHECKING:
    from gogi.inference.disambiguator import DisambiguatedWord

_FILE_HELP = "A .data.xml file, a table with the column sentence and optionally word, or lines. - is standard input."
_TOP_HELP = "The number of senses per word. Default: 5 with --word, and otherwise 1."
_MAX_EXAMPLES = 10


def print_senses(
    sentence: Annotated[str | None, typer.Argument(metavar="SENTENCE", help="The text.")] = None,
    word: Annotated[str, typer.Option(metavar="WORD", help="The word to disambiguate. Default: every word.")] = "",
    path: Annotated[Path | None, typer.Option("--file", metavar="FILE", help=_FILE_HELP)] = None,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help=_TOP_HELP)] = None,
    output: OutputOption = None,
    model_directory: ModelOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Print the most likely senses of the words in a sentence.

    When piped, each line is score<TAB>sense_id<TAB>headword<TAB>definition. It starts with the word unless --word is
    given, and before that, with --file, the line number. A .data.xml file gives lines of instance_id sense_key.
    """
    from gogi.io.pipes import spool_input
    from gogi.io.sentences import is_xml

    if (sentence is None) == (path is None):
        raise typer.BadParameter("pass exactly one of SENTENCE and --file.")
    if sentence is not None and not sentence.strip():
        raise GogiError("there is no sentence to disambiguate: SENTENCE is blank.")
    check_output_path(output, results, path)
    top = top or (5 if word else 1)
    with spool_input(path) if path else nullcontext() as file:
        has_instances = bool(file and is_xml(file))
        if has_instances and word:
            raise typer.BadParameter("an XML file marks its own words.", param_hint="--word")
        configs = list_config_files(model_directory=model_directory)
        model = api.load_disambiguator(model_directory or results / "wsd" / "model", configs=configs)
        words = model.disambiguate_file(file, word, top) if file else model.disambiguate(sentence or "", word, top)
        _emit_senses(_report_missing_words(words), output, has_instances, bool(file), bool(word))


def _emit_senses(
    words: Iterable["DisambiguatedWord"], output: Path | None, is_xml: bool, has_lines: bool, is_one_word: bool
) -> None:
    from gogi.io.output_tables import is_table_output

    if is_xml and not (output and is_table_output(output)):
        keys = ((item.source, item.senses[0].sense_key) for item in words)
        emit_rows({"instance_id": str, "sense_key": str}, keys, output, separator=" ")
        return
    columns: dict[str, type] = {"instance_id": str} if is_xml else {"line": int} if has_lines else {}
    columns |= ({} if is_one_word else {"word": str}) | SENSE_COLUMNS | ({"sense_key": str} if is_xml else {})
    records = (
        {"instance_id": item.source, "line": item.source, "word": " ".join(item.word.split())} | sense._asdict()
        for item in words
        for sense in item.senses
    )
    emit_rows(columns, ([record[name] for name in columns] for record in records), output)


def _report_missing_words(words: Iterable["DisambiguatedWord"]) -> Iterator["DisambiguatedWord"]:
    """Yield those of `words` that have senses, and then print a notice about the others."""
    word_count, missing_count, examples = 0, 0, list[str]()
    for word_count, item in enumerate(words, 1):  # noqa: B007
        if item.senses:
            yield item
        elif (missing_count := missing_count + 1) <= _MAX_EXAMPLES:
            examples.append(f"{item.word} in {'line ' * isinstance(item.source, int)}{item.source}")
    if missing_count:
        print_notice(
            f"{missing_count:,} of {word_count:,} words have no answer, as they are not in the dictionary or not in "
            f"their sentence: {', '.join(examples)}{', …' * (missing_count > _MAX_EXAMPLES)}."
        )
    elif not word_count:
        print_notice("the text has no content word that is in the model's dictionary.")
