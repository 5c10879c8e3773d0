"""The files that restore a trained model. This module imports no numeric library, so a cache hit needs none."""

from pathlib import Path
from typing import NamedTuple


class ModelFiles(NamedTuple):
    """A tuple, so that a cache key covers the contents of each path."""

    labels: dict[str, str | int]  # setting, vectors, model, split and seed
    weights: Path
    triples: Path
    tokens: Path
    vectors: Path
    transformer_vectors: Path | None

    @property
    def model_type(self) -> str:
        return str(self.labels["model"])

    @property
    def paths(self) -> list[Path]:
        return [path for path in self[1:] if path]
