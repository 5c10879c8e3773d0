"""Annotations for the parameters of a stage script's `main`, from which its rule's shell command is derived.

A parameter takes the rule's `input`, `output` or wildcard of the same name if it is annotated with `Input`, `Output`
or `Wildcard`. `threads` takes the rule's threads, and `outputs` all its outputs. Any other takes one of its `params`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

T = TypeVar("T")
PLAIN_TEXT, OUTPUT = "plain text", "output"  # an argument without PLAIN_TEXT is JSON, unless it is a str or a Path


@dataclass(frozen=True)
class CacheKey:
    """Replaces an argument in the cache key by `describe(argument)`. By default a path stands for its content."""

    describe: Callable[[Any], object]


def _describe_encoder_manifest(path: Path | None) -> object:
    from gogi.embeddings.transformer.source import read_encoder_manifest

    return path and read_encoder_manifest(path).model_dump(exclude={"directory"})


Input = Annotated[T, PLAIN_TEXT]
Output = Annotated[T, PLAIN_TEXT, OUTPUT]
Wildcard = Annotated[T, PLAIN_TEXT]
EncoderManifest = Annotated[T, CacheKey(_describe_encoder_manifest)]
