"""Sets up the training of a job. Only fine-tuning imports torch."""

from pathlib import Path

from gogi.config.registry import FINE_TUNER, import_target
from gogi.embeddings.word_vectors import read_vectors
from gogi.tasks.placement.dataset import PlacementData
from gogi.tasks.placement.training import TrainingPreparer


def load_preparer(
    data: PlacementData,
    vectors: Path,
    fine_tuned_encoder: Path | None,
    seed: int,
    device_name: str,
    checkpoint_directory: Path,
) -> TrainingPreparer:
    """`fine_tuned_encoder` is the manifest of the transformer to fine-tune, or None."""
    fine_tune = None
    if fine_tuned_encoder:
        fine_tune = import_target(FINE_TUNER)(fine_tuned_encoder, data.texts, seed, device_name, checkpoint_directory)
    return TrainingPreparer(data, read_vectors(vectors), fine_tune)
