"""Finds the example sentences in a definition, and selects the one to hold out. The rest of it is the gloss."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gogi.dictionary.notation import (
    EXAMPLE,
    FILLER,
    GLOSS,
    HALF_WIDTH_EXAMPLE,
    NOTE,
    REFERENCE,
    mask_brackets,
    remove_spans,
)

_ONLY_EXAMPLES = re.compile(rf"\s*{EXAMPLE}{FILLER}+(?:\s*[{EXAMPLE}{GLOSS}{REFERENCE}]{FILLER}+)*\s*")
_ANNOTATED_EXAMPLE = re.compile(rf"(?P<bracket>{EXAMPLE}{FILLER}+)(?:\s*[{GLOSS}{REFERENCE}]{FILLER}+)*")
# A note marker terminates the preceding sentence, and is never part of a span.
_SENTENCE = {
    is_japanese: re.compile(f"(?:{NOTE.pattern})?(?P<whole>(?P<body>.*?)(?:[{stops}]|(?={NOTE.pattern})|$))", re.S)
    for is_japanese, stops in ((True, "。｡"), (False, "。｡."))
}
_JAPANESE_SCRIPT = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_SEGMENT_BOUNDARY = re.compile("[。｡.!?！？「」｢｣\"“”;；]|``|''")
_NOT_WORD = re.compile(r"[\W_]+")


class Example(NamedTuple):
    text: str
    start: int  # the span in the definition includes the brackets, and any author or translation in parentheses
    end: int


def find_example_sentences(definition: str, language: str | None = None) -> list[tuple[int, int]]:
    """Return the span of each sentence that is only 「…」, with any parentheses between or after them.

    An ASCII full stop ends a sentence unless `language` is Japanese. Without `language`, the script of the text outside
    brackets decides.
    """
    if EXAMPLE not in definition and HALF_WIDTH_EXAMPLE not in definition:
        return []
    masked = mask_brackets(definition)
    is_japanese = language == "ja" if language else bool(_JAPANESE_SCRIPT.search(masked))
    sentences = _SENTENCE[is_japanese].finditer(masked)
    return [match.span("whole") for match in sentences if _ONLY_EXAMPLES.fullmatch(match["body"])]


def find_examples(definition: str, language: str) -> list[Example]:
    """Return the examples in `definition`. A 「…」 inside a sentence of prose is a quotation, not an example."""
    examples = []
    for start, end in find_example_sentences(definition, language):
        for match in _ANNOTATED_EXAMPLE.finditer(mask_brackets(definition[start:end])):
            text = definition[start + match.start() + 1 : start + match.end("bracket") - 1]
            examples.append(Example(text, start + match.start(), start + match.end()))
    return examples


def remove_examples(definition: str, language: str) -> str:
    return remove_spans(definition, find_example_sentences(definition, language)).strip()


def iterate_segment_keys(text: str) -> Iterator[str]:
    """Yield each sentence or quotation of `text` without case, spaces and punctuation, which tokenizers change."""
    return filter(None, (_NOT_WORD.sub("", segment).casefold() for segment in _SEGMENT_BOUNDARY.split(text)))


def compute_example_key(text: str) -> str:
    """Return the key by which a repetition of the example `text` is recognized: that of its longest segment."""
    return max(iterate_segment_keys(text), key=len, default="")


def select_held_out_key(keys: Iterable[str]) -> str:
    """Return the key of the example to hold out, from those of one sense, by hash. Without any, return ""."""
    return min(filter(None, keys), key=lambda key: hashlib.sha256(key.encode()).digest(), default="")
