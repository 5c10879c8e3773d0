"""Converts between the notation and the text that people read and write."""

import json
import re
from collections.abc import Iterable, Sequence

from gogi.dictionary.builder import normalize_whitespace, widen_parentheses
from gogi.dictionary.examples import find_examples
from gogi.dictionary.model import Sense
from gogi.dictionary.notation import NOTE, mask_brackets, split_spellings

_LABEL_OR_PARENTHESIS = re.compile(r"(\(\([^()]*\)\))|[()]")
_NARROW_PARENTHESES = str.maketrans("（）", "()")
_QUOTATION_MARKS = str.maketrans("「」", '""')


def format_source_text(
    language: str,
    texts: Iterable[str],
    examples: Iterable[tuple[str, str]] = (),
    notes: Iterable[str] = (),
    labels: Iterable[str] = (),
) -> str:
    """Return the parts of a sense in a structured source as one text, without a change to any of them.

    The arguments are as in `format_definition`. `labels` are parts of speech, domains and registers.
    """
    opener, closer, separator = ("「", "」", " ") if language == "ja" else ('"', '"', "; ")
    quotations = [opener + text + closer + (f" ({author})" if author else "") for text, author in examples]
    body = separator.join(filter(None, [*texts, *quotations]))
    if label_text := ", ".join(labels):
        body = f"[{label_text}] {body}".rstrip()
    return " — ".join(filter(None, [body, *notes]))


def convert_cell_text(text: str, language: str) -> str:
    """Return a table's `text` in the notation. Except in Japanese, a parenthesis is a gloss and not a reference."""
    if language == "ja" or not ("(" in text or ")" in text):
        return text
    return _LABEL_OR_PARENTHESIS.sub(lambda match: match[1] or widen_parentheses(match[0]), text)


def select_cell_text(sense: Sense) -> str | None:
    """Return the text, the source's own if possible, that a table's reader converts to the definition of `sense`."""
    for text in (sense.source.text, narrow_parentheses(sense.definition), sense.definition):
        if normalize_whitespace(convert_cell_text(text, sense.conventions.language)) == sense.definition:
            return text
    return None


def narrow_parentheses(text: str) -> str:
    return text.translate(_NARROW_PARENTHESES)


def convert_to_plain_text(definition: str, language: str) -> str:
    """Approximate the source's text of a WordNet `definition`, for a sense that is not in the run's dictionary."""
    return definition if language == "ja" else narrow_parentheses(definition).translate(_QUOTATION_MARKS)


def parse_spellings(cell: str) -> tuple[str, ...]:
    """Return the spellings in `cell`, which is a JSON array or a list with separators."""
    if cell.startswith("["):
        try:
            items = json.loads(cell)
        except (ValueError, RecursionError):
            return split_spellings(cell)
        if all(isinstance(item, str) for item in items):
            return tuple(filter(None, items))
    return split_spellings(cell)


def format_spellings(spellings: Sequence[str]) -> str:
    """Return the cell from which `parse_spellings` gives `spellings`."""
    cell = "／".join(spellings)
    return cell if cell and parse_spellings(cell) == tuple(spellings) else json.dumps(spellings, ensure_ascii=False)


def append_examples(text: str, other_text: str, language: str) -> str:
    """Return `text` with those examples of `other_text` that it lacks, before any note. Both are in the notation."""
    known = {example.text for example in find_examples(text, language)}
    examples = [example for example in find_examples(other_text, language) if example.text not in known]
    if not examples:
        return text
    full_stop, space = ("。", "") if language == "ja" else (".", " ")
    note = NOTE.search(mask_brackets(text))
    prose, notes = (text[: note.start()], space + text[note.start() :]) if note else (text, "")
    addition = space.join(other_text[example.start : example.end] for example in examples)
    result = f"{prose.rstrip()}{space}{addition}{notes}"
    if len(find_examples(result, language)) > len(find_examples(text, language)):
        return result.lstrip()
    return f"{prose.rstrip()}{full_stop}{space}{addition}{notes}"  # otherwise they would be quotations in the prose
