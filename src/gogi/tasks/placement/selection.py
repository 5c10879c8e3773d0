"""The experiment from which `results/model` is built."""

from pathlib import Path

from pydantic import BaseModel


class SelectedExperiment(BaseModel):
    labels: dict[str, str | int]  # setting, vectors and seed
    mrr: float | None  # on validation queries if the data has any, and otherwise by cross-validation
    texts: Path
    vectors: Path
    transformer_vectors: Path | None


def read_selection(path: Path) -> SelectedExperiment:
    return SelectedExperiment.model_validate_json(path.read_bytes())
