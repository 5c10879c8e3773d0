"""The gloss of a tokenized definition: all but its example sentences, as `gogi.dictionary.examples` defines them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from gogi.dictionary.examples import find_example_sentences
from gogi.dictionary.notation import EXAMPLE

GlossFunction = Callable[[list[str]], list[str]]
# Several representations read each definition, and each fold reads it again.
_find_example_sentences = lru_cache(1 << 17)(find_example_sentences)


def extract_gloss(tokens: list[str]) -> list[str]:
    """Return the `tokens` of a definition without those of its example sentences. A quotation is part of the gloss."""
    text = "".join(tokens)
    if EXAMPLE not in text:
        return tokens
    token_ends = list(accumulate(map(len, tokens)))
    gloss: list[str] = []
    position = 0
    for start, end in _find_example_sentences(text):
        gloss += tokens[position : bisect_right(token_ends, start)]
        position = bisect_left(token_ends, end) + 1
    return gloss + tokens[position:]
