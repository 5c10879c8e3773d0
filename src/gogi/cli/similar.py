"""`gogi similar`."""

from pathlib import Path
from typing import Annotated

import typer

from gogi import api
from gogi.cli.options import RESULTS_DIRECTORY, OutputOption, ResultsOption, list_config_files
from gogi.cli.output import emit_rows, format_examples, print_lines, print_notice, print_rows
from gogi.pipeline.output_guard import check_output_path

_VECTORS_HELP = "The word vectors. Default: the run's first in the words' language."
_METHOD_HELP = "combined, SynsetMax or word. Default: the first of these that applies to the words."
_FILE_HELP = "A table with the columns word1 and word2, or lines of two words. - is standard input."
_COLUMNS = {"line": int, "word1": str, "word2": str, "score": float, "method": str}


def print_similarity(
    words: Annotated[list[str] | None, typer.Argument(metavar="WORD WORD", help="The two words to compare.")] = None,
    path: Annotated[Path | None, typer.Option("--file", metavar="FILE", help=_FILE_HELP)] = None,
    method: Annotated[str | None, typer.Option(metavar="NAME", help=_METHOD_HELP)] = None,
    vectors: Annotated[str | None, typer.Option(metavar="NAME", help=_VECTORS_HELP)] = None,
    output: OutputOption = None,
    results: ResultsOption = RESULTS_DIRECTORY,
) -> None:
    """Print two words' similarity and closest senses.

    With --file, each line is line<TAB>word1<TAB>word2<TAB>score<TAB>method. A notice states each method's scale.
    """
    from gogi.inference.word_pair_input import read_word_pairs

    if len(words := words or []) != (0 if path else 2):
        raise typer.BadParameter("pass either two words or --file.")
    check_output_path(output, results, path)
    pairs = read_word_pairs(path) if path else {1: (words[0], words[1])}
    comparer = api.load_word_comparer(results, configs=list_config_files())
    if path:
        similarities = comparer.compare_pairs(list(pairs.values()), vectors, method)
    else:
        similarities = [comparer.compare_words(*pairs[1], vectors, method)]
    scored = {line: similarity for line, similarity in zip(pairs, similarities, strict=True) if similarity}
    if path or output:
        emit_rows(_COLUMNS, ((line, *pairs[line], item.score, item.method) for line, item in scored.items()), output)
    else:
        print_lines([f"{scored[1].score:.3f}\t{scored[1].method}, {scored[1].vectors}"])
        if scored[1].senses:
            print_rows(["word", "sense_id", "definition"], scored[1].senses)
    for used_method, scale in dict.fromkeys((item.method, item.scale) for item in scored.values()):
        print_notice(f"the score of {used_method} is {scale}.")
    if lines := [str(line) for line in pairs if line not in scored]:
        print_notice(f"{len(lines):,} of {len(pairs):,} pairs have an unknown word (line {format_examples(lines)}).")
