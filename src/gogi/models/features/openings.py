"""How a definition opens. In many dictionaries that is a sense number or a label, which marks the sense's depth."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from gogi.arrays import FloatArray
from gogi.text.token_tables import SenseText

_OPENING_TOKEN_COUNT, _VOCABULARY_SIZE = 2, 32


def list_frequent_openings(texts: Sequence[SenseText]) -> list[str]:
    counts = Counter(token for text in texts for token in _extract_opening(text))
    return [token for token, _ in counts.most_common(_VOCABULARY_SIZE)]


def encode_openings(texts: Sequence[SenseText], vocabulary: Sequence[str]) -> FloatArray:
    """Return a (texts, _VOCABULARY_SIZE) indicator matrix."""
    indices, matrix = (
        {token: index for index, token in enumerate(vocabulary)},
        np.zeros((len(texts), _VOCABULARY_SIZE), np.float32),
    )
    for row, text in enumerate(texts):
        for token in _extract_opening(text):
            if token in indices:
                matrix[row, indices[token]] = 1
    return matrix


def _extract_opening(text: SenseText) -> list[str]:
    return text.get_definition_tokens()[:_OPENING_TOKEN_COUNT]
