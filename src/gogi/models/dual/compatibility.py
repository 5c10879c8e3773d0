"""Keeps the scores of a stored `dual` model whose weights lack the key `gloss_version`.

A stored model has no features: they are computed again from its texts, and must be those of its training.
"""

import torch
from torch import Tensor, nn

from gogi.dictionary.notation import EXAMPLE
from gogi.text.glosses import GlossFunction, extract_gloss

GLOSS_VERSION = 1


def add_missing_gloss_version(module: nn.Module, weights: dict[str, Tensor], prefix: str, *_: object) -> None:
    """A `load_state_dict` pre-hook that marks `weights` without a version as version 0."""
    weights.setdefault(f"{prefix}gloss_version", torch.tensor(0))


def get_gloss_function(version: int) -> GlossFunction:
    return extract_gloss if version else _truncate_at_first_quotation


def _truncate_at_first_quotation(tokens: list[str]) -> list[str]:
    return tokens[: next((index for index, token in enumerate(tokens) if index and EXAMPLE in token), None)]
